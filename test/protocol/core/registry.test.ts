import { deferred, Emitter } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { aborted, tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { until } from '../../rig/support';

describe('providers', () => {
  const site = siteForEachTest();
  const CORE = 3;
  const names = async (agent) => (await agent.toolNames()).slice(CORE);
  async function nextChange(agent, cause) {
    const count = () => agent.received('notifications/tools/list_changed').length;
    const before = count();
    cause();
    await until('list_changed', () => count() > before);
  }

  it('come, change and go, and clients hear of each', async () => {
    const window = await site().window();
    const agent = await window.connect();
    const changed = new Emitter();
    let tools = [tool('one', () => '1')];
    let asked = 0;
    let registration;
    const provider = { provideTools: () => (asked++, tools), onDidChangeTools: changed.event };

    await nextChange(agent, () => (registration = window.provide([], provider)));
    assert.equal(asked, 0);
    assert.deepEqual([await names(agent), await names(agent), asked], [['one'], ['one'], 1]);
    tools = [tool('two', () => '2')];
    await nextChange(agent, () => changed.fire());
    assert.deepEqual(await names(agent), ['two']);
    await nextChange(agent, () => registration.dispose());
    assert.match(await agent.error('two'), /Unknown tool "two"/);
  });

  it('can mark a tool for clients that defer the rest', async () => {
    const window = await site().window({
      tools: [tool('first', () => '', { alwaysLoad: true }), tool('later', () => '')],
    });
    const { tools } = await (await window.connect()).client.listTools();
    assert.deepEqual(
      tools.slice(CORE).map(({ _meta }) => _meta),
      [{ 'anthropic/alwaysLoad': true }, undefined],
    );
  });

  it('cost only themselves when they throw, hang or return nonsense', async () => {
    const window = await site().window();
    const late = deferred();
    window.provide([], { provideTools: () => assert.fail('boom') });
    window.provide([], { provideTools: () => late.promise });
    window.provide([], { provideTools: () => 'nonsense' });
    window.provide([tool('good', () => 'ok')]);
    const agent = await window.connect();
    assert.deepEqual(await names(agent), ['good']);
    assert.equal(await agent.text('good'), 'ok');
    assert.match(window.lines.join('\n'), /\[p2\] provideTools failed: boom/);
    assert.equal(window.lines.filter((line) => line.includes('has not answered')).length, 1);

    await nextChange(agent, () => late.resolve([tool('late', () => 'ok')]));
    assert.deepEqual(await names(agent), ['late', 'good']);
  });

  it('lose a malformed tool, or one whose name is taken, alone', async () => {
    const window = await site().window({ tools: [tool('taken', () => 'first')] });
    const cyclic = { type: 'object' };
    cyclic.self = cyclic;
    const run = () => 'x';
    window.provide([
      null,
      tool('has space', run),
      tool('x'.repeat(65), run),
      tool('effect', run, { effect: 'maybe' }),
      tool('run', run, { run: undefined }),
      tool('array', run, { inputSchema: { type: 'array' } }),
      tool('typo', run, { inputSchema: { type: 'object', properties: { a: { type: 'strnig' } } } }),
      tool('cyclic', run, { inputSchema: cyclic }),
      tool('taken', () => 'second'),
      tool('call_tool', run),
      tool('dangling', run, {
        outputSchema: { type: 'object', properties: { a: { $ref: '#/no' } } },
      }),
      tool('x'.repeat(64), run),
    ]);
    const agent = await window.connect();
    assert.deepEqual(await names(agent), ['taken', 'dangling', 'x'.repeat(64)]);
    assert.equal(await agent.text('taken'), 'first');
    assert.equal(window.lines.filter((line) => line.includes('Dropped the tool')).length, 10);
    assert.match(window.lines.join('\n'), /"taken": its name is taken by p1/);
  });

  it('keep their own output schemas, though those share an $id', async () => {
    const giving = (type, value) =>
      tool(type, () => ({ content: [], structuredContent: { value } }), {
        outputSchema: { $id: 'result', type: 'object', properties: { value: { type } } },
      });
    const window = await site().window({ tools: [giving('string', 'a'), giving('number', 1)] });
    const agent = await window.connect();
    await agent.toolNames();
    assert.deepEqual((await agent.call('number')).structuredContent, { value: 1 });
  });

  it('are refused with a taken or malformed id', async () => {
    const window = await site().window();
    assert.throws(() => window.provide([], { id: 'p1' }), /taken by test.fixture/);
    assert.throws(() => window.provide([], { id: '' }), /needs an id/);
  });

  it('end their running calls when they go', async () => {
    let signal;
    const window = await site().window({
      tools: [tool('stuck', (_, call) => ((signal = call.signal), new Promise(() => {})))],
    });
    const failure = (await window.connect()).error('stuck');
    await until('the call', () => signal);
    const reason = aborted(signal);
    window.registration.dispose();
    assert.match(await failure, /"p1" has stopped.*may have run/);
    assert.equal(await reason, 'disconnected');
  });

  it('reach unlisted tools through find_tools and call_tool', async () => {
    const hidden = tool('make_issue', ({ title }) => `made ${title}`, {
      listed: false,
      description: 'Files a ticket.',
    });
    const agent = await (await site().window({ tools: [hidden] })).connect();
    assert.deepEqual(await names(agent), []);
    assert.equal(
      await agent.text('find_tools', { query: 'tickets' }),
      'make_issue: Files a ticket.\n{"type":"object"}',
    );
    assert.equal(
      await agent.text('call_tool', { name: 'make_issue', arguments: { title: 'x' } }),
      'made x',
    );
    assert.match(
      await agent.error('call_tool', { name: 'call_tool', arguments: { name: 'x' } }),
      /cannot call itself/,
    );
  });

  it('get side endpoints that serve their own tools and nothing else', async () => {
    const window = await site().window({ tools: [tool('secret', () => 'ran')] });
    const side = await window.registration.openEndpoint({
      tools: [tool('open', () => 'ok')],
      auth: 'none',
    });
    window.registration.publish('test/main', {});
    side.publish('test/side', {});
    const agent = await window.connect({ port: side.port, token: undefined });
    assert.deepEqual(await agent.toolNames(), ['open']);
    assert.match(await agent.error('secret'), /Unknown tool/);
    assert.match(await agent.error('call_tool', { name: 'secret' }), /Unknown tool/);
    await until('the replay', () => agent.notifications.length);
    assert.deepEqual(
      agent.notifications.map(({ method }) => method),
      ['test/side'],
    );

    const guarded = await window.registration.openEndpoint({ tools: [], auth: 'token' });
    await assert.rejects(window.connect({ port: guarded.port }), /Authorization/);
    await window.connect(guarded);
    window.registration.dispose();
    await assert.rejects(window.connect(guarded), /fetch failed/);
  });
});
