import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { findEditors } from '../../../core/src/cli/editors';
import { CLIENTS } from '../../../core/src/cli/connect';
import {
  installLauncher,
  launcherCommand,
  launcherPath,
  launcherScript,
  separateNode,
} from '../../../core/src/cli/connect/launcher';
import { checkLauncher } from '../../../core/src/cli/doctor/files';
import { StateFolder } from '../../../core/src/state/state-folder';
import { programThatPrints } from '../../rig/platform';
import { version } from '../../../package.json';
import { scratch } from '../../rig/support';

describe("where a client's file is", () => {
  for (const [name, platform, env, file] of [
    [
      'vscode',
      'darwin',
      { XDG_CONFIG_HOME: '/x' },
      '/h/Library/Application Support/Code/User/mcp.json',
    ],
    ['vscode', 'win32', { APPDATA: '/x' }, '/x/Code/User/mcp.json'],
    ['vscode', 'win32', {}, '/h/AppData/Roaming/Code/User/mcp.json'],
    ['vscode', 'linux', { XDG_CONFIG_HOME: '/x' }, '/x/Code/User/mcp.json'],
    ['opencode', 'darwin', {}, '/h/.config/opencode/opencode.json'],
    ['opencode', 'win32', { APPDATA: '/x' }, '/h/.config/opencode/opencode.json'],
    ['claude', 'linux', { CLAUDE_CONFIG_DIR: '/x' }, '/x/.claude.json'],
    ['codex', 'linux', { CODEX_HOME: '/x' }, '/x/config.toml'],
    ['codex', 'linux', { CODEX_HOME: '' }, '/h/.codex/config.toml'],
    ['gemini', 'linux', { GEMINI_CLI_HOME: '/x' }, '/x/.gemini/settings.json'],
  ] as const) {
    it(`${name} on ${platform} with ${JSON.stringify(env)}`, () => {
      assert.equal(CLIENTS[name].file({ home: '/h', env, platform }), path.normalize(file));
    });
  }

  it("takes opencode's .jsonc where there is one", () => {
    const home = scratch({ '.config/opencode/opencode.jsonc': '{}' });
    assert.equal(
      path.basename(CLIENTS.opencode.file({ home, env: {}, platform: 'linux' })),
      'opencode.jsonc',
    );
  });
});

describe('a launcher that is already there', () => {
  const bundle = path.join(scratch({ 'cli.cjs': 'ours' }), 'cli.cjs');
  async function afterInstalling(
    versionLine,
    present: object = { 'bin/vscode-mcp.cjs': 'theirs' },
  ) {
    const state = new StateFolder(scratch({ 'bin/other': '', ...present }));
    const script = launcherScript(['node'], state.root).replace(
      `vscode-mcp ${version}`,
      versionLine,
    );
    fs.writeFileSync(launcherPath(state, process.platform), script);
    await installLauncher(state, bundle);
    return state.readText('bin/vscode-mcp.cjs');
  }

  it('stays if it is newer and whole', async () => {
    assert.equal(await afterInstalling('vscode-mcp 99.0.0'), 'theirs');
    assert.equal(await afterInstalling('vscode-mcp 99.0.0', {}), 'ours');
  });

  it('is replaced if it is as old, older or names no version', async () => {
    for (const line of [`vscode-mcp ${version}`, 'vscode-mcp 0.0.9', ''])
      assert.equal(await afterInstalling(line), 'ours');
  });
});

describe('the launcher on Windows', () => {
  it('is run by cmd.exe', () => {
    assert.deepEqual(launcherCommand(new StateFolder('/Ann (Work)'), ['bridge'], 'win32'), {
      command: path.win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32/cmd.exe'),
      args: ['/d', '/c', 'call', path.normalize('/Ann (Work)/bin/vscode-mcp.cmd'), 'bridge'],
    });
  });

  it("takes a separate Node that is new enough, and has the doctor name the editor's", async () => {
    assert.equal(await separateNode(process.execPath), fs.realpathSync(process.execPath));
    for (const other of [programThatPrints('20.9.0 node'), programThatPrints('', 1)])
      assert.equal(await separateNode(other), undefined);
    const notes = (node) =>
      checkLauncher(
        new StateFolder(
          scratch({ 'bin/vscode-mcp.cmd': launcherScript([node], 'C:\\s', 'win32') }),
        ),
      );
    // On Windows they must exist, or the doctor calls them lost.
    const programs = scratch({ 'n\\node.exe': '', 'Code.exe': '' });
    assert.deepEqual(notes(path.join(programs, 'n\\node.exe')), []);
    assert.match(
      notes(path.join(programs, 'Code.exe'))[0].text,
      /runs on .*Code.exe, so an update/,
    );
  });

  it('is a silent batch file that quotes its paths and leaves standard input alone', () => {
    const lines = launcherScript(['C:\\100% A & B!\\Code.exe'], 'C:\\state', 'win32').split('\r\n');
    assert.equal(lines[0], '@echo off');
    for (const line of [
      'setlocal DisableDelayedExpansion',
      '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul',
      'set "VSMCP_HOME=%~dp0.."',
      'set "NODE=C:\\100%% A & B!\\Code.exe"',
      '"%NODE%" "%VSMCP_HOME%\\bin\\vscode-mcp.cjs" %*',
    ]) {
      assert.ok(lines.includes(line), line);
    }
  });
});

describe('finding editors', () => {
  const cursorApp = '/Applications/Cursor.app/Contents/Resources/app/bin/cursor';
  const find = (PATH, platform, files) =>
    findEditors({ PATH }, platform, (file) => files.includes(file));

  it('takes the first of each on PATH, VS Code first', () => {
    assert.deepEqual(
      find('/a::/b', 'linux', ['/a/codium', '/b/codium', '/b/code', 'cursor', cursorApp]),
      ['/b/code', '/a/codium'],
    );
  });

  it('looks in /Applications on macOS', () => {
    assert.deepEqual(find('/a', 'darwin', ['/a/code', cursorApp]), ['/a/code', cursorApp]);
  });

  it('takes the batch file on Windows, and not the shell script beside it', () => {
    assert.deepEqual(
      find('C:\\a;C:\\VS Code', 'win32', ['C:\\VS Code\\code', 'C:\\VS Code\\code.cmd']),
      ['C:\\VS Code\\code.cmd'],
    );
  });
});
