import assert from 'node:assert/strict';
import { changedNames, NameSpread } from '../../../providers/ide/src/dependents/changed-names';
import { unmatchedIn } from '../../../providers/ide/src/diagnostics/matching';
import { codeOf } from '../../../providers/ide/src/languages/code-text';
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
