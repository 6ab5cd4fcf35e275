import fc from 'fast-check';
import assert from 'node:assert/strict';
import { checkVariables, withKnownVariables } from '../../../providers/debug/src/common/variables';
import { Variables } from '../../../providers/external-mcp/src/config/variables';
import { expand } from '../../../providers/terminal/src/shells/variables';
import { floods, soup, unlessRefused } from '../inputs';

const TOKENS = [
  ...'${}:-~/A',
  '${',
  '${',
  ':-',
  'env:',
  'input:',
  'config:',
  'file',
  'workspaceFolder',
];
const variablesOf = (env) => new Variables({ env, home: '/home', folder: '/w', platform: 'linux' });

export default {
  "expands a server's text, or says which variable it cannot": fc.property(
    floods(...TOKENS),
    (text) => {
      const refusals = /is not supported|is not set in|cannot be used in/;
      const expanded = unlessRefused(refusals, () => variablesOf({ A: '' }).expand(text));
      if (!text.includes('${')) assert.equal(expanded, text);
    },
  ),

  'puts in any value as it is, and takes it out again': fc.property(
    fc.oneof(fc.string({ minLength: 8 }), soup(...TOKENS)).filter((value) => value.length >= 8),
    (value) => {
      fc.pre(!value.includes('é'));
      const variables = variablesOf({ A: value });
      assert.equal(variables.expand('é${A}é'), `é${value}é`);
      assert.equal(variables.redact(`é${value}é`), 'é${A}é');
    },
  ),

  'fills in the folder once, whatever follows': fc.property(
    soup(...TOKENS),
    floods(...TOKENS),
    (folder, rest) => {
      const text = `\${workspaceFolder}|${rest}`;
      assert.ok(expand(text, folder).startsWith(`${folder}|`));
      assert.ok(withKnownVariables(text, { folder }).startsWith(`${folder}|`));
      unlessRefused(/would ask the user|needs a file/, () => checkVariables(text, { inputs: [] }));
    },
  ),
};
