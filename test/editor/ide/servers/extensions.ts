// Extensions that wire real language servers to the editor. Each function gives a folder.
import fs from 'node:fs';
import path from 'node:path';
import { condaPackage, findOnPath, npmPackage } from '../../../../scripts/lib/programs';
import { root, scratch } from '../../../rig/support';

const modules = path.join(root, 'node_modules');
const withPath = (...folders) => [...folders, process.env.PATH].join(path.delimiter);

export const clangd = () =>
  extension('clangd', {
    command: findOnPath('clangd-19'),
    args: ['--log=error', '-j=1'],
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
  const go = condaPackage('go-nocgo', '1.26.3', 'go');
  return extension('gopls', {
    command: path.join(condaPackage('gopls', '0.20.0'), 'bin/gopls'),
    env: {
      PATH: withPath(path.join(go, 'bin')),
      GOPROXY: 'off',
      GOTELEMETRY: 'off',
      GOTOOLCHAIN: 'local',
      CGO_ENABLED: '0',
    },
    languages: ['go'],
  });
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

function extension(name, server, manifest = {}, properties = {}) {
  const folder = scratch({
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
