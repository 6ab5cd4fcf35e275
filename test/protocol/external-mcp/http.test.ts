import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { MAX_MESSAGE_BYTES } from '../../../providers/external-mcp/src/upstream/link';
import { configFile, fixture, serveEverything } from '../../fixtures/external-mcp/servers';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';
import { closeAfterEach, Harness } from './harness';

describe('forwarding to an HTTP server', () => {
  closeAfterEach();
  const stops = [];
  afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

  const EVENTS = { 'content-type': 'text/event-stream' };
  const event = (message) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;

  /** A server of one tool, `t`. `intercept` answers a request itself by returning true. */
  async function serve(intercept = (_message, _response, _request): unknown => false) {
    const requests = [];
    const server = http.createServer(async (request, response) => {
      const message = Object(request.method === 'POST' ? await json(request) : {});
      const method = message.method ?? request.method;
      requests.push({ method, headers: request.headers });
      if (intercept({ ...message, method }, response, request)) return;
      const result = {
        initialize: {
          protocolVersion: '2025-06-18',
          capabilities: { tools: {} },
          serverInfo: { name: 'fixture', version: '1' },
        },
        'tools/list': { tools: [{ name: 't', inputSchema: { type: 'object' } }] },
        'tools/call': { content: [{ type: 'text', text: 'done' }] },
      }[method];
      if (!result) return void response.writeHead(method === 'GET' ? 404 : 202).end();
      response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 's' });
      response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, result }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    stops.push(() => server.close().closeAllConnections());
    const count = (method) => requests.filter((each) => each.method === method).length;
    return { url: `http://127.0.0.1:${Object(server.address()).port}/mcp`, requests, count };
  }

  it('sends its headers with every request, and ends its session', async () => {
    const { url, requests, count } = await serve();
    const harness = new Harness({ a: { url, headers: { 'X-Key': '${NO_SUCH_KEY:-fallback}' } } });
    assert.equal(await harness.text('mcp__a__t'), 'done');
    await harness.manager.dispose();
    assert.equal(count('DELETE'), 1);
    assert.ok(requests.every(({ headers }) => headers['x-key'] === 'fallback'));
    assert.equal(requests.at(-1).headers['mcp-protocol-version'], '2025-06-18');
  });

  it("needs the window's page, where a program's tools do not", async () => {
    const harness = new Harness({ a: { url: (await serve()).url }, b: fixture('tools=1') });
    const tools = await harness.manager.tools(30_000);
    assert.deepEqual(
      tools.filter(({ headless }) => !headless).map(({ name }) => name),
      ['mcp__a__t'],
    );
    assert.ok(tools.length > 1);
  });

  it("does not contact a repository's URL without consent", async () => {
    const { url, requests } = await serve();
    const files = { '.mcp.json': configFile({ a: { type: 'http', url } }) };
    const harness = new Harness({}, { files, answer: 'later' });
    assert.deepEqual(await harness.names(), []);
    assert.ok(harness.questions[0].detail.includes(`URL: ${url}`));
    assert.deepEqual(requests, []);
  });

  it('explains a URL that serves neither transport', async () => {
    const { url } = await serve((_, response) => response.writeHead(405).end());
    const harness = new Harness({ a: { url } });
    await harness.names();
    assert.match((await harness.status('a', 'failed')).detail, /serves no MCP \(HTTP 405\)/);
  });

  it('fails only the call whose answer does not come', async () => {
    const faults = {
      ended: (response) => response.writeHead(200, EVENTS).end(),
      broken: (response) =>
        response.writeHead(200, EVENTS).write(':\n\n', () => response.destroy()),
      reset: (response) => response.destroy(),
      accepted: (response) => response.writeHead(202).end(),
      refused: (response) => response.writeHead(500).end('out of order'),
      garbled: (response) =>
        response.writeHead(200, { 'content-type': 'application/json' }).end('{'),
    };
    const { url, count } = await serve(({ params }, response) => {
      faults[params?.arguments?.fault]?.(response);
      return params?.arguments?.fault;
    });
    const harness = new Harness({ a: { url } });
    for (const fault of Object.keys(faults)) {
      assert.match(
        await harness.text('mcp__a__t', { fault }),
        /^ERROR .*may have had an effect/s,
        fault,
      );
    }
    assert.equal(await harness.text('mcp__a__t'), 'done');
    assert.deepEqual([count('initialize'), count('tools/call')], [1, 7]);
  });

  it('takes an answer on a resumed stream', async () => {
    let callId;
    const { url } = await serve(({ method, id }, response, { headers }) => {
      if (method === 'tools/call') {
        callId = id;
        return response.writeHead(200, EVENTS).end('id: 1\nretry: 1\ndata:\n\n');
      }
      const result = { content: [{ type: 'text', text: 'resumed' }] };
      return (
        headers['last-event-id'] &&
        response.writeHead(200, EVENTS).end(event({ id: callId, result }))
      );
    });
    assert.equal(await new Harness({ a: { url } }).text('mcp__a__t'), 'resumed');
  });

  it('goes back for an answer after a broken stream and an empty one, and says if it cannot', async () => {
    let [callId, resumptions] = [undefined, 0];
    const { url, count } = await serve(({ method, id, params }, response, { headers }) => {
      if (method === 'tools/call') {
        callId = id;
        const priming = `id: ${params.arguments.at}\nretry: 1\ndata:\n\n`;
        // Ending the socket, unlike destroying it, delivers what was written.
        return (response.writeHead(200, EVENTS).write(priming, () => response.socket.end()), true);
      }
      if (headers['last-event-id'] === 'refused') return response.writeHead(503).end();
      if (headers['last-event-id'] !== 'kept') return false;
      const answer = event({ id: callId, result: { content: [{ type: 'text', text: 'late' }] } });
      return response.writeHead(200, EVENTS).end(++resumptions < 3 ? '' : answer);
    });
    const harness = new Harness({ a: { url } });
    assert.match(await harness.text('mcp__a__t', { at: 'refused' }), /^ERROR .*gave no answer/);
    assert.equal(await harness.text('mcp__a__t', { at: 'kept' }), 'late');
    assert.deepEqual([count('initialize'), count('tools/call')], [1, 2]);
  });

  it('keeps its session when a notification is refused', async () => {
    const { url, count } = await serve(
      ({ method }, response) => method.includes('roots') && response.writeHead(400).end(),
    );
    const harness = new Harness({ a: { url } });
    await harness.names();
    const folders = [harness.folder, scratch()].map((path) => ({ name: 'project', path }));
    harness.configure({ folders });
    await until('the notice', () => count('notifications/roots/list_changed'));
    assert.equal(await harness.text('mcp__a__t'), 'done');
    assert.deepEqual([count('initialize'), harness.alerts], [1, []]);
  });

  it('takes a message at the limit, and fails the call at one over it', async () => {
    const { url } = await serve(({ method, id, params }, response) => {
      if (method !== 'tools/call') return false;
      const result = { content: [{ type: 'text', text: 'whole' }] };
      const body = JSON.stringify({ jsonrpc: '2.0', id, result }).padEnd(params.arguments.bytes);
      return response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    });
    const harness = new Harness({ a: { url } });
    assert.equal(await harness.text('mcp__a__t', { bytes: MAX_MESSAGE_BYTES }), 'whole');
    assert.match(
      await harness.text('mcp__a__t', { bytes: MAX_MESSAGE_BYTES + 1 }),
      /limit of 32 MiB/,
    );
  });

  it('tells the server of a cancel, and frees the socket', async () => {
    let closed;
    const { url, count } = await serve(({ method, params }, response) => {
      if (method !== 'tools/call') return false;
      closed = once(response, 'close');
      const progress = { progressToken: params._meta.progressToken, progress: 1 };
      response
        .writeHead(200, EVENTS)
        .write(event({ method: 'notifications/progress', params: progress }));
      return true;
    });
    const agent = new AbortController();
    const call = { signal: agent.signal, progress: () => agent.abort('cancelled') };
    await new Harness({ a: { url } }).call('mcp__a__t', {}, call);
    await closed;
    await until('the cancel', () => count('notifications/cancelled') === 1);
  });

  it('opens a new session when the server has forgotten ours', async () => {
    const { url, count } = await serve(
      ({ params }, response) => params?.arguments?.forget && response.writeHead(404).end(),
    );
    const harness = new Harness({ a: { url } });
    assert.match(await harness.text('mcp__a__t', { forget: true }), /^ERROR .*ended our session/);
    assert.equal(await harness.text('mcp__a__t'), 'done');
    assert.deepEqual([count('initialize'), count('tools/call')], [2, 2]);
  });

  slow(() => {
    it('fails the call when a real server is killed, and finds the server again', async () => {
      const first = await serveEverything();
      stops.push(first.stop);
      const harness = new Harness({ a: { url: first.url } });
      const input = { duration: 600, steps: 6000 };
      const call = { progress: first.stop };
      const result = await harness.text('mcp__a__trigger-long-running-operation', input, call);
      assert.match(result, /^ERROR .*connection/);
      stops.push((await serveEverything(first.port)).stop);
      await harness.logged(/Trying again/);
      assert.equal(await harness.text('mcp__a__echo', { message: 'hi' }), 'Echo: hi');
    });
  });
});
