import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { codeServer, npmPackage } from '../../../scripts/lib/programs';
import { runCli } from '../../rig/cli';
import { root, scratch, writeFiles } from '../../rig/support';

const PROVIDERS = ['execute', 'terminal', 'ide', 'debug', 'selection-diff', 'external-mcp'];
const DAY_MS = 86_400_000;

const QUIET = {
  DO_NOT_TRACK: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
};

const QUIET_FILES = {
  '.codex/config.toml': 'check_for_update_on_startup = false\n\n[analytics]\nenabled = false\n',
  '.gemini/settings.json': JSON.stringify({
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
  }),
};

/** Their install scripts, which would link the native programs, are not run. */
function installClients() {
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
    inspector: script('@modelcontextprotocol/inspector', '2.12.0', 'mcp-inspector'),
  };
}

// The editor and the clients share a network namespace that has nothing but loopback.
describe('real agent clients, from what connect --write wrote', function () {
  this.timeout(180_000);
  const home = scratch(QUIET_FILES, 'home of Ann');
  const children = [];
  let programs, editor, window;

  function start(name, args, { cwd = window.folder, env = {} } = {}) {
    const child = spawn(
      'nsenter',
      [`--net=/proc/${editor.pid}/ns/net`, ...programs[name], ...args],
      {
        cwd,
        env: { PATH: process.env.PATH, HOME: home, TMPDIR: scratch(), ...QUIET, ...env },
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
    assert.equal(process.getuid(), 0, 'This test makes a network namespace, so it needs root.');
    programs = installClients();
    const command = [
      process.execPath,
      '-r',
      './test/rig/register.js',
      path.join(__dirname, 'editor-process.ts'),
      JSON.stringify(PROVIDERS),
    ];
    editor = spawn(
      'unshare',
      ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command],
      {
        cwd: root,
        stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      },
    );
    [window] = await Promise.race([once(editor, 'message'), once(editor, 'exit')]);
    assert.ok(window?.tools.includes('terminal_run'), 'The editor did not start.');
    // It starts no server in a folder that the person has not trusted.
    writeFiles(home, {
      '.claude.json': JSON.stringify({
        projects: { [window.folder]: { hasTrustDialogAccepted: true } },
      }),
    });
    for (const client of ['claude', 'codex', 'gemini', 'opencode', 'cursor']) {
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
    if (!editor?.connected) return;
    editor.disconnect();
    await once(editor, 'exit');
  });

  it('Claude Code connects, takes the timeout and lists the tools', async () => {
    const { all } = await run('claude', ['mcp', 'get', 'vscode-mcp']);
    assert.match(all, /Status: . Connected/);
    assert.match(all, new RegExp(`Timeout: ${DAY_MS}`));
    // It reports its tools before it finds that it has no account.
    const { stdout } = await run('claude', [
      '-p',
      'hi',
      '--output-format',
      'stream-json',
      '--verbose',
    ]);
    const { tools } = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .find(({ subtype }) => subtype === 'init');
    const ours = tools.flatMap((name) => /^mcp__vscode-mcp__(.*)/.exec(name)?.[1] ?? []);
    assert.deepEqual(ours.sort(), window.tools.toSorted());
  });

  it("Codex takes the timeout, lists the tools, and calls one in its terminal's window", async () => {
    const { stdout } = await run('codex', ['mcp', 'get', 'vscode-mcp', '--json']);
    assert.equal(JSON.parse(stdout).tool_timeout_sec, DAY_MS / 1000);

    // From another project, only the variable leads to the window.
    const server = start('codex', ['app-server'], {
      cwd: scratch(),
      env: { VSMCP_SESSION_ID: window.id },
    });
    server.stderr.resume();
    const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
    async function request(method, params) {
      server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
      for (;;) {
        const { id, result, error } = JSON.parse((await lines.next()).value);
        if (id === method) return result ?? assert.fail(error.message);
      }
    }
    await request('initialize', { clientInfo: { name: 'test', version: '1' } });
    const { data } = await request('mcpServerStatus/list', {});
    assert.deepEqual(
      Object.keys(data.find(({ name }) => name === 'vscode-mcp').tools).sort(),
      window.tools.toSorted(),
    );
    const { thread } = await request('thread/start', {});
    const { content } = await request('mcpServer/tool/call', {
      threadId: thread.id,
      server: 'vscode-mcp',
      tool: 'execute',
      arguments: { command: 'pwd', cwd: '.' },
    });
    assert.equal(content[0].text, `${window.folder}\n[exit code: 0]`);
  });

  it('Gemini CLI connects', async () => {
    const { all } = await run('gemini', ['mcp', 'list'], {
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    });
    assert.match(all, /vscode-mcp: .* - Connected/);
  });

  // It reports a server as connected only once it has the list of tools.
  it('opencode connects, and takes the timeout', async () => {
    assert.match((await run('opencode', ['mcp', 'list'])).all, /vscode-mcp \S*connected/);
    const { stdout } = await run('opencode', ['debug', 'config']);
    assert.equal(JSON.parse(stdout).mcp['vscode-mcp'].timeout, DAY_MS);
  });

  it("the MCP Inspector lists the tools and calls one, from Cursor's file", async () => {
    const inspect = async (...args) => {
      const { stdout, all } = await run('inspector', [
        '--cli',
        '--config',
        path.join(home, '.cursor/mcp.json'),
        '--server',
        'vscode-mcp',
        '--method',
        ...args,
      ]);
      assert.ok(stdout, all);
      return JSON.parse(stdout);
    };
    assert.deepEqual(
      (await inspect('tools/list')).tools.map(({ name }) => name),
      window.tools,
    );
    const { content } = await inspect(
      'tools/call',
      '--tool-name',
      'execute',
      '--tool-arg',
      'command=echo hi',
    );
    assert.equal(content[0].text, 'hi\n[exit code: 0]');
  });
});
