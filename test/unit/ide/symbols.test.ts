import assert from 'node:assert/strict';
import path from 'node:path';
import { oldSpellings } from '../../../providers/ide/src/edits/old-paths';
import { respellImports } from '../../../providers/ide/src/languages/typescript/respell';
import { TYPESCRIPT_SYNTAX } from '../../../providers/ide/src/languages/typescript/syntax';
import { headAfter, printSignature } from '../../../providers/ide/src/symbols/signature';
import { textDeclarations } from '../../../providers/ide/src/symbols/text-declarations';
import { scratch } from '../../rig/support';

describe('what the text says of symbols and paths', () => {
  it('reads a signature up to the body', () => {
    const heads = {
      'f(a = "{", b = () => 1): () => void {': '(a = "{", b = () => 1): () => void',
      'f<T = { a: 1 }>(\n  a: T, /* ) */\n): Promise<{ a: 1 }> {':
        '<T = { a: 1 }>(a: T): Promise<{ a: 1 }>',
      'f = async function (a) {': '(a)',
      'f = (a: number): string => a;': '(a: number): string',
      'f = (1 + 2) * 3;': '',
      'f: Map<string, 1> = new Map();': ': Map<string, 1>',
      'f?: string;': '?: string',
      'f(a) -> dict[str, int]:\n  pass': '(a) -> dict[str, int]',
      'f:\n  pass': '',
      'f extends A\n  implements B {': 'extends A implements B',
    };
    for (const [text, expected] of Object.entries(heads)) {
      const head = headAfter(
        text.split('\n'),
        { line: 0, character: 1 },
        9,
        TYPESCRIPT_SYNTAX.prose,
      );
      assert.equal(printSignature(head), expected, text);
    }
  });

  it('tells declarations from uses', () => {
    const count = (line) => textDeclarations([line], 'sum').length;
    const declarations = [
      'def self.sum',
      'func (c *Cart) Sum() int {',
      'pub fn sum<T>(',
      'sum() {',
    ];
    for (const line of [...declarations, 'static int *sum(int a) {', '#define SUM 1', 'SUM = 1'])
      assert.equal(count(line), 1, line);
    const uses = ['return sum(a);', '  sum(a)', '  sum(', 'if (sum(a)) {', 'let a = sum(b);'];
    for (const line of [...uses, '// function sum', 'say("def sum")', 'import type sum from'])
      assert.equal(count(line), 0, line);
  });

  it('finds an old path, and not the new one', () => {
    const found = (from, to, isFolder, ...lines) =>
      lines.filter((line) => oldSpellings(from, to, isFolder).pattern.test(line));
    assert.deepEqual(
      found('src/a/b.ts', 'src/c/b.ts', false, '"src/a/b.ts"', '@/a/b', 'b.ts', 'c/b', 'a/b-x'),
      ['"src/a/b.ts"', '@/a/b'],
    );
    assert.deepEqual(found('a/b.ts', 'a/b/index.ts', false, 'a/b/index.ts', 'b.ts'), ['b.ts']);
    assert.deepEqual(found('lib', 'src/lib', true, 'lib/a', 'src/lib/a', 'a lib'), ['lib/a']);
    assert.deepEqual(found('b.ts', 'src/b.ts', false, './b.ts', 'src/b.ts'), ['./b.ts']);
  });

  it('spells a relative import as it was spelled', () => {
    const folder = scratch({ 'lib/index.ts': '', 'lib/a.ts': '', 'lib/a.svg': '' });
    const respelled = (specifier, from, to) =>
      respellImports(path.join(folder, 'App.vue'), `import '${specifier}'`, (file) =>
        file.replace(path.join(folder, from), path.join(folder, to)),
      )[0]?.newText;
    assert.equal(respelled('./lib', 'lib', 'x/y'), './x/y');
    assert.equal(respelled('./lib', 'lib/index.ts', 'lib/all.ts'), './lib/all');
    assert.equal(respelled('./lib/a.js', 'lib/a.ts', 'b.mts'), './b.mjs');
    assert.equal(respelled('./lib/a.svg?raw', 'lib', 'art'), './art/a.svg');
    assert.equal(respelled('./lib/a', 'lib/a.svg', 'b.svg'), './lib/a');
    assert.equal(respelled('./lib/a', 'lib', "it's"), undefined);
    assert.equal(respelled('./gone', 'lib', 'x'), undefined);
  });
});
