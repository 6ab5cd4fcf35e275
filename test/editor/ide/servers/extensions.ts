// Extensions that wire real language servers to the editor. Each function gives a folder.
import fs from 'node:fs';
import path from 'node:path';
import * as programs from '../../../../scripts/lib/programs';
import { root, scratch } from '../../../rig/support';

const { condaPackage, findOnPath, npmPackage } = programs;
const modules = path.join(root, 'node_modules');
const withPath = (...folders) => [...folders, process.env.PATH].join(path.delimiter);

export const clangd = (flags = ['-j=1']) =>
  extension('clangd', {
    command: findOnPath('clangd-19'),
    args: ['--log=error', ...flags],
    languages: ['c', 'cpp'],
  });

export const pyright = (initializationOptions = {}) =>
  extension('pyright', {
    initializationOptions,
    command: process.execPath,
    args: [require.resolve('pyright/langserver.index.js'), '--stdio'],
    languages: ['python'],
  });

export function gopls() {
  const { gopls: command, env } = programs.goTools();
  return extension('gopls', { command, env, languages: ['go'] });
}

export function rustAnalyzer() {
  const { program: command, env } = programs.rustAnalyzer();
  return standIn('rust-analyzer', { command, env });
}

export function svelte() {
  const { folder, modules: installed } = programs.svelteTools();
  const plugin = 'typescript-svelte-plugin';
  const server = { module: path.join(folder, 'bin/server.js') };
  return standIn('svelte', server, { [plugin]: path.join(installed, plugin) });
}

export function vue() {
  const { folder, modules: installed } = programs.vueTools();
  const plugin = { 'vue-typescript-plugin-pack': path.join(installed, '@vue/typescript-plugin') };
  return standIn('vue', { module: path.join(folder, 'index.js') }, plugin);
}

export function jdtls() {
  const prefix = condaPackage('jdtls', '1.57.0');
  const offline = { import: { gradle: { enabled: false }, maven: { enabled: false } } };
  return extension('jdtls', {
    command: path.join(prefix, 'bin/jdtls'),
    args: ['-data', '$STORAGE/data', '-configuration', '$STORAGE/configuration'],
    env: { CONDA_PREFIX: prefix, PATH: withPath(path.join(prefix, 'bin')) },
    initializationOptions: { settings: { java: offline } },
    languages: ['java'],
  });
}

/** The editor's own TypeScript stands down for an extension of this id. */
export const nativeTypeScript = () =>
  extension(
    'native-preview',
    {
      command: path.join(npmPackage('typescript', '7.1.2').bin, 'tsc'),
      args: ['--lsp', '--stdio'],
      languages: ['typescript', 'javascript'],
    },
    { publisher: 'typescriptteam' },
  );

/** Like its makers' extension, it starts with the editor, and names its languages in a setting. */
export function eslint() {
  const { folder } = npmPackage('vscode-langservers-extracted', '4.10.0');
  const settings = {
    validate: 'on',
    run: 'onType',
    nodePath: null,
    experimental: { useFlatConfig: false },
    problems: { shortenToSingleLine: false },
    rulesCustomizations: [],
    codeActionOnSave: { mode: 'all' },
    codeAction: { disableRuleComment: { enable: false }, showDocumentation: { enable: false } },
  };
  const server = path.join(folder, 'lib/eslint-language-server/eslintServer.js');
  return extension(
    'eslint',
    { command: process.execPath, args: [server, '--stdio'], languages: ['javascript'], settings },
    { displayName: 'ESLint', categories: ['Linters'], activationEvents: ['onStartupFinished'] },
    { 'eslint.probe': { type: 'array', default: ['javascript'] } },
  );
}

/** A fixture with the id, commands and habits of its makers' extension. `links` go in its node_modules. */
function standIn(name, server, links = {}) {
  const read = (file) =>
    fs.readFileSync(path.join(root, 'test/fixtures/extensions', name, file), 'utf8');
  const folder = withClient({
    'extension.js': read('extension.js'),
    'package.json': JSON.stringify({ ...JSON.parse(read('package.json')), server }),
  });
  for (const [link, target] of Object.entries<string>(links))
    fs.symlinkSync(target, path.join(folder, 'node_modules', link));
  return folder;
}

function extension(name, server, manifest = {}, properties = {}) {
  return withClient({
    'extension.js': fs.readFileSync(path.join(root, 'test/fixtures/language-client.js')),
    'package.json': JSON.stringify({
      name,
      publisher: 'test',
      version: '1.0.0',
      engines: { vscode: '^1.99.0' },
      extensionKind: ['workspace'],
      main: 'extension.js',
      activationEvents: server.languages.map((language) => `onLanguage:${language}`),
      contributes: {
        configuration: { properties: { [`${name}.fault`]: { type: 'string' }, ...properties } },
      },
      server,
      ...manifest,
    }),
  });
}

function withClient(files) {
  const folder = scratch(files);
  // A copy, as in a real extension: whose report it is shows in where the reporting code lies.
  const [own, shared] = [
    path.join(folder, 'node_modules'),
    ['vscode-languageserver-protocol', 'semver'],
  ];
  fs.cpSync(path.join(modules, 'vscode-languageclient'), path.join(own, 'vscode-languageclient'), {
    recursive: true,
  });
  for (const each of shared) fs.symlinkSync(path.join(modules, each), path.join(own, each));
  return folder;
}
