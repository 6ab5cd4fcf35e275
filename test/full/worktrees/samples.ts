// For each language, a project in which one file calls a function of another.
import { TSCONFIG } from '../../editor/ide/project';
import * as extensions from '../../editor/ide/servers/extensions';

const script = (parameters) => `export function first(${parameters}) {}\n`;
const component = (kind) => ({
  library: 'src/lib.ts',
  user: `src/Use.${kind}`,
  broken: script('a: 1'),
  fixture: extensions[kind],
  files: {
    'tsconfig.json': JSON.stringify({
      // The alias shows whether the server has found this file.
      compilerOptions: { ...JSON.parse(TSCONFIG).compilerOptions, paths: { '@/*': ['./src/*'] } },
      include: ['src/**/*', 'src/*.vue'],
    }),
    'src/lib.ts': script(''),
    [`src/Use.${kind}`]: `<script ${kind === 'vue' ? 'setup ' : ''}lang="ts">\nimport { first } from '@/lib';\nfirst();\n</script>\n`,
  },
});

/** With `broken` as the text of `library`, `user` has an error. It is mended by passing 1. */
export const SAMPLES = {
  typescript: {
    library: 'src/lib.ts',
    user: 'src/use.ts',
    broken: script('a: 1'),
    files: {
      'tsconfig.json': TSCONFIG,
      'src/lib.ts': script(''),
      'src/use.ts': "import { first } from './lib';\nfirst();\n",
    },
  },
  python: {
    library: 'pkg/lib.py',
    user: 'pkg/use.py',
    broken: 'def first(a: int): ...\n',
    fixture: () => 'pyright',
    files: {
      'pkg/__init__.py': '',
      'pkg/lib.py': 'def first(): ...\n',
      'pkg/use.py': 'from pkg.lib import first\n\nfirst()\n',
    },
  },
  go: {
    library: 'lib/lib.go',
    user: 'use/use.go',
    symbol: 'First',
    broken: 'package lib\n\nfunc First(_ int) {}\n',
    fixture: extensions.gopls,
    files: {
      'go.mod': 'module example.test/m\n\ngo 1.21\n',
      'lib/lib.go': 'package lib\n\nfunc First() {}\n',
      'use/use.go': 'package use\n\nimport "example.test/m/lib"\n\nfunc Use() { lib.First() }\n',
    },
  },
  rust: {
    library: 'src/parts.rs',
    user: 'src/lib.rs',
    broken: 'pub fn first(_a: i32) {}\n',
    fixture: extensions.rustAnalyzer,
    files: {
      'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/parts.rs': 'pub fn first() {}\n',
      'src/lib.rs': 'mod parts;\npub fn run() {\n    parts::first();\n}\n',
    },
  },
  c: {
    library: 'include/lib.h',
    user: 'src/use.c',
    broken: 'void first(int a);\n',
    fixture: () => extensions.clangd(),
    files: {
      'include/lib.h': 'void first(void);\n',
      'src/use.c': '#include "lib.h"\nvoid run(void) { first(); }\n',
    },
    /** What a build writes, and git ignores. */
    built: (directory) => ({
      'compile_commands.json': JSON.stringify([
        { directory, file: 'src/use.c', arguments: ['cc', `-I${directory}/include`, 'src/use.c'] },
      ]),
    }),
  },
  vue: component('vue'),
  svelte: component('svelte'),
};
