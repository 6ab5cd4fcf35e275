import assert from 'node:assert/strict';
import fs from 'node:fs';
import { parseMatches } from '../../../providers/ide/src/search/matches';
import {
  pathFilter,
  queryArguments,
  scopeArguments,
} from '../../../providers/ide/src/search/patterns';
import { LIMITS, runRipgrep } from '../../../providers/ide/src/search/ripgrep';
import { posixOnly } from '../../rig/platform';
import { scratch } from '../../rig/support';

describe('search globs', () => {
  const files = ['a.ts', 'src/b.tsx', 'lib/src/c.js', 'app/(shop)/[id]/d.ts'];
  const kept = (list) => files.filter(pathFilter(list, '/top'));

  it('mean what they do in the search panel', () => {
    assert.deepEqual(kept('*.{tsx,js}, a.ts'), files.slice(0, 3));
    assert.deepEqual(kept('src'), ['src/b.tsx', 'lib/src/c.js']);
    for (const list of ['./src/', '/top/src']) assert.deepEqual(kept(list), ['src/b.tsx']);
    assert.deepEqual(kept('app/(shop)/[id]'), [files[3]]);
    assert.deepEqual(kept('.js'), ['lib/src/c.js']);
    assert.throws(() => kept('*.{ts'), /braces/);
  });

  it("from settings start at the folder, and name encodings in ripgrep's way", () => {
    const args = scopeArguments({
      excludes: ['out', '**/{a,{b,c}}'],
      encoding: 'shiftjis',
    } as never);
    assert.deepEqual(args.slice(-5), [
      '--encoding=shift_jis',
      '--glob=!/out',
      '--glob=!**/a',
      '--glob=!**/b',
      '--glob=!**/c',
    ]);
  });
});

describe('a search query', () => {
  const patternOf = (query, isRegex) =>
    queryArguments(query, isRegex, true).at(-1).slice('--regexp='.length);

  it('takes a line break for either kind, except in a class', () => {
    assert.equal(patternOf('a\\n[^\\n]\\\\n', true), 'a(?:\\r?\\n)[^\\n]\\\\n');
  });
});

describe("ripgrep's output", () => {
  it('gives the first match of each line, with columns in characters', () => {
    const data = {
      path: { text: './f' },
      lines: { text: 'é x x\r\nnone\n😀x\n' },
      line_number: 7,
      submatches: [{ start: 3 }, { start: 5 }, { start: 17 }],
    };
    assert.deepEqual(parseMatches(JSON.stringify({ type: 'match', data })), [
      { file: './f', line: 7, column: 3, text: 'é x x' },
      { file: './f', line: 9, column: 2, text: '😀x' },
    ]);
  });

  posixOnly(() => {
    it('is bounded in record size and in time, and the gaps are told', async () => {
      const script =
        '#!/bin/sh\nprintf "abcd\\nabcde\\nok\\n"\n[ "$3" = hang ] && exec sleep 60\nexit 0\n';
      const folder = scratch({ rg: script });
      fs.chmodSync(`${folder}/rg`, 0o700);
      const records = [];
      const run = (args, limits) =>
        runRipgrep(
          {
            program: `${folder}/rg`,
            args,
            folder,
            separator: '\n',
            signal: new AbortController().signal,
            onRecord: (record) => records.push(record) > 0,
          },
          { ...LIMITS, ...limits },
        );
      assert.match(`${await run([], { recordLength: 4 })}`, /skipped/);
      assert.deepEqual(records, ['abcd', 'ok']);
      assert.match(`${await run(['hang'], { timeoutMs: 50 })}`, /stopped after/);
    });
  });
});
