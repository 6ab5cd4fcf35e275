// Text that we read back or pass on: the record of calls, and an answer of `get_diagnostics`.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readDiagnostics } from '../../../core/src/hook/diagnostics-text';
import { Secrets } from '../../../core/src/record/secrets';
import { anyText, floods, soup } from '../inputs';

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

  'reads a problem back as it was printed': fc.property(
    soup(...'a/. :[]1').filter((name) => !/\n|:\d+$/.test(name)),
    fc.constantFrom('', ' cell 2'),
    floods(...'a1: []', ' error ', ':1:2', ' cell 1'),
    (name, cell, text) => {
      const [file, message] = [`${name}.ts`, text.replaceAll('\n', '')];
      assert.deepEqual(
        readDiagnostics(`${file}${cell}:3:4 error ${message}\n${message.replaceAll(':', '')}`)
          .problems,
        [{ file, cell, line: 3, column: 4, severity: 'error', message }],
      );
    },
  ),
};
