import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { codeServer, npmPackage } from '../../../scripts/lib/programs';
import { PROVIDERS } from '../../reference/product';
import { runCli } from '../../rig/cli';
import { scratch, writeFiles } from '../../rig/support';
import { startIsolatedEditor } from './isolated-editor';
import { ScriptedModel } from './scripted-model';

export const QUIET = {
  DO_NOT_TRACK: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  // With any plugin, opencode first tries to fetch the types for writing one.
  npm_config_offline: 'true',
};

export const QUIET_FILES = {
  '.codex/config.toml': 'check_for_update_on_startup = false\n\n[analytics]\nenabled = false\n',
  '.gemini/settings.json': JSON.stringify({
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: 'gemini-api-key' } },
  }),
};

/** Their install scripts, which would link the native programs, are not run. */
export function installClients() {
  const { node } = codeServer();
  const native = (name, version, file) => [path.join(npmPackage(name, version).folder, '..', file)];
  const script = (name, version, bin) => [node, path.join(npmPackage(name, version).bin, bin)];
  return {
    claude: native(
      '@anthropic-ai/claude-code',
      '2.1.358',
      `claude-code-linux-${process.arch}/claude`,
    ),
    codex: script('@openai/codex', '0.177.3', 'codex'),
    gemini: script('@google/gemini-cli', '0.72.0', 'gemini'),
    opencode: native('opencode-ai', '1.19.5', `opencode-linux-${process.arch}/bin/opencode`),
    opencode2: native('@opencode/cli', '2.2.5', `cli-linux-${process.arch}/bin/opencode`),
    copilot: native('@github/copilot', '1.0.102', `copilot-linux-${process.arch}/copilot`),
    inspector: script('@modelcontextprotocol/inspector', '2.12.0', 'mcp-inspector'),
  };
}

/**
 * For a suite: a window, and real clients that `connect --write` has set up. They share a network
 * namespace that has nothing but loopback.
 */
export function connectedClients({ fixtures = [], files = {} } = {}) {
  const home = scratch(QUIET_FILES, 'home of Ann');
  const children = [];
  const window = { state: undefined, folder: undefined, id: undefined, tools: undefined };
  const model = new ScriptedModel();
  let programs, editor;

  function start(name, args, { cwd = window.folder, env = {} } = {}) {
    const child = spawn(
      'nsenter',
      [`--net=/proc/${editor.pid}/ns/net`, ...programs[name], ...args],
      {
        cwd,
        env: { PATH: process.env.PATH, HOME: home, PWD: cwd, TMPDIR: scratch(), ...QUIET, ...env },
      },
    );
    children.push({ child, exited: once(child, 'exit') });
    return child;
  }

  async function run(name, args, options?) {
    const child = start(name, args, options);
    child.stdin.end();
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
    return { stdout, all: stdout + stderr };
  }

  before(async function () {
    this.timeout(900_000);
    programs = installClients();
    editor = await startIsolatedEditor({ extensions: PROVIDERS, fixtures, files });
    Object.assign(window, editor);
    programs.cli = [path.join(window.state, 'bin/vscode-mcp')];
    await model.listen(editor.socket);
    // It starts no server in a folder that the person has not trusted.
    writeFiles(home, {
      '.claude.json': JSON.stringify({
        projects: { [window.folder]: { hasTrustDialogAccepted: true } },
      }),
    });
    for (const client of ['claude', 'codex', 'gemini', 'opencode', 'copilot', 'cursor']) {
      const { code, stderr } = await runCli(['connect', client, '--write'], {
        env: { HOME: home, VSMCP_HOME: window.state },
      });
      assert.equal(code, 0, stderr);
    }
  });

  afterEach(() =>
    Promise.all(children.splice(0).map(({ child, exited }) => (child.kill(), exited))),
  );

  after(async () => {
    model.close();
    await editor?.stop();
  });

  /** The turns in the log of changes, newest first. */
  async function turns() {
    const { stdout } = await run('cli', ['changes', '--json']);
    return stdout.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
  }

  return { home, window, model, start, run, turns };
}
