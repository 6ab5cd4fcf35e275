import { withSlashes } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import path from 'node:path';
import { importsIn } from '../../../providers/ide/src/languages/code-text';
import { partsOf } from '../../../providers/ide/src/symbols/outline';
import { positionMap } from '../../../providers/ide/src/text/position-map';
import { sourceOf } from '../../../providers/ide/src/languages/typescript/built-types';
import { mentionsIn } from '../../../providers/ide/src/uses/mentions';
import { scratch } from '../../rig/support';
import { emptyGraph, syntaxOf } from './languages';

describe('the mentions of a name', () => {
  const CASES = {
    typescript: {
      'f(); // f': ['code', 'prose'],
      "const s = 'say f', t = `${f}`;": ['prose', 'perhaps'],
      "/['\"]/.test(f); <p>it's {f}</p>": ['code', 'code'],
      "o['f']; /* f\nf */ ff; f": ['perhaps', 'prose', 'prose', 'code'],
    },
    python: {
      '"""f is\nf"""\nf # f': ['prose', 'prose', 'code', 'prose'],
      'print("{f}")': ['perhaps'],
    },
    c: { '\'"\'; f; "a f"; 1\'000; f': ['code', 'prose', 'code'] },
    go: { '`a\nf`; f': ['prose', 'code'] },
    unknown: { '// f': ['code'] },
  };
  for (const [family, cases] of Object.entries(CASES)) {
    it(`are told from comments and strings in ${family}`, () => {
      for (const [text, expected] of Object.entries(cases)) {
        const found = mentionsIn(text.split('\n'), 'f', syntaxOf(family));
        assert.deepEqual(
          found.map(({ setting }) => setting),
          expected,
          text,
        );
      }
    });
  }
});

describe('the graph of imports', () => {
  function dependents(family, files, changed) {
    const folder = scratch(files);
    const graph = emptyGraph(family, folder);
    for (const [file, text] of Object.entries<string>(files)) {
      for (const match of importsIn(text, syntaxOf(family))) {
        graph.add(path.join(folder, file), match);
      }
    }
    return graph
      .dependentsOf([path.join(folder, changed)])
      .map((file) => withSlashes(path.relative(folder, file)));
  }

  it('follows relative paths, aliases and packages in TypeScript, nearest first', () => {
    const files = {
      'far.ts': "const near = require('./lib/');",
      'lib/a.ts': '',
      'lib/index.ts': "export * from './a.js';",
      'aliased.ts': "import('@/lib/a');",
      'other/a.ts': "import 'node:fs'; import 'debug';",
      'other/user.ts': "import { a } from './a';",
      'node_modules/debug/index.js': '',
      'debug.ts': '',
      'pkg/package.json': '{ "name": "@own/pkg" }',
      'pkg/deep/b.ts': '',
      'node_modules/@own/pkg/link': '',
      'client.ts': "import { b } from '@own/pkg';",
    };
    assert.deepEqual(dependents('typescript', files, 'lib/a.ts'), [
      'lib/index.ts',
      'aliased.ts',
      'far.ts',
    ]);
    assert.deepEqual(dependents('typescript', files, 'debug.ts'), []);
    assert.deepEqual(dependents('typescript', files, 'pkg/deep/b.ts'), ['client.ts']);
  });

  it('resolves aliases by the project, and takes them to mean any file if that cannot be read', () => {
    const files = {
      'base.json':
        '{ "compilerOptions": { "paths": { "@core": ["./main.ts"], "@/*": ["./src/*"] } } }',
      'tsconfig.json': '{ "extends": "./base.json" } // Ours',
      'u.ts': "import '@core';",
      'v.ts': "import '@/main';",
    };
    assert.deepEqual(dependents('typescript', files, 'main.ts'), ['u.ts']);
    assert.deepEqual(dependents('typescript', files, 'src/main.ts'), ['v.ts']);
    const unbuilt = { ...files, 'tsconfig.json': '{ "extends": "./built.json" }' };
    assert.deepEqual(dependents('typescript', unbuilt, 'any.ts'), ['u.ts', 'v.ts']);
  });

  it('takes no example in a comment or a string for an import, but a type in a comment', () => {
    const files = {
      'doc.ts': "/**\n * @param {number} n\n * @example\n * import { a } from './a';\n */",
      'text.ts': `const s = "import { a } from './a'"; // import './a'`,
      'typed.js': "/** @type {import('./a').A} */",
      'split.ts': "import {\n  a, // it's needed\n} from\n  './a';",
    };
    assert.deepEqual(dependents('typescript', files, 'a.ts'), ['typed.js', 'split.ts']);
  });

  it("tells a Python module from another package's of the same name", () => {
    const files = {
      'src/p/__init__.py': '',
      'src/q/__init__.py': '',
      'src/q/own.py': 'from .util import x\nfrom . import util',
      'src/q/far.py': 'from ..p.util import x',
      'tests/t.py': 'import os, p.util as u',
      'tests/doc.py': '"""\nimport p.util\n"""\nimport util',
    };
    assert.deepEqual(dependents('python', files, 'src/p/util.py'), ['src/q/far.py', 'tests/t.py']);
  });

  it('follows headers, Go packages and Python modules', () => {
    const c = {
      'a.h': '',
      'b.h': '#include "x/a.h"',
      'b.c': '# include <b.h>',
      'c.c': '#include "c.h"',
    };
    assert.deepEqual(dependents('c', c, 'a.h'), ['b.h', 'b.c']);
    const go = {
      'go.mod': 'module x.test/m/v2',
      'a.go': '',
      'b/b.go': 'import (\n\tm "x.test/m/v2"\n)',
      'c/c.go': 'import "x.test/m/v2/b"',
    };
    assert.deepEqual(dependents('go', go, 'a.go'), ['b/b.go', 'c/c.go']);
    const python = {
      'p/a.py': '',
      'p/__init__.py': 'from .a import x',
      'p/b.py': 'from . import x',
      'm.py': 'from p import (\n  a,\n)',
      'n.py': 'import os',
    };
    assert.deepEqual(dependents('python', python, 'p/a.py').sort(), [
      'm.py',
      'p/__init__.py',
      'p/b.py',
    ]);
  });
});

describe('built types', () => {
  it('lead to the source with the most of their path', () => {
    const candidates = ['/p/src/a.ts', '/p/src/x/a.ts', '/p/src/y/a.ts', '/p/dist/x/a.d.ts'];
    assert.equal(sourceOf('/p/dist/x/a.d.ts', '/p', candidates), '/p/src/x/a.ts');
    assert.equal(sourceOf('/p/dist/bundle.d.ts', '/p', candidates), undefined);
  });
});

describe("a symbol's name", () => {
  it('is the same however a server decorates it', () => {
    for (const name of [
      'Mux.Serve',
      '(*Mux).Serve',
      '(*Mux[T]).Serve',
      'Mux::Serve(int)',
      'Mux<T>.Serve(int) : int',
    ]) {
      assert.deepEqual(partsOf(name), ['Mux', 'Serve'], name);
    }
  });
});

describe('a place in a text that changes', () => {
  it('stays with its word', () => {
    const map = positionMap(
      ['a = 1', 'keep', 'f(a, here)'],
      ['new', 'longer = 1', 'keep', 'f(longer, here)'],
    );
    assert.deepEqual(map({ line: 1, character: 2 }), { line: 2, character: 2 });
    assert.deepEqual(map({ line: 2, character: 6 }), { line: 3, character: 11 });
    assert.deepEqual(map({ line: 0, character: 4 }), { line: 1, character: 9 });
  });
});
