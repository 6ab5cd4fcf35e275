// One project in each language. `library` declares `measure`, and 13 files call it. `namesake` has
// another `measure`, and one in a comment.
import { TSCONFIG } from '../project';

export const USERS = 13;

const DECLARATIONS = Array.from({ length: 25_000 }, (_, n) => `int padding${n}(int);\n`).join('');

/** Far from its declaration, so that a cold server learns of it late. */
const DEFINITION = 'int measure(int x) { return x; }\n';

export const C = {
  // To the editor, that is what a header is written in.
  language: 'cpp',
  library: 'lib.h',
  libraryText: (extra) =>
    `#include "big.h"\nint measure(int x${extra ? ', int y' : ''});\nstruct Box { int width; };\n`,
  user: (n) => `user${n}.c`,
  userText: (n, call = 'measure(1)') =>
    `#include "lib.h"\nint use${n}(void) { return ${call}; }\n${n === 1 ? DEFINITION : ''}`,
  member: 'width',
  // The large header keeps the index busy, as in a real project.
  rest: (folder) => ({
    'big.h': DECLARATIONS,
    'namesake.c': '/* measure */\nstatic int measure = 1;\nint other(void) { return measure; }\n',
    '.gitignore': '.cache\n',
    'compile_commands.json': JSON.stringify(
      ['namesake.c', ...Array.from({ length: USERS }, (_, n) => `user${n}.c`)].map((file) => ({
        directory: folder,
        file,
        arguments: ['cc', '-c', file],
      })),
    ),
  }),
};

export const PYTHON = {
  language: 'python',
  library: 'lib.py',
  libraryText: (extra) =>
    `def measure(x: int${extra ? ', y: int' : ''}) -> int:\n    return x\n\nclass Box:\n    def width(self) -> int:\n        return 1\n`,
  user: (n) => `user${n}.py`,
  userText: (n, call = 'lib.measure(1)') =>
    `import lib\n\ndef use${n}() -> int:\n    return ${call}\n`,
  member: 'width',
  rest: () => ({ 'namesake.py': '# measure\nmeasure = 1\nprint(measure)\n' }),
};

export const GO = {
  language: 'go',
  symbol: 'Measure',
  library: 'lib/lib.go',
  libraryText: (extra) =>
    `package lib\n\nfunc Measure(x int${extra ? ', y int' : ''}) int { return x }\n\ntype Box struct{}\n\nfunc (b *Box) Width() int { return 1 }\n`,
  user: (n) => `user${n}/user.go`,
  userText: (n, call = 'lib.Measure(1)') =>
    `package user${n}\n\nimport "example.test/m/lib"\n\nvar _ lib.Box\n\nfunc Use() int { return ${call} }\n`,
  member: 'Width',
  rest: () => ({
    'go.mod': 'module example.test/m\n\ngo 1.22\n',
    'namesake/namesake.go':
      'package namesake\n\n// Measure is another.\nvar Measure = 1\nvar _ = Measure\n',
  }),
};

export const JAVA = {
  language: 'java',
  library: 'src/app/Lib.java',
  libraryText: (extra) =>
    `package app;\n\npublic class Lib {\n  public static int measure(int x${extra ? ', int y' : ''}) { return x; }\n  public static class Crate {}\n}\n`,
  user: (n) => `src/app/User${n}.java`,
  userText: (n, call = 'Lib.measure(1)') =>
    `package app;\n\npublic class User${n} {\n  public int use() { return ${call}; }\n}\n`,
  member: 'Crate',
  rest: () => ({
    'src/app/Namesake.java':
      'package app;\n\n// measure\npublic class Namesake {\n  public int measure = 1;\n  public int other() { return measure; }\n}\n',
    '.gitignore': 'bin\n.settings\n.project\n',
    '.project':
      '<projectDescription><name>app</name><buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec><natures><nature>org.eclipse.jdt.core.javanature</nature></natures></projectDescription>',
    '.classpath':
      '<classpath><classpathentry kind="src" path="src"/><classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/><classpathentry kind="output" path="bin"/></classpath>',
  }),
};

export const TYPESCRIPT = {
  language: 'typescript',
  library: 'src/lib.ts',
  libraryText: (extra) =>
    `export function measure(x: number${extra ? ', y: number' : ''}) {\n  return x${extra ? ' + y' : ''};\n}\nexport class Box {\n  width() {}\n}\n`,
  user: (n) => `src/user${n}.ts`,
  userText: (n, call = 'lib.measure(1)') =>
    `import * as lib from './lib';\nexport function use${n}() {\n  return [lib.Box, ${call}];\n}\n`,
  member: 'width',
  rest: () => ({
    'tsconfig.json': TSCONFIG,
    // Without it the native server watches the whole temporary folder for one, and the editor hears
    // of no change until it has moved its watch there.
    'package.json': '{}',
    'src/namesake.ts': '// measure\nconst measure = 1;\nexport const other = measure;\n',
  }),
};

/** The editor's own TypeScript serves it, and ESLint lints it. */
export const LINTED_JAVASCRIPT = {
  ...TYPESCRIPT,
  language: 'javascript',
  library: 'src/lib.js',
  libraryText: (extra) =>
    `/** @param {number} x ${extra ? '@param {number} y ' : ''}*/\nexport function measure(x${extra ? ', y' : ''}) {\n  return x;\n}\nexport class Box {\n  width() {}\n}\n`,
  user: (n) => `src/user${n}.js`,
  rest: () => ({
    'jsconfig.json': TSCONFIG.replace('"strict"', '"checkJs":true,"strict"'),
    'src/namesake.js': '// measure\nconst measure = 1;\nexport const other = measure;\n',
    'eslint.config.mjs':
      "export default [{ rules: { 'no-var': 2, 'no-debugger': 2, eqeqeq: 2 } }];\n",
    '.gitignore': 'node_modules\n',
  }),
  packages: ['eslint'],
};
