import fc from 'fast-check';
import assert from 'node:assert/strict';
import { parseMatches } from '../../../providers/ide/src/search/matches';
import { pathFilter, queryArguments } from '../../../providers/ide/src/search/patterns';
import { floods, soup, unlessRefused } from '../inputs';

const TOKENS = [...'an\\[]^$.*(){}|-\n'];
const patternOf = (query, isRegex) =>
  queryArguments(query, isRegex, true).at(-1).slice('--regexp='.length);

export default {
  'makes of a literal query a pattern that matches it': fc.property(soup(...TOKENS), (query) =>
    new RegExp(`^${patternOf(query, false)}$`).test(query),
  ),

  'changes nothing in a pattern but its line breaks': fc.property(floods(...TOKENS), (query) => {
    const pattern = patternOf(query, true);
    if (!/\n|\\n/.test(query)) assert.equal(pattern, query);
  }),

  'takes any list of globs whose braces match': fc.property(
    soup(...'a/.*?,{}[]()! \\', '**'),
    (list) => {
      unlessRefused(/^The braces in the glob/, () => pathFilter(list, '/none')('a/a.a'));
    },
  ),

  'places the first match of each line': fc.property(
    fc.array(fc.string({ unit: fc.constantFrom(...'aé🌍 X') }), { minLength: 1 }),
    (lines) => {
      const text = `${lines.join('\n')}\n`;
      const submatches = [...text.matchAll(/X/g)].map(({ index }) => ({
        start: Buffer.byteLength(text.slice(0, index)),
      }));
      fc.pre(submatches.length > 0);
      const data = { path: { text: 'f' }, lines: { text }, line_number: 1, submatches };
      assert.deepEqual(
        parseMatches(JSON.stringify({ type: 'match', data })).map(({ line, column }) => [
          line,
          column,
        ]),
        lines.flatMap((line, at) =>
          line.includes('X') ? [[at + 1, [...line].indexOf('X') + 1]] : [],
        ),
      );
    },
  ),
};
