import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { MAX_STDIO_RESULT_BYTES } from '../../../core/src/protocol/endpoint/stdio-results';
import { MAX_REQUEST_BYTES } from '../../../core/src/protocol/service';
import { aborted, tool } from '../../rig/bare-window';
import { cliPath } from '../../rig/cli';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { isAlive, scratch, until } from '../../rig/support';

describe('vscode-mcp bridge', () => {
  const site = siteForEachTest();
  const named = (name, options = {}) =>
    site().window({ tools: [tool('where', () => name)], ...options });
  const changes = (agent) => agent.received('notifications/tools/list_changed').length;

  it('picks the window from its flag, its directory or its terminal, in that order', async () => {
    const a = await named('a', { folders: [scratch({ 'src/x': '' })] });
    const [b, c] = [await named('b'), await named('c')];
    const cwd = path.join(a.folder, 'src');
    const env = { VSMCP_SESSION_ID: b.id };
    const bridge = await site().bridge({ cwd });
    assert.equal(await bridge.text('where'), 'a');
    assert.equal(await bridge.text('where', { session_id: c.id }), 'c');
    const inherited = await site().bridge({ cwd, env });
    assert.equal(await inherited.text('where'), 'a');
    assert.equal(await (await site().bridge({ cwd: scratch(), env })).text('where'), 'b');
    const twin = await named('twin', { folders: [a.folder] });
    const inTwin = await site().bridge({ cwd, env: { VSMCP_SESSION_ID: twin.id } });
    assert.equal(await inTwin.text('where'), 'twin');
    assert.equal(
      await (await site().bridge({ cwd, env, args: ['--session', c.id] })).text('where'),
      'c',
    );
    assert.match(
      await (await site().bridge({ cwd: scratch() })).error('where'),
      /is in no open window/,
    );
  });

  it('starts before any editor, and carries on across restarts', async () => {
    const folders = [scratch()];
    const bridge = await site().bridge({ cwd: folders[0] });
    assert.deepEqual(await bridge.toolNames(), [
      'terminal_list_sessions',
      'find_tools',
      'call_tool',
    ]);
    assert.match(await bridge.error('where'), /No editor window is open/);

    const first = await named('first', { folders });
    first.registration.publish('test/news', { n: 1 });
    await until('list_changed', () => changes(bridge));
    assert.ok((await bridge.toolNames()).includes('where'));
    assert.equal(await bridge.text('where'), 'first');
    await until('the cache', () => fs.existsSync(path.join(site().home, 'last-tools.json')));

    first.dispose();
    assert.ok((await (await site().bridge()).toolNames()).includes('where'));
    assert.ok(
      !(await (await site().bridge({ args: ['--without', 'p1'] })).toolNames()).includes('where'),
    );
    const second = await named('second', { folders });
    second.registration.publish('test/news', { n: 2 });
    assert.equal(await bridge.text('where'), 'second');
    await until('the news', () => bridge.received('test/news').at(-1).params.n === 2);
  });

  it('leaves out a provider, and never asks it for its tools', async () => {
    const window = await named('a');
    let asked = 0;
    window.provide([], {
      id: 'external-mcp',
      provideTools: () => (asked++, [tool('theirs', () => 'ran')]),
    });
    const bridge = await site().bridge({ args: ['--without', 'external-mcp'] });
    assert.ok(!(await bridge.toolNames()).includes('theirs'));
    assert.match(await bridge.error('call_tool', { name: 'theirs' }), /Unknown tool/);
    assert.match(await bridge.text('find_tools', { query: 'theirs' }), /No tool matches/);
    assert.equal(asked, 0);
  });

  it('leaves out several providers, however they are listed', async () => {
    const window = await site().window();
    for (const id of ['execute', 'terminal', 'ide'])
      window.provide([tool(`of_${id}`, () => '')], { id });
    for (const agent of [
      await site().bridge({ args: ['--without', 'execute,terminal'] }),
      await site().bridge({ args: ['--without', 'execute', '--without=terminal'] }),
      await site().hubAgent({ query: '?without=execute,terminal' }),
    ]) {
      assert.deepEqual(
        (await agent.toolNames()).filter((name) => name.startsWith('of_')),
        ['of_ide'],
      );
      assert.match(await agent.error('of_terminal'), /Unknown tool/);
    }
  });

  it('gives the reason for an error as a code, and takes no wording for one', async () => {
    const lookalike = { isError: true, content: [{ type: 'text', text: 'Unknown tool "odd".' }] };
    const first = await site().window({
      tools: [
        tool('odd', () => lookalike),
        tool('off', () => ''),
        tool('act', () => '', { effect: 'write' }),
      ],
      settings: { disabledTools: ['off'], approvalMode: 'read-only' },
    });
    await site().window({ tools: [tool('odd', () => ''), tool('theirs', () => '')] });
    const { client } = await site().bridge({ cwd: first.folder });
    const codeOf = async (name, input = {}) =>
      (await client.callTool({ name, arguments: input }))._meta['vscode-mcp/error'].code;
    assert.deepEqual(await client.callTool({ name: 'odd' }), lookalike);
    assert.equal(await codeOf('none'), 'unknown-tool');
    assert.equal(await codeOf('theirs'), 'unknown-tool');
    assert.equal(await codeOf('off'), 'disabled');
    assert.equal(await codeOf('act'), 'refused');
    assert.equal(await codeOf('odd', { session_id: 'gone' }), 'no-window');
    await first.runtime.pause.set(true);
    assert.equal(await codeOf('odd'), 'paused');
  });

  it('ignores proxy settings', async () => {
    await named('a');
    let proxied = 0;
    const proxy = net.createServer((socket) => (proxied++, socket.destroy()));
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    site().defer(() => void proxy.close());
    const url = `http://127.0.0.1:${proxy.address().port}`;
    const env = { HTTP_PROXY: url, http_proxy: url, ALL_PROXY: url, NODE_USE_ENV_PROXY: '1' };
    assert.equal(await (await site().bridge({ env })).text('where'), 'a');
    assert.equal(proxied, 0);
  });

  slow(() => {
    it('takes a request just under the limit, refuses one over it, and goes on', async () => {
      await site().window({ tools: [tool('size', ({ text }) => `${text.length}`)] });
      const bridge = await site().bridge();
      const size = MAX_REQUEST_BYTES - 200;
      await assert.rejects(
        bridge.call('size', { text: 'x'.repeat(MAX_REQUEST_BYTES) }),
        /limit of 32 MiB/,
      );
      assert.equal(await bridge.text('size', { text: 'x'.repeat(size) }), `${size}`);
    });
  });

  slow(() => {
    it("passes a result up to what the SDK's client takes, and past that cuts text or refuses", async () => {
      const data = tool('data', ({ size }) => ({
        content: [{ type: 'image', mimeType: 'image/png', data: 'A'.repeat(size - (size % 4)) }],
      }));
      const text = tool('text', ({ size }) => `${'\x1b'.repeat(size)}end`);
      await site().window({ tools: [data, text], settings: { maxOutputBytes: 8 * 1024 * 1024 } });
      const bridge = await site().bridge();
      assert.equal(
        (await bridge.call('data', { size: MAX_STDIO_RESULT_BYTES - 100 })).isError,
        false,
      );
      assert.match(
        await bridge.error('data', { size: MAX_STDIO_RESULT_BYTES }),
        /tool ran, but .* 10 MiB/,
      );
      const cut = await bridge.text('text', { size: 2_000_000 });
      assert.ok(cut.includes('The bridge carries at most 10 MiB') && cut.endsWith('end'));
      assert.equal((await bridge.text('text', { size: 1_500_000 })).length, 1_500_003);
    });
  });

  it('writes only protocol, and at the end of its input aborts its calls and exits', async () => {
    const events = [];
    const hang = tool('hang', async (_, call) => {
      events.push('started');
      events.push(await aborted(call.signal));
      return 'late';
    });
    const window = await site().window({ tools: [hang] });
    window.registration.onDidEndClient(({ name }) => events.push(`${name} ended`));
    const child = spawn(process.execPath, [cliPath, 'bridge'], {
      cwd: '/',
      env: { VSMCP_HOME: site().home },
    });
    const lines = [];
    createInterface(child.stdout).on('line', (line) => lines.push(JSON.parse(line)));
    const send = (message) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\r\n`);

    send({ id: 'probe', method: 'server/discover' });
    child.stdin.write('not json\n');
    const clientInfo = { name: 'raw', version: '1' };
    send({
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
    });
    await until('both answers', () => lines.length === 2);
    assert.equal(lines[0].error.code, -32602);
    assert.equal(lines[1].result.serverInfo.name, 'vscode-mcp');
    child.stdin.write('[{"jsonrpc":"2.0","id":3,"method":"ping"}]\n');
    assert.match((await until('the refusal', () => lines[2])).error.message, /no batches/);
    send({ id: 2, method: 'tools/call', params: { name: 'hang' } });
    await until('the call', () => events.length);
    child.stdin.end();
    assert.deepEqual(await once(child, 'exit'), [0, null]);
    await until('the end', () => events.length === 3);
    assert.deepEqual(events.sort(), ['disconnected', 'raw ended', 'started']);
  });

  it('exits when its parent dies, though its input stays open', async () => {
    const script = `
      const bridge = require('child_process').spawn(process.execPath, [process.argv[1], 'bridge'], { stdio: [3, 1, 2] });
      console.log(bridge.pid);`;
    const parent = spawn(process.execPath, ['-e', script, cliPath], {
      env: { VSMCP_HOME: site().home },
      stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    });
    const lines = createInterface(parent.stdout)[Symbol.asyncIterator]();
    const pid = Number((await lines.next()).value);
    parent.stdio[3].write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    assert.equal(JSON.parse((await lines.next()).value).id, 1);
    parent.kill('SIGKILL');
    await until('the bridge to exit', () => !isAlive(pid));
    parent.stdio[3].destroy();
  });
});
