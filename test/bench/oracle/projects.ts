// Real projects, from pinned packages in the user's cache. `lay(folder)` makes a working copy, with
// no more than the configuration that the package leaves out. `target` is for the time.
import fs from 'node:fs';
import path from 'node:path';
import { debianPackages, debianSource, npmPackage, vueTools } from '../../../scripts/lib/programs';
import * as extensions from '../../editor/ide/servers/extensions';
import { root, writeFiles } from '../../rig/support';
import * as checkers from './checkers';

const copy = (from, to, filter = undefined) =>
  fs.cpSync(from, to, { recursive: true, dereference: true, filter });

function tsconfig(options, rest = {}) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: 'es2022',
    module: 'esnext',
    moduleResolution: 'bundler',
    ...options,
  };
  return JSON.stringify({ compilerOptions, ...rest }, null, 2);
}

/** The checker's TypeScript is the project's own. */
function linkModules(folder, modules) {
  for (const [name, from] of Object.entries<string>(modules)) {
    const link = path.join(folder, 'node_modules', name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(path.join(from, name), link);
  }
}

const OURS = path.join(root, 'node_modules');
const TYPESCRIPT = {
  language: 'TypeScript',
  sources: /(?<!\.d)\.ts$/,
  checker: checkers.tsc,
  target: 0.25,
};

export const PROJECTS = {
  rxjs: {
    ...TYPESCRIPT,
    lay(folder) {
      const { folder: rxjs, modules } = npmPackage('rxjs', '7.8.2');
      copy(path.join(rxjs, 'src'), path.join(folder, 'src'), (file) => !/\.js(on)?$/.test(file));
      writeFiles(folder, { 'tsconfig.json': tsconfig({ lib: ['esnext', 'dom'] }) });
      linkModules(folder, { typescript: OURS, tslib: modules });
    },
  },

  msal: {
    ...TYPESCRIPT,
    language: 'TypeScript monorepo',
    lay(folder) {
      const others = ['@azure/msal-browser@5.32.0', '@azure/msal-node@5.6.0'];
      const { modules } = npmPackage('@azure/msal-common', '16.18.1', others);
      for (const name of ['msal-common', 'msal-browser', 'msal-node']) {
        const own = path.join(folder, 'lib', name);
        copy(path.join(modules, '@azure', name, 'src'), path.join(own, 'src'));
        writeFiles(own, {
          'tsconfig.json': '{ "extends": "../../tsconfig.json", "include": ["src"] }',
        });
      }
      const paths = { '@azure/msal-common/*': ['./lib/msal-common/src/index-*.ts'] };
      writeFiles(folder, {
        'tsconfig.json': tsconfig({ paths, types: ['node'] }, { include: ['lib'] }),
      });
      linkModules(folder, { typescript: OURS, '@types/node': OURS });
    },
  },

  rich: {
    language: 'Python',
    sources: /\.py$/,
    checker: checkers.pyright,
    target: 0.5,
    fixture: () => 'pyright',
    lay(folder) {
      const files = debianPackages({ 'python3-rich': '13.3.1' });
      copy(path.join(files, 'usr/lib/python3/dist-packages/rich'), path.join(folder, 'rich'));
      writeFiles(folder, { 'pyrightconfig.json': '{ "pythonVersion": "3.11" }' });
    },
  },

  goldmark: {
    language: 'Go',
    sources: /\.go$/,
    checker: checkers.goBuild,
    target: 1.2,
    fixture: extensions.gopls,
    lay(folder) {
      const files = debianPackages({ 'golang-github-yuin-goldmark-dev': '1.5.4' });
      const source = path.join(files, 'usr/share/gocode/src/github.com/yuin/goldmark');
      copy(source, folder, (file) => !file.endsWith('_test.go'));
    },
  },

  'regex-syntax': {
    language: 'Rust',
    sources: /^src\/.*\.rs$/,
    checker: checkers.cargoCheck,
    target: 1.2,
    fixture: extensions.rustAnalyzer,
    lay(folder) {
      const files = debianPackages({ 'librust-regex-syntax-dev': '0.6.27' });
      // Its benchmarks need a nightly compiler.
      copy(
        path.join(files, 'usr/share/cargo/registry/regex-syntax-0.6.27'),
        folder,
        (file) => !file.endsWith('benches'),
      );
    },
  },

  lua: {
    language: 'C',
    sources: /\.[ch]$/,
    checker: checkers.cc,
    target: 0.5,
    fixture: () => extensions.clangd([]),
    lay(folder) {
      copy(path.join(debianSource('lua5.4', '5.4.4'), 'src'), path.join(folder, 'src'));
      // Clang takes these for errors, as GCC does from version 14.
      const errors = [
        'implicit-function-declaration',
        'int-conversion',
        'incompatible-pointer-types',
      ];
      const flags = ['-std=gnu99', '-DLUA_USE_POSIX', ...errors.map((name) => `-Werror=${name}`)];
      const units = fs
        .readdirSync(path.join(folder, 'src'))
        .filter((name) => name.endsWith('.c'))
        .map((name) => ({
          directory: folder,
          file: `src/${name}`,
          arguments: ['cc', ...flags, '-c', `src/${name}`],
        }));
      writeFiles(folder, { 'compile_commands.json': JSON.stringify(units) });
    },
  },

  'vue-theme': {
    language: 'Vue',
    sources: /(?<!\.d)\.(ts|vue)$/,
    checker: checkers.vueTsc,
    target: 0.5,
    fixture: extensions.vue,
    lay(folder) {
      const { folder: theme, modules } = npmPackage('@vue/theme', '2.4.0', [
        'vitepress@1.6.4',
        'vue@3.5.48',
      ]);
      copy(path.join(theme, 'src'), path.join(folder, 'src'));
      const options = { jsx: 'preserve', types: ['vite/client'] };
      writeFiles(folder, {
        'tsconfig.json': tsconfig(options, { include: ['src/**/*.ts', 'src/**/*.vue'] }),
      });
      const names = fs.readdirSync(modules).filter((name) => !name.startsWith('.'));
      linkModules(folder, {
        ...Object.fromEntries(names.map((name) => [name, modules])),
        typescript: vueTools().modules,
      });
    },
  },
};

/** For `npm test`: a small one that this repository's own packages bring. */
export const QUICK_PROJECT = {
  ...TYPESCRIPT,
  lay(folder) {
    copy(path.join(OURS, 'ajv/lib'), path.join(folder, 'lib'));
    writeFiles(folder, { 'tsconfig.json': tsconfig({ lib: ['es2022'], resolveJsonModule: true }) });
    linkModules(folder, { typescript: OURS });
  },
};
