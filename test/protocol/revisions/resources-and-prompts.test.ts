import { Emitter } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { aborted, tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { until } from '../../rig/support';
import { WAYS } from './doors';

const form = {
  message: 'Name?',
  requestedSchema: { type: 'object', properties: { name: { type: 'string' } } },
};

function notes(window, uri = 'note://a', text = 'A') {
  const changed = new Emitter();
  const watchers = new Set();
  window.provide([], {
    id: 'notes',
    resources: {
      list: () => [{ uri, name: 'a', extra: 1 }, { name: 'no uri' }],
      templates: () => [{ uriTemplate: 'day://{day}', name: 'day' }],
      onDidChange: changed.event,
      read: (asked) => (asked === uri ? { contents: [{ uri, text }] } : undefined),
      watch: (_uri, listener) => (
        watchers.add(listener),
        { dispose: () => watchers.delete(listener) }
      ),
      complete: (_template, { value, given }) => ({ values: [`${given.year} ${value}day`] }),
    },
    prompts: {
      list: () => [{ name: 'greet' }],
      async get(name, { who }, call) {
        if (name !== 'greet') return undefined;
        const text = `Hello ${who ?? (await call.elicit(form)).content.name}`;
        return { messages: [{ role: 'user', content: { type: 'text', text } }] };
      },
    },
  });
  return { changed, watchers };
}

describe("providers' resources, prompts and questions", () => {
  const site = siteForEachTest();

  for (const { title, open, isStateless } of WAYS) {
    it(`are served ${title}`, async () => {
      const twice = async (_input, call) => {
        const first = await call.elicit(form);
        const second = await call.elicit({
          mode: 'url',
          message: 'Go',
          url: 'http://127.0.0.1:9/',
        });
        return `${first?.content.name} ${second?.action}`;
      };
      const { window, connect } = await open(site(), [tool('twice', twice)]);
      const { changed, watchers } = notes(window);
      const agent = await connect({
        answer: ({ url }) =>
          url ? { action: 'decline' } : { action: 'accept', content: { name: 'Ann' } },
      });
      const { client } = agent;
      assert.deepEqual(
        (await client.listResources()).resources.map(({ uri }) => uri),
        ['note://a'],
      );
      assert.equal((await client.listResourceTemplates()).resourceTemplates[0].name, 'day');
      assert.equal((await client.readResource({ uri: 'note://a' })).contents[0].text, 'A');
      await assert.rejects(client.readResource({ uri: 'note://b' }), {
        code: isStateless ? -32602 : -32002,
      });
      await assert.rejects(client.getPrompt({ name: 'other' }), /No prompt is named "other"/);
      const greeting = async (input) =>
        (await client.getPrompt({ name: 'greet', arguments: input })).messages[0].content.text;
      assert.equal(await greeting({ who: 'Bob' }), 'Hello Bob');
      assert.equal(await greeting({}), 'Hello Ann');
      const { completion } = await client.complete({
        ref: { type: 'ref/resource', uri: 'day://{day}' },
        argument: { name: 'day', value: 'mon' },
        context: { arguments: { year: '1999' } },
      });
      assert.deepEqual(completion.values, ['1999 monday']);
      assert.equal(await agent.text('twice'), 'Ann decline');
      assert.equal(await (await connect({ name: 'mute' })).text('twice'), 'undefined undefined');

      const stop = await agent.listen(['note://a']);
      await until('the watch', () => watchers.size === 1);
      changed.fire();
      for (const listener of watchers) listener();
      const [update] = await until('the update', () => {
        const updates = agent.received('notifications/resources/updated');
        return updates.length > 0 && updates;
      });
      assert.equal(update.params.uri, 'note://a');
      assert.equal(agent.received('notifications/resources/list_changed').length, 1);
      await stop();
      await until('the watch to end', () => watchers.size === 0);
    });
  }

  for (const { title, open } of WAYS) {
    it(`are watched up to one limit for all clients ${title}`, async () => {
      const { window, connect } = await open(site());
      const { watchers } = notes(window);
      const uris = Array.from({ length: 999 }, (_, at) => `day://${at}`);
      const stop = await (await window.connect({ isStateless: true })).listen(uris);
      const [agent, other] = [await connect(), await connect({ name: 'other' })];
      await agent.listen(['day://0', 'note://a']);
      assert.equal(watchers.size, 1000);
      await assert.rejects(agent.listen(['note://b']), /at most 1000 resources/);
      await assert.rejects(other.listen(['note://b']), /at most 1000 resources/);
      await other.listen(['note://a']);
      assert.equal(watchers.size, 1000);

      await stop();
      await until('the rest to end', () => watchers.size === 2);
      await other.listen(['note://b']);
      for (const listener of watchers) listener();
      const updated = (each) =>
        each
          .received('notifications/resources/updated')
          .map(({ params }) => params.uri)
          .sort();
      await until('the updates', () => updated(agent).length + updated(other).length === 4);
      assert.deepEqual(updated(agent), ['day://0', 'note://a']);
      assert.deepEqual(updated(other), ['note://a', 'note://b']);
    });
  }

  it('tells no client of an update by a provider that it does without', async () => {
    const window = await site().window();
    const { watchers } = notes(window);
    const [agent, other] = [
      await window.connect(),
      await window.connect({ query: '?without=notes' }),
    ];
    await other.listen(['note://a']);
    assert.equal(watchers.size, 0);
    await agent.listen(['note://a']);
    for (const listener of watchers) listener();
    await until('the update', () => agent.received('notifications/resources/updated').length);
    await other.client.ping();
    assert.deepEqual(other.received('notifications/resources/updated'), []);
  });

  it('withdraws a question through a link, when its call is cancelled', async () => {
    const answers = [];
    const asking = tool('ask', async (_input, call) =>
      String(answers.push(await call.elicit(form))),
    );
    const { connect } = await WAYS.find(({ door }) => door === 'hub').open(site(), [asking]);
    const cancel = new AbortController();
    const agent = await connect({ answer: (_params, signal) => (cancel.abort(), aborted(signal)) });
    await assert.rejects(agent.call('ask', {}, { signal: cancel.signal }));
    assert.deepEqual(await until('the end', () => answers[0]), { action: 'cancel' });
  });

  it('guards a read as it does a tool: private files, the pause, --without', async () => {
    const window = await site().window();
    const uri = pathToFileURL(path.join(window.folder, '.env')).href;
    notes(window, uri);
    const { client } = await window.connect();
    const denied = assert.rejects(client.readResource({ uri }), /user denied/);
    const { request, answer } = await until('the question', () => window.questions[0]);
    assert.match(request.reason, /private file \.env/);
    answer('deny');
    await denied;
    const other = await window.connect({ query: '?without=notes' });
    assert.deepEqual((await other.client.listPrompts()).prompts, []);
    await assert.rejects(other.client.getPrompt({ name: 'greet' }), /No prompt/);
    await window.runtime.pause.set(true);
    await assert.rejects(client.getPrompt({ name: 'greet' }), /paused/);
  });

  it('never guesses between windows', async () => {
    const [first, second] = [await site().window(), await site().window()];
    notes(first, 'note://first', 'one');
    notes(second, 'note://second', 'two');
    const { client } = await site().hubAgent();
    await until('both lists', async () => (await client.listResources()).resources.length === 2);
    assert.equal((await client.readResource({ uri: 'note://second' })).contents[0].text, 'two');
    await assert.rejects(client.getPrompt({ name: 'greet' }), /2 of the 2 open windows list it/);
    const inFirst = await site().hubAgent({ directory: first.folder });
    await assert.rejects(inFirst.client.readResource({ uri: 'note://second' }), /not found/);
  });
});
