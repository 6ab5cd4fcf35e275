import { Emitter } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { Agent } from '../../rig/agent';
import { aborted, tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { until } from '../../rig/support';
import { post, WAYS } from './doors';

const ask = { message: 'Name?', requestedSchema: { type: 'object', properties: {} } };

describe('revision 2026-07-28', () => {
  const site = siteForEachTest();
  const replyOf = async (...request) => (await post(...request)).json();

  for (const { title, open } of WAYS.filter((way) => way.isStateless)) {
    it(`has progress, logs, cancellation, change notices and steady clients ${title}`, async () => {
      const events = [];
      const { window, connect } = await open(site(), [
        tool('who', (_input, call) => (call.log('hello'), `${call.client.name} ${call.client.id}`)),
        tool('hang', async (_input, call) => {
          call.progress({ message: 'started' });
          events.push(await aborted(call.signal));
          return 'late';
        }),
      ]);
      const [ann, bob] = [await connect({ name: 'ann' }), await connect({ name: 'bob' })];
      const id = await ann.text('who');
      assert.match(id, /^ann /);
      assert.notEqual((await bob.text('who')).slice(4), id.slice(4));
      assert.deepEqual(ann.received('notifications/message'), []);
      const _meta = { 'io.modelcontextprotocol/logLevel': 'info' };
      assert.equal(await ann.text('who', {}, { _meta }), id);
      await until('the log', () => ann.received('notifications/message').length === 1);

      const cancel = new AbortController();
      const onprogress = ({ message }) => (events.push(message), cancel.abort());
      await assert.rejects(ann.call('hang', {}, { signal: cancel.signal, onprogress }));
      await until('the cancel', () => events.length === 2);
      assert.deepEqual(events, ['started', 'cancelled']);

      await ann.toolNames();
      await ann.listen();
      await until('it to show', () => window.runtime.clients.connected.length === 1);
      window.provide([tool('late', () => '')]);
      await until('the notice', () => ann.received('notifications/tools/list_changed').length);
      assert.ok((await ann.toolNames()).includes('late'));
      assert.deepEqual(bob.received('notifications/tools/list_changed'), []);
    });
  }

  it('has the same guards and trust, and tells twins apart by their URLs or conversations', async () => {
    const who = tool('who', (_input, call) => call.client.id, { effect: 'execute' });
    const window = await site().window({ tools: [who], settings: { approvalMode: 'ask' } });
    assert.equal((await post({ ...window.record, token: 'wrong' }, 'tools/list')).status, 401);
    const agent = await window.connect({ isStateless: true });
    const first = agent.text('who');
    (await until('the question', () => window.questions[0])).answer('trust');
    assert.equal(await first, await agent.text('who'));
    const twin = await window.connect({ isStateless: true, query: '?client=second' });
    assert.notEqual(await twin.text('who'), await first);
    assert.notEqual(await agent.text('who', {}, { _meta: { threadId: 'other' } }), await first);
    assert.equal(window.questions.length, 1);
  });

  it('tells a client that listens late of a change since its list', async () => {
    const window = await site().window();
    const changed = new Emitter();
    window.provide([], { onDidChangeTools: changed.event });
    const agent = await window.connect({ isStateless: true });
    await agent.toolNames();
    changed.fire();
    await agent.listen();
    await until('the notice', () => agent.received('notifications/tools/list_changed').length);
  });

  it("leaves a provider's own endpoint to the handshake, which carries its notifications", async () => {
    const { registration } = await site().window();
    const endpoint = await registration.openEndpoint({ tools: [], auth: 'token' });
    assert.equal((await replyOf(endpoint, 'server/discover')).error.code, -32601);
    await (await Agent.connect(endpoint)).close();
  });

  it('ends a running call in words when the window closes', async () => {
    let isRunning = false;
    const hang = tool('hang', (_input, call) => ((isRunning = true), aborted(call.signal)));
    const window = await site().window({ tools: [hang] });
    const error = (await window.connect({ isStateless: true })).error('hang');
    await until('the call', () => isRunning);
    window.dispose();
    assert.match(await error, /has closed. The call may have run/);
  });

  it('takes an answer once, from the client that was asked, and runs the call once', async () => {
    let runs = 0;
    const asking = tool('ask', async (_input, call) => (runs++, (await call.elicit(ask)).action));
    const { record } = await site().window({ tools: [asking] });
    const { requestState, inputRequests } = (await replyOf(record, 'tools/call', { name: 'ask' }))
      .result;
    const inputResponses = { [Object.keys(inputRequests)[0]]: { action: 'decline' } };
    const again = (more) =>
      replyOf(record, 'tools/call', { name: 'ask', requestState, inputResponses }, more);
    assert.equal((await again({ query: '?client=other' })).error.code, -32602);
    assert.equal((await again()).result.content[0].text, 'decline');
    assert.match((await again()).error.message, /has been used/);
    assert.equal(runs, 1);
  });

  describe('a call that is sent again', () => {
    async function start(effect = 'execute', settings = {}) {
      const runs = [];
      const act = async ({ hangs }, call) => {
        runs.push(call.signal);
        if (hangs && runs.length === 1) await aborted(call.signal);
        return `run ${runs.length}`;
      };
      const inputSchema = { type: 'object', properties: { hangs: { type: 'boolean' } } };
      const window = await site().window({
        tools: [tool('act', act, { effect, inputSchema })],
        settings,
      });
      const send = async (_meta, input, signal?) => {
        const params = { name: 'act', arguments: input, _meta };
        const { result } = await replyOf(window.record, 'tools/call', params, { signal });
        return result.content.map(({ text }) => text).join('\n');
      };
      const lose = async (_meta, hasBegun = () => runs.length) => {
        const stream = new AbortController();
        const lost = assert.rejects(send(_meta, { hangs: true }, stream.signal));
        await until('the call', hasBegun);
        stream.abort();
        await lost;
        await until('the end', () => window.runtime.clients.connected.length === 0);
      };
      return { window, runs, send, lose };
    }

    for (const key of ['claudecode/toolUseId', 'callId']) {
      it(`does not run twice under one ${key}`, async () => {
        const { runs, send, lose } = await start();
        await lose({ [key]: 'a' });
        assert.match(await send({ [key]: 'a' }, { hangs: true }), /may have run/);
        assert.equal(await send({ [key]: 'b' }, { hangs: true }), 'run 2');
        assert.match(
          await send({ [key]: 'b' }, { hangs: true }),
          /^run 2\n\[this call was sent twice/,
        );
        assert.equal(runs.length, 2);
      });
    }

    it('is held back once where it has no id, and never after an answer', async () => {
      const { send, lose } = await start();
      await lose({});
      assert.match(await send({}, { hangs: true }), /cut off a moment ago/);
      assert.equal(await send({}, { hangs: true }), 'run 2');
      assert.equal(await send({}, { hangs: true }), 'run 3');
    });

    it('gets its question again where that was lost', async () => {
      let runs = 0;
      const asking = tool('ask', async (_input, call) => (runs++, (await call.elicit(ask)).action));
      const { record } = await site().window({ tools: [asking] });
      const send = async (more = {}) =>
        (await replyOf(record, 'tools/call', { name: 'ask', _meta: { callId: 'a' }, ...more }))
          .result;
      await send();
      const { requestState, inputRequests } = await send();
      const inputResponses = { [Object.keys(inputRequests)[0]]: { action: 'decline' } };
      assert.equal((await send({ requestState, inputResponses })).content[0].text, 'decline');
      assert.equal(runs, 1);
    });

    it('runs where it only reads', async () => {
      const { send, lose } = await start('read');
      await lose({ callId: 'a' });
      assert.equal(await send({ callId: 'a' }, { hangs: true }), 'run 2');
    });

    it('is asked about again where the first never ran', async () => {
      const { window, send, lose } = await start('execute', { approvalMode: 'ask' });
      await lose({ callId: 'a' }, () => window.questions.length);
      const second = send({ callId: 'a' }, { hangs: true });
      (await until('the question', () => window.questions[1])).answer('deny');
      assert.match(await second, /denied/);
    });

    slow(() => {
      it('does not run twice when the hub was killed in between', async () => {
        const hub = await site().spawn().joined();
        const window = await site().spawn().joined();
        const door = { port: site().port, token: site().token('hub-token') };
        const params = { name: 'act', arguments: { tag: 'once' }, _meta: { callId: 'a' } };
        const send = () =>
          replyOf(door, 'tools/call', params, { query: `?session_id=${window.id}` });
        const lost = assert.rejects(send());
        await until('the call', () => site().journal().length);
        await hub.end();
        await lost;
        await until('the new hub', () => window.role === 'hub');
        assert.match((await send()).result.content[0].text, /sent before.*may have run/);
        assert.deepEqual(site().journal(), [`once ${window.id}`]);
      });
    });
  });
});
