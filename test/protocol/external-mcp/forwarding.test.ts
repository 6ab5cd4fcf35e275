import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { fixture } from '../../fixtures/external-mcp/servers';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';
import { closeAfterEach, Harness } from './harness';

describe('forwarding to a stdio server', () => {
  closeAfterEach();
  const counts = async (harness) => JSON.parse(await harness.text('mcp__a__counts'));

  it('reads every page, and survives a cursor that repeats', async () => {
    const harness = new Harness({
      a: fixture('tools=7', 'page=2'),
      b: fixture('tools=5', 'page=2', 'repeat-cursor'),
    });
    const names = await harness.names();
    assert.equal(names.filter((name) => name.startsWith('mcp__a__')).length, 7);
    assert.equal(names.filter((name) => name.startsWith('mcp__b__')).length, 5);
    await harness.logged(/\[mcp:b\] .*repeats a cursor/);
  });

  it('drops a malformed tool alone, and takes a server with no tools', async () => {
    const harness = new Harness({ a: fixture('malformed-tool'), none: fixture('no-tools') });
    const names = await harness.names();
    assert.ok(names.includes('mcp__a__echo') && !names.includes('mcp__a__bad'));
    await harness.logged(/\[mcp:a\] Its tool "bad" is left out/);
    await harness.status('none', 'running · 0 tools');
  });

  slow(() => {
    it('follows a storm of list changes with a few listings', async () => {
      const harness = new Harness({ a: fixture() });
      await harness.call('mcp__a__add', { name: 'late', times: 1000 });
      await harness.tool('mcp__a__late');
      await harness.call('mcp__a__add', { name: 'later', times: 1000 });
      await harness.tool('mcp__a__later');
      assert.ok((await counts(harness)).lists < 20);
    });
  });

  it('calls a tool by its own name, whatever its public one', async () => {
    const own = ['a.b', 'a_b', 'x'.repeat(80)];
    const list = JSON.stringify(own.map((name) => ({ name, inputSchema: {} })));
    const harness = new Harness({ 'my server': fixture(`list=${list}`) });
    const names = await harness.names();
    assert.equal(names[1], 'mcp__my_server__a_b');
    assert.deepEqual(await Promise.all(names.map((name) => harness.text(name))), own);
  });

  it('passes results on whole, after every progress step', async () => {
    const harness = new Harness({ a: fixture() });
    const result = {
      content: [{ type: 'resource_link', uri: 'demo://a', name: 'a', unknown: 1 }],
      structuredContent: { a: [null] },
      isError: true,
      _meta: { trace: 'x' },
    };
    const steps = [];
    const progress = (step) => steps.push(step);
    const input = { response: { result, error: null }, steps: 2 };
    assert.deepEqual(await harness.call('mcp__a__raw', input, { progress }), result);
    assert.deepEqual(steps, [
      { done: 1, total: 2, message: 'step 1' },
      { done: 2, total: 2, message: 'step 2' },
    ]);
  });

  it("quotes an error as the server's, and fails at once on a malformed answer", async () => {
    const harness = new Harness({ a: fixture() });
    const answer = (response) => harness.text('mcp__a__raw', { response });
    const error = { code: -32602, message: 'No such city' };
    assert.match(await answer({ error }), /^ERROR .*It answered: ".*No such city"$/);
    assert.match(await answer({ result: null }), /^ERROR .*not a valid MCP response/);
    assert.match(await answer({ error: 'oops' }), /^ERROR .*not a valid MCP response/);
  });

  it('cancels a running call, and never one that has ended', async () => {
    const harness = new Harness({ a: fixture() });
    const agent = new AbortController();
    const { signal } = agent;
    await harness.call('mcp__a__echo', {}, { signal });
    await harness.call('mcp__a__hang', {}, { signal, progress: () => agent.abort('cancelled') });
    assert.equal((await counts(harness)).cancels, 1);
  });

  it('answers roots/list and ping, and refuses other requests', async () => {
    const harness = new Harness({ a: fixture() });
    const ask = async (method) => JSON.parse(await harness.text('mcp__a__ask', { method }));
    const folders = [
      { name: 'project', path: harness.folder },
      { name: 'second', path: scratch({}, 'a b#') },
    ];
    const roots = folders.map(({ name, path }) => ({ name, uri: pathToFileURL(path).href }));
    assert.deepEqual(await ask('roots/list'), { roots: [roots[0]] });
    assert.deepEqual(await ask('ping'), {});
    assert.equal((await ask('sampling/createMessage')).code, -32601);

    harness.configure({ folders });
    await until('the notice', async () => (await counts(harness)).rootChanges === 1);
    assert.deepEqual(await ask('roots/list'), { roots });
  });

  it('lists tools up to the limit, and none past it', async () => {
    const harness = new Harness({ a: fixture('tools=25'), b: fixture('tools=15') });
    const listed = async () => (await harness.manager.tools(30_000)).filter((tool) => tool.listed);
    assert.equal((await listed()).length, 40);
    harness.configure({ maxListedTools: 39 });
    await until('the announcement', () => harness.changes === 1);
    assert.equal((await listed()).length, 0);
    assert.equal(await harness.text('mcp__b__tool_14'), 'tool_14');
  });
});
