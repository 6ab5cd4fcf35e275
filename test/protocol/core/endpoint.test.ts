import { deferred } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { Endpoint } from '../../../core/src/protocol/endpoint/endpoint';
import { newSessionId } from '../../../core/src/protocol/endpoint/session';
import { MAX_SESSIONS, SessionTable } from '../../../core/src/protocol/endpoint/session-table';
import { MAX_REQUEST_BYTES } from '../../../core/src/protocol/service';
import { Agent } from '../../rig/agent';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { until } from '../../rig/support';

const ping = (id = 1) => ({ jsonrpc: '2.0', id, method: 'ping' });

function open({ port, token }, { method = 'POST', path = '/mcp', headers = {} } = {}) {
  const all = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json', ...headers };
  const sent = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  return http
    .request({ host: '127.0.0.1', port, method, path, headers: sent, agent: false })
    .on('error', () => {});
}

async function send(record, body, options = {}) {
  const request = open(record, options).end(typeof body === 'object' ? JSON.stringify(body) : body);
  const [response] = await once(request, 'response');
  return { status: response.statusCode, body: await text(response) };
}

describe("a window's endpoint", () => {
  const site = siteForEachTest();
  const inSession = () => ({ headers: { 'Mcp-Session-Id': newSessionId('raw') } });

  it('answers 401 to a missing or wrong token, and 403 to a browser, at the hub too', async () => {
    const { record } = await site().window();
    const hub = { port: site().port, token: site().token('hub-token') };
    for (const [door, otherToken] of [
      [record, hub.token],
      [hub, record.token],
    ]) {
      const status = async (headers, method = 'POST') =>
        (
          await send(door, method === 'POST' ? ping() : undefined, {
            method,
            headers: { ...inSession().headers, ...headers },
          })
        ).status;
      assert.equal(await status({}), 200);
      assert.equal(await status({ Host: `localhost:${door.port}` }), 200);
      for (const Authorization of [
        undefined,
        'Bearer ',
        `Bearer ${otherToken}`,
        door.token,
        `Bearer ${door.token}x`,
      ]) {
        for (const method of ['POST', 'GET', 'DELETE'])
          assert.equal(await status({ Authorization }, method), 401);
      }
      for (const Origin of ['https://site.test', 'null', '', `http://127.0.0.1:${door.port}`])
        assert.equal(await status({ Origin }), 403);
      for (const Host of ['site.test', '127.0.0.1.site.test', 'localhost.site.test:80'])
        assert.equal(await status({ Host }), 403);
    }
  });

  it('says what is wrong with a bad request', async () => {
    const { record } = await site().window();
    const cases = [
      ['{', inSession(), 400, /not valid JSON/],
      [{ hello: 1 }, inSession(), 400, /JSON-RPC/],
      [[], inSession(), 400, /JSON-RPC/],
      [[ping(), ping()], inSession(), 400, /id is in use/],
      [Array.from({ length: 100 }, (_, id) => ping(id)), inSession(), 200, /"id":99/],
      [Array.from({ length: 101 }, (_, id) => ping(id)), inSession(), 400, /at most 100/],
      [ping(), {}, 400, /initialize first/],
      [ping(), { headers: { 'Mcp-Session-Id': 'made-up' } }, 404, /Initialize a new one/],
      [ping(), { headers: { 'Content-Type': 'text/plain' } }, 415, /application\/json/],
      [
        ping(),
        { headers: { ...inSession().headers, 'Mcp-Protocol-Version': '1999-01-01' } },
        400,
        /protocol versions/,
      ],
      [ping(), { path: '/other' }, 404, /\/mcp/],
      [ping(), { method: 'PUT' }, 405, /POST/],
      [{ ...ping(), method: 'server/discover' }, {}, 400, /-32602.*protocolVersion/],
      [{ ...ping(), method: 'tasks/list' }, inSession(), 200, /-32601/],
      [{ ...ping(), method: 'tools/call', params: { name: 1 } }, inSession(), 200, /-32602/],
    ];
    for (const [body, options, status, words] of cases) {
      const answer = await send(record, body, options);
      assert.equal(answer.status, status, answer.body);
      assert.match(answer.body, words);
    }
  });

  slow(() => {
    it('takes a body at the limit, and refuses a larger one before it has arrived', async () => {
      const window = await site().window();
      assert.equal(
        (await send(window.record, JSON.stringify(ping()).padEnd(MAX_REQUEST_BYTES), inSession()))
          .status,
        200,
      );

      const declared = open(window.record, {
        headers: { 'Content-Length': MAX_REQUEST_BYTES + 1 },
      });
      declared.write('{');
      const chunked = open(window.record);
      chunked.write(Buffer.alloc(MAX_REQUEST_BYTES + 1));
      for (const [response] of await Promise.all([
        once(declared, 'response'),
        once(chunked, 'response'),
      ])) {
        assert.equal(response.statusCode, 413);
        response.destroy();
      }
      await assert.rejects(
        (await window.connect()).call('x', { text: 'x'.repeat(MAX_REQUEST_BYTES) }),
        /limit of 32 MiB/,
      );
    });
  });

  slow(() => {
    it('runs the calls of many clients at once, each with its own answer', async () => {
      const everyone = deferred();
      let waiting = 0;
      const meet = tool('meet', async ({ n }, { client }) => {
        if (++waiting === 120) everyone.resolve();
        await everyone.promise;
        return `${client.name} ${n}`;
      });
      const window = await site().window({ tools: [meet] });
      await Promise.all(
        Array.from({ length: 40 }, async (_, at) => {
          const agent = await window.connect({ name: `agent ${at}` });
          const answers = await Promise.all([0, 1, 2].map((n) => agent.text('meet', { n })));
          assert.deepEqual(
            answers,
            [0, 1, 2].map((n) => `agent ${at} ${n}`),
          );
        }),
      );
    });
  });

  it('ends a resumed call with a result, and any other resumed request with an error', async () => {
    const gate = deferred();
    const window = await site().window();
    window.provide([], { provideTools: () => gate.promise });
    const headers = { ...inSession().headers, 'Mcp-Protocol-Version': '2025-11-25' };
    for (const [method, words] of [
      ['tools/call', /"result":.*may have run/],
      ['tools/list', /"error":.*connection to the editor was lost/],
    ]) {
      const body = JSON.stringify({ ...ping(method), method, params: { name: 'slow' } });
      const [stream] = await once(open(window.record, { headers }).end(body), 'response');
      let heard = '';
      stream.on('data', (chunk) => (heard += chunk));
      const [, eventId] = await until('an event id', () => /^id: (.+)$/m.exec(heard));
      stream.destroy();
      const resuming = { method: 'GET', headers: { ...headers, 'Last-Event-ID': eventId } };
      assert.match((await send(window.record, undefined, resuming)).body, words);
      window.provide([], { provideTools: () => gate.promise });
    }
    gate.resolve([]);
  });

  it('answers 404 once a client has ended its session', async () => {
    const { record } = await site().window();
    const session = inSession();
    assert.equal((await send(record, undefined, { ...session, method: 'DELETE' })).status, 200);
    assert.equal((await send(record, ping(), session)).status, 404);
  });

  describe('over time', () => {
    const nothing = () => ({ dispose() {} });
    const service = (callTool) => ({
      callTool,
      listTools: async () => [],
      onDidChangeTools: nothing,
      subscribe: nothing,
      endClient() {},
    });
    async function listen(options) {
      const endpoint = new Endpoint({ token: 't', ...options });
      await endpoint.listen(0);
      site().defer(() => endpoint.dispose());
      return { endpoint, port: endpoint.port, token: 't' };
    }

    it('expires an idle session, but not one with a stream, and takes it up again', async () => {
      const door = await listen({
        idleMs: 50,
        service: service(async ({ caller }) => ({
          content: [{ type: 'text', text: caller.name }],
        })),
      });
      const [stream] = await once(open(door, { method: 'GET', ...inSession() }).end(), 'response');
      const session = inSession();
      const call = { ...ping(), method: 'tools/call', params: { name: 'who' } };
      await send(door, call, session);
      await until('the idle one to expire', () => door.endpoint.sessionCount === 1);
      assert.match((await send(door, call, session)).body, /"text":"raw"/);
      stream.destroy();
      await until('both to expire', () => door.endpoint.sessionCount === 0);
    });

    it('sends a heartbeat on a quiet call, and on a quiet stream', async () => {
      const beats = deferred();
      const door = await listen({ heartbeatMs: 20, service: service(() => beats.promise) });
      const agent = await Agent.connect(door);
      site().defer(() => agent.close());
      let count = 0;
      await agent.call(
        'slow',
        {},
        { onprogress: () => ++count === 3 && beats.resolve({ content: [] }) },
      );

      const [stream] = await once(open(door, { method: 'GET', ...inSession() }).end(), 'response');
      let heard = '';
      stream.on('data', (chunk) => (heard += chunk));
      await until('two comments', () => heard.includes(':\n\n:\n\n'));
      stream.destroy();
    });

    it('leaves no timer behind a call that is dropped before it has streamed', async () => {
      const [arrived, dropped] = [deferred(), deferred()];
      const callTool = ({ signal }) => {
        signal.addEventListener('abort', () => dropped.resolve());
        arrived.resolve();
        return dropped.promise.then(() => ({ content: [] }));
      };
      const door = await listen({ service: service(callTool) });
      const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout');
      const call = { ...ping(), method: 'tools/call', params: { name: 'slow' } };
      const request = open(door, inSession()).end(JSON.stringify(call));
      await arrived.promise;
      // The one that would start its stream goes, and none comes.
      const before = timers().length;
      request.destroy();
      await dropped.promise;
      assert.ok(timers().length < before);
    });

    it('keeps at most 1,000 sessions, dropping idle ones first', () => {
      const table = new SessionTable({ service: service(), heartbeatMs: 1000, idleMs: 60_000 });
      const add = () => table.obtain(newSessionId('x'), '', true);
      const sessions = Array.from({ length: MAX_SESSIONS }, add);
      for (const session of sessions.slice(1)) session.hold({ once() {} });
      add().hold({ once() {} });
      assert.equal(table.size, MAX_SESSIONS);
      assert.throws(add, /which is the limit/);
      table.dispose();
    });
  });
});
