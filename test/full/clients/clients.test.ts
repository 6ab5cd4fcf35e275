import assert from 'node:assert/strict';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { scratch } from '../../rig/support';
import { connectedClients } from './connected-clients';

const DAY_MS = 86_400_000;

describe('real agent clients, from what connect --write wrote', function () {
  this.timeout(180_000);
  const { home, window, start, run } = connectedClients();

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
