import fc from 'fast-check';
import assert from 'node:assert/strict';
import { emptyGraph, syntaxOf } from '../../unit/ide/languages';
import { changedNames } from '../../../providers/ide/src/dependents/changed-names';
import { importsIn } from '../../../providers/ide/src/languages/code-text';
import { mentionsIn } from '../../../providers/ide/src/uses/mentions';
import { floods } from '../inputs';

/** Valid pieces of each language. `C` stands in code, `P` in prose, and `M` where code may be. */
const C_LIKE = [
  'C;',
  'a / C / b;',
  "// it's P\n",
  '/* " P\n*/',
  '"a P \\" //";',
  '"M";',
  `'"';`,
  "'\\'';",
  '"\\\\";',
];
const PIECES = {
  typescript: [
    ...C_LIKE,
    "'a P';",
    '`a ${M} P`;',
    'x = /["\'/] P/;',
    "<a>it's {C}</a>;",
    '`${f(`a`)} ${M}`;',
    '`${f(`${M}`)}`;',
    "`${'}' + M}`;",
    '`} ${M}`;',
    '`${a ? `b` : M ? `c` : M}`;',
    'f(`a P`);',
  ],
  go: [...C_LIKE, '`\\ P\n`;'],
  rust: [...C_LIKE, "fn f<'a>(x: &'a C);"],
  c: [...C_LIKE, "1'000 + C;"],
  python: [
    'C\n',
    "# it's P\n",
    '"a P #"\n',
    'f"{M} P"\n',
    '"""\n" P\n"""\n',
    "'''P '\n'''\n",
    'a // C\n',
    'f"}} {M}"\n',
  ],
};
const programs = fc
  .constantFrom(...Object.keys(PIECES))
  .chain((family) =>
    fc.tuple(fc.constant(family), fc.array(fc.constantFrom<string>(...PIECES[family]))),
  );
const TOKENS = [...'"\'`\\/*#[]{}=(. \n', '/*', '"""', '${', ' name ', 'import ', 'from '];

export default {
  'takes no code for prose, and no comment for code': fc.property(programs, ([family, pieces]) => {
    const text = pieces.join(' ');
    const lines = text.replace(/[CPM]/g, 'name').split('\n');
    const found = mentionsIn(lines, 'name', syntaxOf(family)).map(({ setting }) => setting);
    const marks = text.match(/[CPM]/g) ?? [];
    assert.equal(found.length, marks.length);
    marks.forEach((mark, at) => {
      if (mark === 'C') assert.equal(found[at], 'code');
      else assert.notEqual(found[at], mark === 'P' ? 'code' : 'prose');
    });
  }),

  'finds every mention in broken code': fc.property(
    fc.constantFrom(...Object.keys(PIECES), 'ruby'),
    floods(...TOKENS),
    (family, start) => {
      const lines = `${start}\nname`.split('\n');
      const { line, character } = mentionsIn(lines, 'name', syntaxOf(family)).at(-1);
      assert.deepEqual([line, character], [lines.length - 1, 0]);
    },
  ),

  'finds no change between a text and itself': fc.property(
    fc.constantFrom(...Object.keys(PIECES)),
    floods(...TOKENS, 'class ', ':\n', '@', ')', '  '),
    (family, text) => {
      importsIn(text, syntaxOf(family));
      assert.deepEqual(changedNames('/none/a', text, text, syntaxOf(family)).names, []);
    },
  ),

  'follows an import beside any other': fc.property(
    fc.constantFrom(
      ['c', '#include "b.h"', 'b.h'],
      ['python', 'import b', 'b.py'],
      ['typescript', 'from "./b"', 'b.ts'],
    ),
    floods(...'"\'<>./@( a', 'from ', 'index', '//'),
    ([family, line, file], other) => {
      const graph = emptyGraph(family, '/none');
      graph.add('/none/other', other);
      graph.add('/none/a', line);
      assert.ok(graph.dependentsOf([`/none/${file}`]).includes('/none/a'));
    },
  ),
};
