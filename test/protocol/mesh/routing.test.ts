import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { aborted, foldersOf, tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { scratch, until } from '../../rig/support';

describe('routing at the hub', () => {
  const site = siteForEachTest();

  async function open(folders = [scratch()], options = {}) {
    const tools = [tool('where', () => window.id), ...(options.tools ?? [])];
    const window = await site().window({ ...options, folders, tools });
    const hub = await site().hubAgent();
    await until('the window to register', async () =>
      (await hub.text('terminal_list_sessions')).includes(window.id),
    );
    return window;
  }
  const where = async (session_id, options = {}) =>
    (await site().hubAgent(options)).text('where', { session_id });
  const refusal = async (session_id, options = {}) =>
    (await site().hubAgent(options)).error('where', { session_id });

  it('takes an id, a name or a path, and lists the windows', async () => {
    const a = await open([scratch({}, 'alpha')]);
    const b = await open([scratch({}, 'llm')], { label: 'llm [SSH: build-box]' });
    assert.equal(await where(a.id), a.id);
    assert.equal(await where('llm [SSH: build-box]'), b.id);
    assert.equal(await where(path.join(b.folder, 'not/there/yet.ts')), b.id);
    assert.equal(
      await (await site().hubAgent()).text('terminal_list_sessions'),
      `${a.id} | alpha | ${a.folder} | hub\n${b.id} | llm [SSH: build-box] | ${b.folder} | satellite`,
    );
  });

  it('uses the only window, and never guesses among several', async () => {
    const a = await open();
    assert.equal(await where(undefined), a.id);
    assert.equal(await where(null), a.id);
    const b = await open([]);
    assert.match(
      await refusal(undefined),
      new RegExp(`ambiguous[^]*${a.id}[^]*${b.id} \\| Empty window \\| no folder`),
    );
    assert.equal(await where(b.id), b.id);
    assert.match(await refusal(7), /"session_id" must be a string/);
  });

  it('lists the choices for a shared name, and for one folder opened twice', async () => {
    const [a, b] = [await open(), await open()];
    assert.match(await refusal('project'), new RegExp(`ambiguous[^]*${a.id}[^]*${b.id}`));
    const twin = await open([a.folder]);
    assert.notEqual(twin.id, a.id);
    const text = await refusal(a.folder);
    assert.ok(text.includes(a.id) && text.includes(twin.id) && !text.includes(b.id), text);
  });

  it('picks the deepest folder, through symlinks, and not a longer name', async () => {
    const outer = scratch({ 'inner/f': '' }, 'r');
    const link = path.join(scratch(), 'link');
    fs.symlinkSync(path.join(outer, 'inner'), link);
    const [a, b] = [await open([outer]), await open([scratch(), link])];
    assert.equal(await where(path.join(outer, 'f')), a.id);
    assert.equal(await where(path.join(outer, 'inner/f')), b.id);
    assert.equal(await where(path.join(link, 'f')), b.id);
    assert.match(await refusal(`${outer}2`), /No open window matches/);
  });

  it('follows a folder that is added later', async () => {
    await open();
    const b = await open();
    const added = scratch();
    b.workspace.set({ folders: foldersOf([b.folder, added]) });
    const agent = await site().hubAgent();
    await until(
      'the new folder',
      async () => (await agent.call('where', { session_id: added })).text === b.id,
    );
  });

  it("lets a call override the connection's pin, and refuses another project's directory", async () => {
    const a = await open();
    assert.equal(await where(undefined, { directory: path.parse(a.folder).root }), a.id);
    assert.match(await refusal(undefined, { directory: scratch() }), /is in no open window/);
    assert.match(
      await refusal(undefined, { query: '?session_id=gone-123456' }),
      /No open window matches "gone-123456"/,
    );
    const b = await open();
    assert.equal(await where(undefined, { query: `?session_id=${b.id}` }), b.id);
    assert.equal(await where(a.id, { query: `?session_id=${b.id}` }), a.id);
    assert.equal(await where(undefined, { directory: b.folder }), b.id);
  });

  it("refuses another window's id at a window's own endpoint", async () => {
    const [a, b] = [await open(), await open()];
    const agent = await a.connect();
    assert.equal(await agent.text('where', { session_id: a.folder }), a.id);
    assert.match(await agent.error('where', { session_id: b.id }), /is not this window/);
    assert.match(
      await (await b.connect()).text('terminal_list_sessions'),
      new RegExp(`${a.id}.*hub`),
    );
  });

  it('holds a call while its window reloads, and never gives it to the neighbour', async () => {
    const outer = scratch({ 'inner/f': '' });
    const a = await open([outer]);
    const inner = await open([path.join(outer, 'inner')]);
    const agent = await site().hubAgent();
    inner.dispose();
    await until(
      'it to leave',
      async () => !(await agent.text('terminal_list_sessions')).includes(inner.id),
    );

    const byPath = agent.text('where', { session_id: inner.folder });
    const unnamed = agent.error('where');
    assert.equal(await agent.text('where', { session_id: a.id }), a.id);
    const reloaded = await site().window({
      folders: [inner.folder],
      tools: [tool('where', () => 'reloaded')],
    });
    assert.deepEqual([reloaded.id, reloaded.record.port], [inner.id, inner.record.port]);
    assert.equal(await byPath, 'reloaded');
    assert.match(await unnamed, /ambiguous/);
  });

  it('lists the union once, or the pinned window alone, and says who has a missing tool', async () => {
    const a = await open();
    const b = await open(undefined, { tools: [tool('special', () => 'ok')] });
    const agent = await site().hubAgent();
    assert.deepEqual(await agent.toolNames(), [
      'terminal_list_sessions',
      'find_tools',
      'call_tool',
      'where',
      'special',
    ]);
    assert.ok(
      !(await (await site().hubAgent({ query: `?session_id=${a.id}` })).toolNames()).includes(
        'special',
      ),
    );
    assert.match(
      await agent.error('special', { session_id: a.id }),
      new RegExp(`has no tool "special"[^]*${b.id}`),
    );

    await until(
      'the stream',
      () => b.provide([]).dispose() ?? agent.received('notifications/tools/list_changed').length,
    );
    b.provide([tool('newer', () => 'ok')]);
    await until('the new tool', async () => (await agent.toolNames()).includes('newer'));
  });

  it("leaves an external tool's own session_id to it", async () => {
    const inputSchema = { type: 'object', properties: { session_id: { type: 'string' } } };
    const external = tool('mcp__x__chat', (input) => JSON.stringify(input), {
      inputSchema,
      passthrough: true,
    });
    const a = await open(undefined, { tools: [external] });
    const b = await open(undefined, { tools: [external] });
    const agent = await site().hubAgent({ query: `?session_id=${b.id}` });
    for (const session_id of ['theirs', a.id]) {
      assert.equal(
        await agent.text('mcp__x__chat', { session_id }),
        JSON.stringify({ session_id }),
      );
    }
    assert.equal(
      a.runtime.activity.list().filter((call) => call.tool === 'mcp__x__chat').length,
      0,
    );
    const wrapped = { session_id: a.id, name: 'mcp__x__chat', arguments: { session_id: 's' } };
    assert.equal(await agent.text('call_tool', wrapped), '{"session_id":"s"}');
  });

  it('carries progress, cancellation, the client and its end', async () => {
    await open();
    let reason;
    const slow = tool('slow', async (_, call) => {
      call.progress({ message: call.client.name, done: 1, total: 2 });
      reason = await aborted(call.signal);
      return 'late';
    });
    const b = await open(undefined, { tools: [slow] });
    const ended = [];
    b.registration.onDidEndClient(({ name }) => ended.push(name));
    const agent = await site().hubAgent({ name: 'émile' });
    const cancel = new AbortController();
    const seen = [];
    const onprogress = (progress) => (seen.push(progress), cancel.abort());
    await assert.rejects(
      agent.call('slow', { session_id: b.id }, { onprogress, signal: cancel.signal }),
    );
    assert.deepEqual(seen, [{ progress: 1, total: 2, message: 'émile' }]);
    assert.equal(await until('the abort', () => reason), 'cancelled');
    await agent.transport.terminateSession();
    assert.deepEqual(await until('the end', () => ended.length && ended), ['émile']);
  });

  it('gives a client the notifications of its own window alone', async () => {
    const [a, b] = [await open(), await open()];
    a.registration.publish('test/news', { from: 'a' });
    b.registration.publish('test/news', { from: 'b' });
    const unpinned = await site().hubAgent();
    const pinned = await site().hubAgent({ query: `?session_id=${b.id}` });
    await until('the replay', () => pinned.received('test/news').length);
    a.registration.publish('test/news', { from: 'a again' });
    b.registration.publish('test/news', { from: 'b again' });
    await until('the news', () => pinned.received('test/news').length > 1);
    assert.deepEqual(
      pinned.received('test/news').map(({ params }) => params.from),
      ['b', 'b again'],
    );
    assert.deepEqual(unpinned.received('test/news'), []);
  });
});
