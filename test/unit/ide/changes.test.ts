import assert from 'node:assert/strict';
import { changedNames, NameSpread } from '../../../providers/ide/src/dependents/changed-names';
import { unmatchedIn } from '../../../providers/ide/src/diagnostics/matching';
import { codeOf } from '../../../providers/ide/src/languages/code-text';
import { buildOf } from '../../../providers/ide/src/languages/go/builds';
import { configuredMode } from '../../../providers/ide/src/languages/python/checking-mode';
import { scratch } from '../../rig/support';
import { syntaxOf } from './languages';

describe('the names that a change touches', () => {
  const CASES = {
    typescript: [
      ['export function f(a) {\n  return «1|"1"»;\n}\nexport const g = 1;', ['f']],
      ['export function f(): number {\n  return «1|2»;\n}', []],
      ['export function f(\n  a: «1|2»,\n): number {\n  return a;\n}', ['f']],
      ['export class A {\n  @log()\n  m(«|x») {\n  }\n  n() {}\n}', ['m']],
      ['export interface A {\n  m(): 1;\n«|  n(): 1;»\n}', ['A', 'n']],
      ["export { a«, b|» } from './x';", ['b']],
      ['export const { a, b } = «f|g»();', ['a', 'b']],
      ['export default function f(«|x») {}', ['f', 'lib']],
      ['/** «One|Two» */\nexport const a = 1;', []],
    ],
    python: [
      ['class A:\n    def __init__(self):\n        self.x = «1|"1"»\n', ['A', 'x']],
      ['def f():\n    """«One|Two»"""\n    return 1\n', []],
      ['if X:\n    def f(«|a»):\n        pass\n', ['f']],
    ],
    rust: [
      ['impl A {\n    pub fn new(«|n: u8») -> A {\n    }\n}', ['A']],
      ['impl<T: Into<U>> A<T> {\n    pub fn new(«|n: u8») -> A {\n    }\n}', ['A']],
      ['impl<T> Show for a::A<T> {\n    fn m(«|n: u8») {\n    }\n}', ['m']],
    ],
    c: [['int f(int a«|, int b»);\nint g(void);', ['f']]],
  };
  for (const [language, cases] of Object.entries(CASES)) {
    it(`are found in ${language}`, () => {
      for (const [text, expected] of cases as [string, string[]][]) {
        const [before, after] = ['$1', '$2'].map((side) => text.replace(/«(.*)\|(.*)»/, side));
        const { names, isWhole } = changedNames('/p/lib.x', before, after, syntaxOf(language));
        assert.deepEqual([[...names].sort(), isWhole], [expected, false], text);
      }
    });
  }

  it('may be any, once a whole module is no longer exported', () => {
    assert.ok(changedNames('/a.ts', "export * from './b';", '', syntaxOf('typescript')).isWhole);
  });

  it("leave out a deleted file's members and imports, as far as blame goes", () => {
    const text = 'import os\nclass A:\n    def m(self):\n        pass\n';
    const { lost } = changedNames('/p/lib.py', text, undefined, syntaxOf('python'));
    assert.deepEqual(lost, { module: 'lib', names: ['A'] });
  });

  it('spread through aliases and inferred types, and stop at a declared one', () => {
    const sources = Object.entries({
      '/a.ts':
        "import { f as h } from './f';\nexport const g = () => h();\nexport function k(): 1 {\n  return h();\n}",
      '/b.ts': "import { g } from './a';\nexport default g();",
      '/c.ts': "import value from './b';",
      '/d.ts': "import { k } from './a'; // Not g",
    }).map(([file, text]) => ({ file, text, syntax: syntaxOf('typescript') }));
    assert.deepEqual([...new NameSpread(['f'], sources).steps.keys()], ['/a.ts', '/b.ts', '/c.ts']);
  });
});

describe("a Go file's build", () => {
  const build = (name, text = 'package a') => buildOf(`/p/${name}.go`, text);

  it("is its package's, whatever else its name has", () => {
    for (const name of ['atx_heading', 'code_block_2', 'linux', 'a_linux_b'])
      assert.equal(build(name), build('a'), name);
  });

  it('is its own for a system, a processor, a test or a constraint', () => {
    const names = ['a', 'a_test', 'a_windows', 'a_arm64', 'a_windows_arm64', 'a_windows_test'];
    const texts = ['//go:build js\npackage a', '// +build js\npackage a', 'package b'];
    const all = [...names.map((it) => build(it)), ...texts.map((it) => build('a', it))];
    assert.equal(new Set(all).size, all.length);
  });
});

describe("a file's code", () => {
  it('keeps the comments that the compiler reads', () => {
    for (const [language, text] of [
      ['typescript', '/** @param {number} n */'],
      ['typescript', '/// <reference types="node" />'],
      ['python', 'n = []  # type: list[int]'],
    ])
      assert.equal(codeOf(text, syntaxOf(language)), text);
  });
});

describe('new problems', () => {
  const at = (line, lineText, message) => ({ severity: 0, line, column: 1, lineText, message });

  it('are told from old ones that have moved, or that name a place that has', () => {
    const before = [at(1, 'old', 'Twice'), at(2, 'b', 'Shadows a.ts:1:1')];
    const after = [at(1, 'new', 'Twice'), at(2, 'old', 'Twice'), at(3, 'b', 'Shadows a.ts:2:1')];
    assert.deepEqual(unmatchedIn(after, before), [after[0]]);
    assert.deepEqual(unmatchedIn(before, after), []);
  });
});

describe("pyright's mode", () => {
  it('is that of its own file before the project file, and may be inherited', () => {
    const toml = { 'pyproject.toml': '[tool.pyright]\ntypeCheckingMode = "off"' };
    assert.equal(configuredMode(scratch(toml)).mode, 'off');
    const own = {
      'pyrightconfig.json': '{ "extends": "b.json" } // x',
      'b.json': '{ "typeCheckingMode": "basic" }',
    };
    assert.equal(configuredMode(scratch({ ...toml, ...own })).mode, 'basic');
    assert.equal(configuredMode(scratch({ 'pyproject.toml': '[tool.ruff]' })), undefined);
  });
});
