// What agents' configurations run. Its path never changes, while what it runs follows upgrades.
import { findOnPath, shellQuote, systemProgram } from '@vscode-mcp/base';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { PRODUCT } from '../../state/product';
import type { StateFolder } from '../../state/state-folder';
import { lastingNodes } from './lasting-node';

const SCRIPT = 'bin/vscode-mcp.cjs';
const OLDEST_NODE = '20.19';
const NODE_ANSWER_MS = 3000;
const VERSION_LINE = /^(?:#|rem) vscode-mcp (\S+)/m;

export interface CommandLine {
  readonly command: string;
  readonly args: readonly string[];
}

function launcherName(platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? 'bin/vscode-mcp.cmd' : 'bin/vscode-mcp';
}

export function launcherPath(state: StateFolder, platform: NodeJS.Platform): string {
  return state.pathOf(launcherName(platform));
}

function hookScriptName(platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? 'bin/vscode-mcp-hook.cjs' : 'bin/vscode-mcp-hook';
}

/** It runs `vscode-mcp hook` and never fails, for clients that give us no shell to see to that. */
export function hookScriptPath(state: StateFolder, platform: NodeJS.Platform): string {
  return state.pathOf(hookScriptName(platform));
}

export function hasHookScript(state: StateFolder): boolean {
  return existsSync(state.pathOf(hookScriptName()));
}

export function launcherCommand(
  state: StateFolder,
  args: readonly string[],
  platform: NodeJS.Platform = process.platform,
): CommandLine {
  const launcher = launcherPath(state, platform);
  // Clients start servers with no shell, and only cmd.exe can run a batch file. Without
  // `call` in front, it would strip the quotes from a path such as "C:\Users\Ann (Work)".
  return platform === 'win32'
    ? { command: systemProgram('cmd.exe'), args: ['/d', '/c', 'call', launcher, ...args] }
    : { command: launcher, args };
}

export function hasLauncher(state: StateFolder): boolean {
  return [launcherName(), SCRIPT].every((name) => existsSync(state.pathOf(name)));
}

/** Whether it is whole, at least as new as we are, and has its Node. */
export function isLauncherCurrent(state: StateFolder): boolean {
  if (!hasLauncher(state) || !hasHookScript(state)) return false;
  const age = compareToLauncher(state);
  return age < 0 || (age === 0 && !lostRuntime(state));
}

function compareToLauncher(state: StateFolder): number {
  const [, installed = '0'] = VERSION_LINE.exec(state.readText(launcherName()) ?? '') ?? [];
  return compareVersions(PRODUCT.version, installed);
}

/** The Node that the launcher names, if that is gone: an AppImage's is, whenever the editor is closed. */
export function lostRuntime(state: StateFolder): string | undefined {
  const files = nodesInLauncher(state);
  return files.some((file) => existsSync(file)) ? undefined : files[0];
}

function nodesInLauncher(state: StateFolder): string[] {
  if (process.platform === 'win32') return Object.values(runtimeInLauncher(state)).filter(Boolean);
  const script = state.readText(launcherName()) ?? '';
  return [...script.matchAll(/^(?:\[ -x "\$node" \] \|\| )?node=('?\/.+)/gm)].map(([, quoted]) =>
    quoted!.replace(/^'|'$/g, '').replaceAll("'\\''", "'"),
  );
}

async function chooseNodes(state: StateFolder): Promise<string[]> {
  if (process.platform !== 'win32')
    return lastingNodes(process.execPath, nodesInLauncher(state)[0], separateNode);
  return [('electron' in process.versions && (await separateNode())) || process.execPath];
}

/** Copies the command line into the state folder, with a script that runs it, unless a newer one is there. */
export async function installLauncher(state: StateFolder, bundleFile: string): Promise<void> {
  if (!hasHookScript(state)) await state.write(hookScriptName(), hookScript(), 0o700);
  if (hasLauncher(state) && compareToLauncher(state) < 0) return;
  const nodes = await chooseNodes(state);
  const files = [
    { name: SCRIPT, content: await readFile(bundleFile, 'utf8'), mode: 0o600 },
    { name: launcherName(), content: launcherScript(nodes, state.root), mode: 0o700 },
    { name: hookScriptName(), content: hookScript(), mode: 0o700 },
  ];
  for (const { name, content, mode } of files) {
    const present = await readFile(state.pathOf(name), 'utf8').catch(() => undefined);
    if (present !== content) await state.write(name, content, mode);
  }
}

/**
 * The Node on PATH, if it is new enough. On Windows the editor's updater waits half a minute for
 * every process of Code.exe and then kills it, and a bridge that ran on that would be one.
 */
export async function separateNode(found = findOnPath('node')): Promise<string | undefined> {
  if (!found) return undefined;
  // A version manager's shim picks by the directory, so the program behind it is taken.
  const question = 'process.versions.node + " " + fs.realpathSync(process.execPath)';
  const options = { cwd: path.dirname(found), timeout: NODE_ANSWER_MS, windowsHide: true };
  try {
    const { stdout } = await promisify(execFile)(found, ['-p', question], options);
    const [, version = '', file] = /^(\d\S*) (.+)/.exec(stdout) ?? [];
    return compareVersions(version, OLDEST_NODE) >= 0 ? file : undefined;
  } catch {
    return undefined;
  }
}

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

/** What the launcher for Windows runs on: a Node, or else the editor's program. */
export function runtimeInLauncher(state: StateFolder): { node?: string; editor?: string } {
  const script = state.readText(launcherName('win32')) ?? '';
  const file = /^set "NODE=(.+)"/m.exec(script)?.[1]?.replaceAll('%%', '%');
  return /\\node\.exe$/i.test(file ?? '') ? { node: file } : { editor: file };
}

/** Programs that borrow Claude Code's hooks drop their `args`, hence the default. */
export function hookScript(platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32'
    ? `process.on('uncaughtException', () => process.exit(0));
process.env.VSMCP_HOME = require('node:path').dirname(__dirname);
process.argv.splice(2, 0, 'hook');
require('./${path.basename(SCRIPT)}');
`
    : `#!/bin/sh
"\${0%/*}/vscode-mcp" hook "\${1:-claude}" 2>/dev/null
exit 0
`;
}

/** An editor's update may remove its old Node before any window rewrites this, hence the last choice. */
export function launcherScript(
  [node = 'node', ...others]: readonly string[],
  home: string,
  platform: NodeJS.Platform = process.platform,
): string {
  if (platform === 'win32') {
    const literal = (text: string): string => text.replaceAll('%', '%%');
    return [
      '@echo off',
      `rem vscode-mcp ${PRODUCT.version}`,
      'setlocal DisableDelayedExpansion',
      // Node's path below is UTF-8. chcp would swallow the client's first message. No program is
      // named without its folder, since one in the working directory would be taken first.
      '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul',
      'set "VSMCP_HOME=%~dp0.."',
      `set "NODE=${literal(node)}"`,
      'if not exist "%NODE%" for %%n in (node.exe) do set "NODE=%%~$PATH:n"',
      'set ELECTRON_RUN_AS_NODE=1',
      `"%NODE%" "%VSMCP_HOME%\\${SCRIPT.replace('/', '\\')}" %*`,
      '',
    ].join('\r\n');
  }
  const fallbacks = [...others.map(shellQuote), 'node'].map(
    (each) => `[ -x "$node" ] || node=${each}`,
  );
  return `#!/bin/sh
# vscode-mcp ${PRODUCT.version}
node=${shellQuote(node)}
${fallbacks.join('\n')}
export VSMCP_HOME=${shellQuote(home)} ELECTRON_RUN_AS_NODE=1
exec "$node" "$VSMCP_HOME/${SCRIPT}" "$@"
`;
}
