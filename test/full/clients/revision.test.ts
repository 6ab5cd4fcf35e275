import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { codeServer, npmPackage } from '../../../scripts/lib/programs';
import { AnthropicModel } from '../../rig/anthropic-model';
import { tool } from '../../rig/bare-window';
import { cliPath } from '../../rig/cli';
import { describeOffline } from '../../rig/namespace';
import { siteForEachTest } from '../../rig/site';
import { scratch } from '../../rig/support';

const QUIET = {
  DO_NOT_TRACK: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
};

const install = () => ({
  claude: path.join(
    npmPackage('@anthropic-ai/claude-code', '2.1.358').folder,
    `../claude-code-linux-${process.arch}/claude`,
  ),
  codex: path.join(npmPackage('@openai/codex', '0.177.3').bin, 'codex'),
});

describeOffline('real agents, in revision 2026-07-28', { file: __filename, install }, () => {
  const site = siteForEachTest();

  /** A window, and a way to it on which all that the agent sends is written down. */
  async function open(door) {
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
    const window = await site().window({
      tools: [
        tool('who', (_input, call) => `I am ${call.client.id}.`, { alwaysLoad: true }),
        tool(
          'ask',
          async (_input, call) =>
            `Answer: ${JSON.stringify(await call.elicit({ message: 'Name?', requestedSchema }))}`,
          { alwaysLoad: true },
        ),
      ],
    });
    const log = path.join(scratch(), 'sent');
    const tap = net.createServer((socket) => {
      const onward = net.connect(window.record.port, '127.0.0.1').on('error', () => {});
      socket.on('error', () => {}).on('data', (chunk) => fs.appendFileSync(log, chunk));
      socket.pipe(onward).pipe(socket);
    });
    await once(tap.listen(0, '127.0.0.1'), 'listening');
    site().defer(() => tap.close());
    const entry =
      door === 'bridge'
        ? {
            command: 'sh',
            args: ['-c', 'tee -a "$0" | "$@"', log, process.execPath, cliPath, 'bridge'],
            env: { VSMCP_HOME: site().home, CODEX_MCP_PROTOCOL_VERSION: '2026-07-28' },
          }
        : { url: `http://127.0.0.1:${tap.address().port}/mcp` };
    const assertStateless = () => {
      const sent = fs.readFileSync(log, 'utf8');
      assert.match(sent, /"io.modelcontextprotocol\/protocolVersion":"2026-07-28"/);
      assert.doesNotMatch(sent, /"method":"initialize"/);
    };
    const headers = { Authorization: `Bearer ${window.record.token}` };
    return { folder: window.folder, entry, headers, assertStateless };
  }

  function start([command, ...args], cwd, env) {
    const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, ...QUIET, ...env } });
    const exited = once(child, 'exit');
    site().defer(() => (child.kill(), exited));
    return child;
  }

  for (const door of ['bridge', 'URL']) {
    it(`Claude Code stays one client, and ends a question, at the ${door}`, async () => {
      const { folder, entry, headers, assertStateless } = await open(door);
      const model = new AnthropicModel();
      site().defer(() => model.close());
      model.will(['mcp__ours__who', {}], ['mcp__ours__ask', {}], ['mcp__ours__who', {}]);
      const ours = entry.url ? { type: 'http', ...entry, headers } : entry;
      const flags = ['--mcp-config', JSON.stringify({ mcpServers: { ours } })];
      const child = start(
        [install().claude, '-p', 'go', '--allowedTools', 'mcp__ours', ...flags],
        folder,
        {
          HOME: scratch(),
          MCP_SDK_GENERATION: 'v2',
          MCP_PROTOCOL_NEGOTIATION: 'auto',
          ...(await model.listen()),
        },
      );
      child.stdin.end();
      const output = (await Promise.all([text(child.stdout), text(child.stderr)])).join('');
      assertStateless();
      const ids = model.heard.match(/I am [\w-]+/g);
      assert.deepEqual(ids, [ids?.[0], ids?.[0]], output + model.heard);
      assert.match(model.heard, /Answer: \{\\"action\\":\\"(cancel|decline)/);
    });

    it(`Codex stays one client, and answers a question, at the ${door}`, async () => {
      const { folder, entry, headers, assertStateless } = await open(door);
      const { stringify } = await import('smol-toml');
      const config = stringify({
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        features: { mcp_2026_07_28: true },
        mcp_servers: { ours: entry.url ? { ...entry, http_headers: headers } : entry },
      });
      const child = start([codeServer().node, install().codex, 'app-server'], folder, {
        HOME: scratch({ '.codex/config.toml': config }),
      });
      child.stderr.resume();
      const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      async function request(method, params) {
        send({ id: method, method, params });
        for (;;) {
          const message = JSON.parse((await lines.next()).value);
          if (message.id === method) return message.result ?? assert.fail(message.error.message);
          if (message.method === 'mcpServer/elicitation/request')
            send({ id: message.id, result: { action: 'accept', content: { name: 'Ann' } } });
        }
      }
      await request('initialize', { clientInfo: { name: 'test', version: '1' } });
      const { thread } = await request('thread/start', {});
      const call = async (name) => {
        const params = { threadId: thread.id, server: 'ours', tool: name, arguments: {} };
        return (await request('mcpServer/tool/call', params)).content[0].text;
      };
      const first = await call('who');
      assert.match(await call('ask'), /"name":"Ann"/);
      assert.equal(await call('who'), first);
      assertStateless();
    });
  }
});
