// Text that we pass on to the record of calls.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { Secrets } from '../../../core/src/window/record/secrets';
import { anyText, floods } from '../inputs';

const around = floods(
  ...'a1="\' :/@-\n',
  'token',
  '--',
  '://',
  'bearer ',
  'cookie:',
  'sk-',
  'token":',
  'password: ',
  'PASS=',
  '\\',
  '-----BEGIN PRIVATE KEY-----',
);

export default {
  "hides a call's secret wherever it stands": fc.property(
    around,
    anyText,
    around,
    (before, rest, after) => {
      const secret = `ZZZZ${rest}`;
      const text = `${before}${secret}${after}${JSON.stringify(secret)}`;
      assert.ok(!new Secrets().inOutput(text, [secret]).includes('ZZZZ'));
    },
  ),

  'hides a token on the line after any text': fc.property(
    around,
    fc.constantFrom(
      'API_TOKEN=ZZZZ',
      'x --password ZZZZ',
      'Authorization: Bearer ZZZZ',
      'https://me:ZZZZ@host',
    ),
    (before, line) => !new Secrets().inOutput(`${before}\n${line}`, []).includes('ZZZZ'),
  ),
};
