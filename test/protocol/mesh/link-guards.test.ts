import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { WebSocket, WebSocketServer } from 'ws';
import { MAX_FRAME_BYTES, RESULT_TOO_LARGE } from '../../../core/src/mesh/link/channel';
import { dial } from '../../../core/src/mesh/link/dial';
import { LINK_VERSION, proofOf } from '../../../core/src/mesh/link/handshake';
import { version } from '../../../package.json';
import { tool } from '../../rig/bare-window';
import { homeAt } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { freePort, scratch, until } from '../../rig/support';

describe('who gets a link', () => {
  const site = siteForEachTest();
  const hello = {
    type: 'hello',
    version: LINK_VERSION,
    product: '1.0.0',
    role: 'window',
    nonce: 'a'.repeat(64),
  };
  const register = (fields = {}) => ({
    method: 'register',
    params: {
      id: 'guest',
      label: 'guest',
      folders: [],
      realFolders: [],
      key: 'c'.repeat(64),
      ...fields,
    },
  });
  const caller = { id: 'x', name: 'x' };
  const call = { id: 1, method: 'callTool', params: { id: 1, name: 'run', arguments: {}, caller } };

  async function rawLink(options = {}, port = site().port) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/link`, options);
    await once(socket, 'open');
    socket.on('error', () => {});
    const closed = new Promise((resolve) =>
      socket.on('close', (_code, reason) => resolve(String(reason))),
    );
    const send = (message) => socket.send(JSON.stringify(message));
    const ask = async (message) => (send(message), JSON.parse((await once(socket, 'message'))[0]));
    return { socket, closed, send, ask };
  }
  const answer = (token, { nonce, identity, port }, role = 'window') => ({
    type: 'proof',
    proof: proofOf(token, 'dialer', {
      role,
      dialerNonce: hello.nonce,
      listenerNonce: nonce,
      identity,
      port,
    }),
  });
  async function provenLink() {
    const link = await rawLink();
    const proof = answer(site().token('link-token'), await link.ask(hello));
    link.send(proof);
    return { ...link, proof };
  }
  const sessions = async () => (await site().hubAgent()).text('terminal_list_sessions');
  async function listen(server, port = site().port) {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    site().defer(() => void server.close());
  }

  it('refuses a wrong token, a replayed handshake and a reflected proof', async () => {
    await site().window();
    const genuine = await provenLink();
    genuine.send(register());
    await until('the guest', async () => (await sessions()).includes('guest'));

    const forgeries = [
      (challenge) => answer('wrong', challenge),
      () => genuine.proof,
      ({ proof }) => ({ type: 'proof', proof }),
    ];
    for (const forge of forgeries) {
      const link = await rawLink();
      link.send(forge(await link.ask(hello)));
      link.send(register({ id: 'intruder' }));
      assert.equal(await link.closed, 'wrong token');
    }
    assert.ok(!(await sessions()).includes('intruder'));
  });

  slow(() => {
    it('refuses malformed, early and oversized frames, and carries on', async () => {
      const window = await site().window();
      for (const frame of [
        '{',
        'null',
        '[]',
        '{"type":"toString"}',
        JSON.stringify(register()),
        JSON.stringify({ ...hello, nonce: 1 }),
      ]) {
        const link = await rawLink();
        link.socket.send(frame);
        assert.match(await link.closed, /message/);
      }
      const stranger = await rawLink();
      stranger.socket.send(Buffer.alloc(1_000_000));
      assert.equal(await stranger.closed, '');

      const member = await provenLink();
      member.socket.send(JSON.stringify(register()).padEnd(MAX_FRAME_BYTES));
      await until('a frame at the limit', async () => (await sessions()).includes('guest'));
      member.socket.send(JSON.stringify(register()).padEnd(MAX_FRAME_BYTES + 1));
      await member.closed;
      await until('the guest to go', async () => (await sessions()).split('\n').length === 1);
      assert.ok((await sessions()).includes(window.id));
    });
  });

  it('applies the Origin and Host guards to upgrades', async () => {
    await site().window();
    await assert.rejects(rawLink({ origin: 'http://127.0.0.1' }), /403/);
    await assert.rejects(rawLink({ headers: { Host: 'rebound.test' } }), /403/);
  });

  it('gives the link token no right to call, nor to pass for a local window', async () => {
    let runs = 0;
    const hub = await site().window({ tools: [tool('run', () => `${++runs}`)] });
    const local = await site().window();
    const token = site().token('link-token');
    await assert.rejects(site().hubAgent({ token }), /Authorization/);
    await assert.rejects(
      dial({ port: site().port, role: 'client', token }, () => {}),
      { failure: 'token' },
    );

    for (const message of [call, { id: 1, method: 'listTools', params: { caller } }]) {
      const link = await provenLink();
      link.send(message);
      assert.match(await link.closed, /not allowed here/);
    }
    await until('the local window', async () => (await sessions()).includes(local.id));
    for (const id of [hub.id, local.id]) {
      const link = await provenLink();
      link.send(register({ id }));
      assert.equal(await link.closed, 'that window id is taken');
    }
    assert.equal(runs, 0);
  });

  it("keeps a local window's id from a paired machine while it reloads", async () => {
    await site().window();
    const local = await site().window();
    await until('the local window', async () => (await sessions()).includes(local.id));
    local.dispose();
    await until('it to leave', async () => !(await sessions()).includes(local.id));
    const link = await provenLink();
    link.send(register({ id: local.id }));
    assert.equal(await link.closed, 'that window id is taken');
    const back = await site().window({ folders: [local.folder] });
    assert.equal(back.id, local.id);
    await until('it to return', async () => (await sessions()).includes(local.id));
  });

  it("keeps a paired window's id for its own machine, through a reload and a new hub", async () => {
    const hub = await site().window();
    const home = scratch({ 'link-token': site().token('link-token') });
    const folders = [scratch()];
    const open = () => site().window({ home, folders, settings: { mode: 'client-only' } });
    let remote = await open();
    const isListed = async () => (await sessions()).includes(remote.id);
    async function othersAreRefused() {
      const link = await provenLink();
      link.send(register({ id: remote.id }));
      assert.equal(await link.closed, 'that window id is taken');
    }
    await until('the remote window', isListed);
    await othersAreRefused();
    remote.dispose();
    await until('it to leave', async () => !(await isListed()));
    await othersAreRefused();
    remote = await open();
    await until('it to return', isListed);

    const record = path.join(site().home, `hubs/${site().port}.json`);
    await until('the record', () =>
      fs.readFileSync(record, 'utf8').includes(`"id": "${remote.id}"`),
    );
    hub.dispose();
    await site().window();
    await othersAreRefused();
    await until('it to rejoin', isListed);
  });

  it('lets a window link again over its own stale link, and refuses one with no key', async () => {
    await site().window();
    const [first, second, keyless] = [await provenLink(), await provenLink(), await provenLink()];
    first.send(register());
    await until('the first', async () => (await sessions()).includes('guest'));
    second.send(register());
    assert.equal(await first.closed, 'the window has linked again');
    keyless.send(register({ id: 'other', key: undefined }));
    assert.match(await keyless.closed, /bad key/);
  });

  it('runs no call whose cancel came with it, and reads the last message before a close', async () => {
    let runs = 0;
    const window = await site().window({ tools: [tool('run', () => `${++runs}`)] });
    const channel = await dial({ ...window.record, role: 'client' }, (opened) => opened);
    const ask = (id) => channel.request('callTool', { ...call.params, id });
    await ask(1);
    const cancelled = ask(2);
    channel.notify('cancel', { id: 2, reason: 'cancelled' });
    assert.equal((await cancelled).result.isError, true);
    assert.equal(runs, 1);

    for (let id = 3; id < 200; id++) channel.notify('unsubscribe', { id });
    channel.notify('endClient', { clientId: caller.id });
    channel.close('done');
    await until('the client to end', () => !window.runtime.clients.get(caller.id));
  });

  it('ends a call whose answer is malformed or an error, and says that it ran', async () => {
    await site().window();
    const link = await provenLink();
    link.send(register());
    await until('the guest', async () => (await sessions()).includes('guest'));
    const agent = await site().hubAgent({ query: '?session_id=guest' });
    let response;
    link.socket.on('message', (data) => {
      const { id, method } = JSON.parse(data);
      if (method === 'callTool') link.send({ id, ...response });
    });
    for (response of [
      { result: {} },
      { result: { result: { content: 1 } } },
      { error: { code: RESULT_TOO_LARGE, message: '' } },
    ]) {
      const { _meta } = await agent.client.callTool({ name: 'run' });
      assert.deepEqual(_meta, { 'vscode-mcp/error': { code: 'bad-result' } });
    }
    response = {};
    assert.match(await agent.error('run'), /may have run/);
  });

  it('joins a window with another home through a forwarded port, and tells it nothing', async () => {
    const hub = await site().window({ tools: [tool('where', () => 'local')] });
    const home = scratch({ 'link-token': `${site().token('link-token')}\r\n` });
    const port = await freePort();
    await listen(
      net.createServer((near) =>
        near
          .on('error', () => {})
          .pipe(net.connect(site().port, '127.0.0.1').on('error', () => {}))
          .pipe(near),
      ),
      port,
    );

    const relayed = await site().window({ home, settings: { port } });
    assert.match(await until('a warning', () => relayed.warnings[0]), /relays to port/);
    relayed.dispose();

    const tools = [tool('where', (_, call) => `remote ${call.client.directory}`)];
    const remote = await site().window({
      home,
      tools,
      folders: [hub.folder],
      label: 'llm [SSH: box]',
      settings: { port, mode: 'client-only' },
    });
    const bridge = await site().bridge({ cwd: hub.folder });
    await until('the remote window', async () =>
      (await site().cli(['windows'])).stdout.includes(remote.id),
    );
    assert.equal(await bridge.text('where'), 'local');
    assert.equal(await bridge.text('where', { session_id: 'llm [SSH: box]' }), 'remote undefined');
    assert.ok(!(await (await remote.connect()).text('terminal_list_sessions')).includes(hub.id));
  });

  it('tells a dialer of another version its own, and the person once about an older agent', async () => {
    const hub = await site().window();
    const greet = async (fields, port = site().port) => {
      const link = await rawLink({}, port);
      assert.deepEqual(await link.ask({ ...hello, ...fields }), {
        type: 'mismatch',
        version: LINK_VERSION,
        product: version,
      });
      assert.match(await link.closed, /another version/);
    };
    await greet({ version: 99, role: 'client', nonce: undefined });
    await greet({ version: 1, role: 'window' });
    assert.deepEqual(hub.warnings, []);
    for (const port of [hub.record.port, site().port, hub.record.port])
      await greet({ version: 1, role: 'client', features: ['library'] }, port);
    assert.equal(hub.warnings.length, 1);
    assert.match(hub.warnings[0], /older VS Code MCP.*Restart that agent/);
  });

  for (const [theirs, forWindow, forAgent] of [
    [1, /in that window, and reload it/, /in that window, and reload it/],
    [99, /here, and reload this window/, /Restart the agent/],
  ] as const) {
    it(`says what to restart where the listener has link version ${theirs}`, async () => {
      const server = http.createServer();
      new WebSocketServer({ server }).on('connection', (socket) =>
        socket
          .on('error', () => {})
          .send(JSON.stringify({ type: 'mismatch', version: theirs, product: '9.9.9' })),
      );
      await listen(server);
      const { record, warnings } = await site().window();
      assert.match(await until('a warning', () => warnings[0]), forWindow);

      const other = JSON.stringify({ ...record, sessionId: 'other', port: site().port });
      fs.writeFileSync(path.join(site().home, `windows/${site().port}.json`), other);
      const { client } = await site().bridge({ args: ['--session', 'other'] });
      const result = await client.callTool({ name: 'find_tools' });
      assert.deepEqual(result._meta, { 'vscode-mcp/error': { code: 'other-version' } });
      assert.match(result.content[0].text, /is of another version \(9\.9\.9, and this side is /);
      assert.match(result.content[0].text, forAgent);
      const env = { ...homeAt(scratch()), PATH: '/nowhere' };
      const { stdout } = await site().cli(['doctor'], { env });
      assert.match(/^fault Window .* another version.*/m.exec(stdout)[0], forAgent);
      assert.match(/^fault The hub .* another version.*/m.exec(stdout)[0], forWindow);
    });
  }

  it('gives a squatter no secret and no obedience, warns once, and is the hub on another port', async () => {
    let heard = '';
    let dials = 0;
    const server = http.createServer();
    new WebSocketServer({ server }).on('connection', (socket, request) => {
      heard += JSON.stringify(request.headers);
      socket.on('error', () => {}).on('close', () => dials++);
      socket.on('message', (data) => {
        heard += data;
        const forged = {
          ...hello,
          type: 'challenge',
          identity: 'x',
          port: site().port,
          proof: 'b'.repeat(64),
        };
        socket.send(JSON.stringify(forged));
        socket.send(JSON.stringify(call));
      });
    });
    await listen(server);
    let runs = 0;
    const window = await site().window({ tools: [tool('run', () => `${++runs}`)] });
    await until('several dials', () => dials >= 3);

    assert.equal(window.warnings.length, 1);
    assert.match(window.warnings[0], new RegExp(`port ${site().port}.*vscode-mcp.port`));
    for (const secret of [
      site().token('link-token'),
      site().token('hub-token'),
      window.record.token,
      window.folder,
    ]) {
      assert.ok(!heard.includes(secret));
    }
    assert.equal(await (await window.connect()).text('run'), '1');
    assert.equal(await (await site().bridge()).text('run'), '2');
    assert.equal(window.runtime.mesh.status.role, 'hub');
  });

  it('warns of an ordinary web server on the port', async () => {
    await listen(http.createServer((_request, response) => response.end('hello')));
    const window = await site().window();
    assert.match(await until('a warning', () => window.warnings[0]), /held by another program/);
  });

  it("sends a window's token to nobody who has taken its port", async () => {
    const window = await site().window();
    const { record } = window;
    window.dispose();
    fs.writeFileSync(path.join(site().home, `windows/${record.port}.json`), JSON.stringify(record));
    let heard = '';
    await listen(
      net.createServer((socket) =>
        socket.on('data', (data) => ((heard += data), socket.destroy())),
      ),
      record.port,
    );
    const { code, stderr } = await site().cli(['call', 'find_tools']);
    assert.equal(code, 1);
    assert.match(stderr, /cannot be reached.*Nothing ran/);
    assert.ok(heard.includes('/link') && !heard.includes(record.token));
  });
});
