import fc from 'fast-check';
import assert from 'node:assert/strict';
import { json, putJson } from '../../../core/src/cli/connect/json-format';
import { anyText, damaged, unlessRefused } from '../inputs';

const gaps = fc.constantFrom('', '', '', ' ', '\n', '\n\t', '\r\n  ', '/*note*/', ' //note\n');
const values = fc.constantFrom(1, 'a/*b', '//', [], [1, [2]], {}, { a: ',' }, null);
const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const entries = some({ own: values, command: values, args: values });
const data = some({ a: values, s: some({ b: values, ours: entries, c: values }), d: values });

/** With any spacing and comments between its tokens, and some trailing commas. */
const files = fc
  .tuple(data, fc.infiniteStream(gaps), fc.boolean())
  .map(([value, gap, hasTrailingCommas]) => {
    const text = JSON.stringify(value).replace(/(?<![{[])}/g, hasTrailingCommas ? ',}' : '}');
    return text.replace(/^|"[^"]*"|\w+|./g, (token) => token + gap.next().value);
  });

const dataOf = (text) => JSON.parse(JSON.stringify(json.parse(text)));
const notesIn = (text) => text.split('note').length;

export default {
  'sets our fields, and keeps all other data and comments': fc.property(
    files,
    anyText,
    (before, command) => {
      const fields = { command, args: ['b'] };
      const after = json.set(before, 's', 'ours', fields);
      const old = dataOf(before);
      assert.deepEqual(dataOf(after), {
        ...old,
        s: { ...old.s, ours: { ...old.s?.ours, ...fields } },
      });
      assert.ok(notesIn(after) >= notesIn(before), after);
    },
  ),

  'removes what it put in, and nothing else': fc.property(
    files,
    fc.constantFrom('first', 'a', 'd'),
    (start, key) => {
      const { [key]: old, ...rest } = dataOf(start);
      const after = json.remove(old === undefined ? putJson(start, [key], 1) : start, [key]);
      assert.deepEqual(dataOf(after), rest);
      if (old === undefined) assert.equal(notesIn(after), notesIn(start), after);
    },
  ),

  'says where a file is broken': fc.property(damaged(files), (text) => {
    unlessRefused(/^\w+ at line \d+, column \d+$/, () => json.parse(text));
  }),
};
