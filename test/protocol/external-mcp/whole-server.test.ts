import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { listen } from '../../fixtures/external-mcp/stateless-server';
import {
  fixture,
  Marker,
  reference,
  serveEverything,
  stateless,
} from '../../fixtures/external-mcp/servers';
import { Agent } from '../../rig/agent';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { until } from '../../rig/support';
import { WAYS } from '../revisions/doors';
import { closeAfterEach, Harness } from './harness';

const accept = () => ({ action: 'accept', content: { name: 'Ann' } });
const updates = (agent) =>
  agent.received('notifications/resources/updated').map(({ params }) => params.uri);

describe('the whole of an external server', () => {
  const site = siteForEachTest();
  closeAfterEach();

  async function serve(servers, { door = 'window', isStateless = false, ...options } = {}) {
    const way = WAYS.find((each) => each.door === door && each.isStateless === isStateless);
    const { window, connect } = await way.open(site());
    const harness = new Harness(servers, options);
    await harness.offerIn(window);
    return { harness, connect };
  }

  for (const isStateless of [false, true]) {
    const client = isStateless ? 'a client of 2026-07-28' : 'a client with a handshake';

    slow(() => {
      it(`gives ${client} at the hub what server-everything gives directly`, async () => {
        const entry = reference('everything', 'stdio');
        const asked = [];
        const answer = ({ message, requestedSchema }) => (
          asked.push({ message, requestedSchema }),
          { action: 'decline' }
        );
        const [direct, { connect }] = await Promise.all([
          Agent.over(new StdioClientTransport({ ...entry, stderr: 'ignore' }), 'direct', {
            answer,
          }),
          serve({ e: entry }, { door: 'hub', isStateless }),
        ]);
        site().defer(() => direct.close());
        const ours = await connect({ answer });
        const same = async (ask) =>
          assert.deepEqual(await ask(ours.client, 'e__'), await ask(direct.client, ''));
        const described = async ({ client }, prefix) =>
          (await client.listTools()).tools
            // We also give it roots.
            .filter(({ name }) => name.startsWith(prefix) && !name.includes('roots'))
            .map(
              ({
                title,
                description,
                inputSchema: { properties: { session_id, ...properties } = {} },
              }) => ({ title, description, properties }),
            );
        for (const agent of [ours, direct])
          await until('its later tools', async () =>
            (await agent.toolNames()).some((name) => name.includes('elicitation')),
          );
        assert.deepEqual(await described(ours, 'mcp__e__'), await described(direct, ''));

        await same(async (client) => (await client.listResources()).resources);
        await same(async (client) => (await client.listResourceTemplates()).resourceTemplates);
        await same(async (client, prefix) =>
          (await client.listPrompts()).prompts.map((each) => ({
            ...each,
            name: each.name.slice(prefix.length),
          })),
        );
        const [{ uri }] = (await direct.client.listResources()).resources;
        await same(async (client) => (await client.readResource({ uri })).contents);
        await same(
          async (client) =>
            (await client.readResource({ uri: 'demo://resource/dynamic/text/7' })).contents[0].uri,
        );
        await same(
          async (client, prefix) =>
            (await client.getPrompt({ name: `${prefix}args-prompt`, arguments: { city: 'Oslo' } }))
              .messages,
        );
        await same(async (client, prefix) => {
          const ref = { type: 'ref/prompt', name: `${prefix}completable-prompt` };
          return (await client.complete({ ref, argument: { name: 'department', value: 'E' } }))
            .completion;
        });
        await assert.rejects(ours.client.readResource({ uri: 'demo://nothing' }), /not found/);
        assert.equal(
          await ours.text('mcp__e__trigger-elicitation-request'),
          await direct.text('trigger-elicitation-request'),
        );
        assert.deepEqual(asked, [asked[1], asked[0]]);
        assert.equal(asked.length, 2);

        await ours.listen([uri]);
        await ours.text('mcp__e__toggle-subscriber-updates');
        await until('the update', () => updates(ours).includes(uri));
      });
    });

    for (const transport of ['stdio', 'HTTP']) {
      it(`gives ${client} a server over ${transport} that speaks only 2026-07-28`, async () => {
        const marker = new Marker();
        const http = await listen('one');
        site().defer(() => http.close().closeAllConnections());
        const entry =
          transport === 'HTTP'
            ? { url: `http://127.0.0.1:${http.address().port}/mcp` }
            : { ...stateless('one'), env: { MARKER: marker.file } };
        const { connect } = await serve({ s: entry }, { isStateless });
        const agent = await connect({ answer: accept });
        assert.equal(marker.starts.length, transport === 'HTTP' ? 0 : 1);
        assert.deepEqual(JSON.parse(await agent.text('mcp__s__ask')), accept());
        assert.equal(await agent.text('mcp__s__list'), '[1,2]');
        assert.equal(
          (await agent.client.readResource({ uri: 'day://1' })).contents[0].text,
          'one day://1',
        );
        assert.equal(
          (await agent.client.getPrompt({ name: 's__greet' })).messages[0].content.text,
          'one',
        );

        await agent.listen(['note://a']);
        await agent.text('mcp__s__touch');
        await until('the update', () => updates(agent).includes('note://a'));
        await agent.text('mcp__s__add');
        await until('the tool', async () => (await agent.toolNames()).includes('mcp__s__late'));
        const cancel = new AbortController();
        await assert.rejects(
          agent.call(
            'mcp__s__hang',
            {},
            { signal: cancel.signal, onprogress: () => cancel.abort() },
          ),
        );
        await until('the cancel', async () => (await agent.text('mcp__s__cancels')) === '1');
      });
    }
  }

  slow(() => {
    it('keeps apart two servers that have one URI, and watches again after a broken stream', async () => {
      const [one, two] = [await listen('one'), await listen('two')];
      site().defer(() => [one, two].forEach((each) => each.close().closeAllConnections()));
      const entryOf = (server) => ({ url: `http://127.0.0.1:${server.address().port}/mcp` });
      const agent = await (await serve({ a: entryOf(one), b: entryOf(two) })).connect();
      const read = async (uri) => (await agent.client.readResource({ uri })).contents[0];
      const { resources } = await agent.client.listResources();
      assert.deepEqual(
        resources.map(({ uri }) => uri),
        ['note://a', 'mcp-b+note://a'],
      );
      assert.equal((await read('note://a')).text, 'one note://a');
      const [{ uri }] = (await agent.call('mcp__b__link')).content;
      assert.deepEqual(await read(uri), { uri: 'mcp-b+note://a', text: 'two note://a' });
      const { resourceTemplates } = await agent.client.listResourceTemplates();
      assert.equal(
        (await read(resourceTemplates[1].uriTemplate.replace('{day}', '1'))).text,
        'two day://1',
      );

      await agent.listen([uri]);
      await agent.text('mcp__a__touch');
      await agent.text('mcp__b__touch');
      await until('the update', () => updates(agent).length);
      assert.deepEqual(updates(agent), [uri]);
      two.closeAllConnections();
      await until('word of the gap', () => updates(agent).length === 2);
    });
  });

  slow(() => {
    it('reaches a server of the sse transport, with or without its type, and notices its end', async () => {
      const server = await serveEverything(undefined, 'sse');
      site().defer(server.stop);
      const harness = new Harness({
        typed: { type: 'sse', url: server.url },
        bare: { url: server.url },
      });
      for (const name of ['typed', 'bare'])
        assert.equal(await harness.text(`mcp__${name}__echo`, { message: 'hi' }), 'Echo: hi');
      const input = { duration: 600, steps: 6000 };
      const result = await harness.text('mcp__bare__trigger-long-running-operation', input, {
        progress: server.stop,
      });
      assert.match(result, /^ERROR .*stream has ended/);
    });
  });

  describe('a question that its client cannot take', () => {
    const params = { message: 'Name?', requestedSchema: { type: 'object', properties: {} } };
    const ask = async (harness, call = {}) =>
      harness.text(
        'mcp__a__ask',
        { method: 'elicitation/create', params },
        { elicit: async () => undefined, ...call },
      );

    it("goes to the person under the server's name, and opens no form before a click", async () => {
      const harness = new Harness({ a: fixture() }, { host: { showForm: async () => accept() } });
      const answer = ask(harness);
      const { message, click } = await harness.notice(1);
      assert.equal(message, 'The MCP server "a" asks: Name?');
      assert.equal((await harness.status('a', 'question')).needsPerson, true);
      click('Answer');
      assert.deepEqual(JSON.parse(await answer), accept());
      const declined = ask(harness);
      (await harness.notice(2)).click('Decline');
      assert.deepEqual(JSON.parse(await declined), { action: 'decline' });
    });

    it('ends when nobody answers, and when its call is cancelled', async () => {
      const unanswered = new Harness({ a: fixture() }, { timings: { questionMs: 10 } });
      assert.deepEqual(JSON.parse(await ask(unanswered)), { action: 'cancel' });
      const harness = new Harness({ a: fixture() });
      const cancel = new AbortController();
      const call = ask(harness, { signal: cancel.signal });
      await harness.status('a', 'question');
      cancel.abort();
      await call;
      await until('its row to go', () => harness.items.length === 1);
    });

    it('goes to the person where it could be about the calls of two clients', async () => {
      const harness = new Harness({ a: fixture() });
      const started = new EventTarget();
      const progress = () => started.dispatchEvent(new Event('start'));
      void harness.call(
        'mcp__a__hang',
        {},
        { client: { id: 'bob' }, elicit: assert.fail, progress },
      );
      await once(started, 'start');
      const answer = ask(harness, { client: { id: 'ann' }, elicit: async () => accept() });
      (await harness.notice(1)).click('Decline');
      assert.match(await answer, /decline/);
    });
  });

  slow(() => {
    it("gives the editor's chat no server that the editor starts itself", async () => {
      const file = (name) => JSON.stringify({ servers: { [name]: stateless(name) } });
      const files = { '.vscode/mcp.json': file('code'), '.mcp.json': file('root') };
      const { harness, connect } = await serve({}, { door: 'hub', files, answer: 'granted' });
      const [chat, other] = [await connect({ name: 'Visual Studio Code' }), await connect()];
      const seenBy = async (agent) => [
        ...(await agent.toolNames()).filter((name) => name.endsWith('__ask')),
        ...(await agent.client.listPrompts()).prompts.map(({ name }) => name),
      ];
      assert.equal((await seenBy(other)).length, 4);
      assert.deepEqual(await seenBy(chat), ['mcp__root__ask', 'root__greet']);
      assert.doesNotMatch(await chat.text('find_tools'), /mcp__code/);
      harness.configure({ editor: { name: 'Visual Studio Code', version: '1.118.0' } });
      await until('a newer editor to get neither', async () => (await seenBy(chat)).length === 0);
    });
  });
});
