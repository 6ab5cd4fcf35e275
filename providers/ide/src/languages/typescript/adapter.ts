import path from 'node:path';
import { DELAY_MS } from '../../delays';
import {
  check,
  checkBefore,
  isServedByPlugin,
  isTypeScriptLanguage,
  isTypeScriptSource,
  reloadProjects,
  serverVersion,
  TYPESCRIPT_EXTENSION,
} from '../../internals/tsserver';
import type { Adapter, Asker, BlindSpot, DirectServer } from '../adapter';
import { textOf } from '../import-graph';
import { LookBacks } from '../look-backs';
import { isDeclarationFile } from './built-types';
import { moduleRules, PROJECT_FILE } from './imports';
import { TypeScriptProjects } from './projects';
import { typeScriptSymbols } from './symbols';
import { TYPESCRIPT_SYNTAX } from './syntax';
import { TYPESCRIPT_WORKTREES } from './worktree';

const CANNOT_FIND_MODULE = 2307;

const projects = new TypeScriptProjects();
const lookBacks = new LookBacks((result, texts, close) => checkBefore(result, close(), texts));

const SERVER: DirectServer = {
  name: "TypeScript's server",
  extensionId: TYPESCRIPT_EXTENSION,
  serves: isTypeScriptLanguage,
  isOwn: ({ source }) => isTypeScriptSource(source),
  ready: (asker, document) => projects.load(asker, document),
  diagnose: (result, file, withHints) =>
    check(result, file, ['syntactic', 'semantic', ...(withHints ? ['suggestion' as const] : [])]),
  isPastCostly: () => isServedByPlugin('vue'),
  async diagnoseBefore(result, file, texts) {
    // A project file changes the options, and only another server can read these components.
    const isBeyond = (it: string): boolean => PROJECT_FILE.test(it) || /\.(svelte|astro)$/.test(it);
    if ([...texts.keys()].some(isBeyond)) return undefined;
    const read = [...texts].filter(([it]) => /\.([cm]?[jt]sx?|json|vue)$/.test(it));
    return lookBacks.of(result, file, new Map(read));
  },
  isMissingFile: ({ code }) => code === CANNOT_FIND_MODULE,
  reload: reloadProjects,
};

export const TYPESCRIPT_ADAPTER: Adapter = {
  name: 'typescript',
  languageIds: ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'],
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  neighbours: ['.vue', '.svelte', '.astro', '.mdx'],
  configuration: /\.json$/,
  data: /\.json$/,
  syntax: TYPESCRIPT_SYNTAX,
  worktrees: TYPESCRIPT_WORKTREES,
  symbols: typeScriptSymbols,
  importRules: moduleRules,
  scopeOf,
  direct: SERVER,
  relayMs: DELAY_MS.relay.short,
  blindSpots,
};

/** A script's names are global, and a module can add to the global ones or to another module's. */
function scopeOf(
  file: string,
  text: string | undefined,
  folders: readonly string[],
): readonly string[] {
  if (PROJECT_FILE.test(file)) return [path.dirname(file)];
  if (!/\.[cm]?tsx?$/.test(file)) return [];
  if (text === undefined) return isDeclarationFile(file) ? folders : [];
  const isModule = /^\s*(import|export)\b/m.test(text);
  const isGlobal = isModule ? /^\s*declare (global|module)\b/m.test(text) : text.trim() !== '';
  return isGlobal ? folders : [];
}

/** Each minor version finds errors that the last did not. */
async function blindSpots(
  { result }: Asker,
  file: string,
  hasProblems: boolean,
): Promise<BlindSpot[]> {
  const own = hasProblems && installedVersion(path.dirname(file));
  const editors = own && isTypeScriptLanguage('typescript') && (await serverVersion(result));
  const minorOf = (version: string): string => version.split('.', 2).join('.');
  if (!own || !editors || minorOf(own) === minorOf(editors)) return [];
  const reason = `the editor checks with TypeScript ${editors}, and the project has ${own}, whose tsc may differ. The user can run "TypeScript: Select TypeScript Version"`;
  return [{ reason, isAboutProblems: true }];
}

function installedVersion(folder: string): string | undefined {
  const manifest = textOf(path.join(folder, 'node_modules/typescript/package.json'));
  const version = /"version"\s*:\s*"(\d[\w.-]{0,40})"/.exec(manifest)?.[1];
  return (
    version ??
    (path.dirname(folder) === folder ? undefined : installedVersion(path.dirname(folder)))
  );
}
