import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { MAX_RESULT_BYTES } from '../../../core/src/window/pipeline/results';
import { aborted, tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { until } from '../../rig/support';

describe('the call pipeline', () => {
  const site = siteForEachTest();
  async function serve(tools, settings = {}) {
    const window = await site().window({ tools, settings });
    const nextQuestion = () => until('a question', () => window.questions.shift());
    return { window, nextQuestion, agent: await window.connect() };
  }

  it('names wrong arguments and the valid ones, and takes null as not given', async () => {
    const properties = {
      a: { type: 'string' },
      n: { type: 'integer' },
      pick: { enum: ['x', 'y'] },
    };
    const inputSchema = { type: 'object', properties, required: ['a'] };
    const { agent } = await serve([tool('t', (input) => JSON.stringify(input), { inputSchema })]);
    assert.equal(await agent.text('t', { a: '', n: null, session_id: null }), '{"a":""}');
    assert.equal(
      await agent.error('t', { b: 1, n: '2', pick: 'z' }),
      'Invalid arguments for t: "a" is required; "b" is unknown; "n" must be integer; "pick" must be one of x, y. Valid arguments: a (string, required), n (integer), pick (any), session_id (string).',
    );
    assert.match(await agent.error('t', { a: null }), /"a" must be string/);
    assert.match(await agent.error('t', { a: '', typo: null }), /"typo" is unknown/);
  });

  it('turns a throw or a malformed result into isError', async () => {
    const cyclic = {};
    cyclic.self = cyclic;
    const bad = [
      undefined,
      'text',
      {},
      { content: 'x' },
      { content: [{ type: 'text' }] },
      { content: [], structuredContent: cyclic },
    ];
    const { agent } = await serve([
      tool('bad', null, { run: ({ n }) => bad[n] }),
      tool('throws', () => Promise.reject('plain')),
    ]);
    for (const n of bad.keys()) assert.match(await agent.error('bad', { n }), /malformed result/);
    assert.equal(await agent.error('throws'), 'plain');
  });

  it('cuts only text, from the middle, and only past the cap', async () => {
    const image = { type: 'image', mimeType: 'image/png', data: 'AAAA'.repeat(5000) };
    const say = tool('say', ({ text }) => ({
      content: [{ type: 'text', text }, image],
    }));
    const { agent } = await serve([say], { maxOutputBytes: 1000 });
    assert.equal(await agent.text('say', { text: 'x'.repeat(2024) }), 'x'.repeat(2024));
    assert.match(
      await agent.text('say', { text: 'x'.repeat(2025) }),
      /^x{500}\n\[output truncated: 1025 bytes cut.*\]\nx{500}$/,
    );

    const text = `a${'😀'.repeat(5000)}\n[exit code: 1]`;
    const result = await agent.call('say', { text });
    assert.ok(
      result.text.isWellFormed() &&
        !result.text.includes('\ufffd') &&
        result.text.endsWith('[exit code: 1]'),
    );
    assert.deepEqual(result.content[1], image);
  });

  it('caps structured content and embedded resources too, and says so', async () => {
    const outputSchema = { type: 'object' };
    const { agent } = await serve(
      [tool('say', (result) => result), tool('typed', (result) => result, { outputSchema })],
      { maxOutputBytes: 2000 },
    );
    const sizeOf = (value) => JSON.stringify(value).length;
    const small = { content: [], structuredContent: { text: 'x'.repeat(3000) } };
    assert.deepEqual((await agent.call('typed', small)).structuredContent, small.structuredContent);

    const long = { name: 'kept', text: `start${'"\n'.repeat(50_000)}end` };
    const cut = await agent.call('typed', { content: [], structuredContent: long });
    assert.ok(!cut.isError && sizeOf(cut.structuredContent) <= 3024);
    assert.equal(cut.structuredContent.name, 'kept');
    assert.match(cut.structuredContent.text, /^start[^]*\[output truncated: \d+ bytes[^]*end$/);
    assert.match(cut.text, /^\[incomplete: .*long texts were cut/);

    const many = { content: [], structuredContent: { rows: [...Array(9000).keys()] } };
    for (const [name, isError] of [
      ['say', false],
      ['typed', true],
    ]) {
      const dropped = await agent.call(name, many);
      assert.deepEqual([dropped.structuredContent, dropped.isError], [undefined, isError]);
      assert.match(dropped.text, /^\{"rows":\[0,1,[^]*8999\]\}\n\[incomplete: .*left out/);
    }

    const resource = (uri, body) => ({ type: 'resource', resource: { uri, ...body } });
    const { content } = await agent.call('say', {
      content: [
        resource('a:1', { text: 'short' }),
        ...Array(3).fill(resource('a:2', { text: 'y'.repeat(1900) })),
        resource('a:3', { blob: 'AAAA'.repeat(5000) }),
      ],
    });
    assert.ok(sizeOf(content) < 3000);
    assert.equal(content[0].resource.text, 'short');
    assert.match(content[1].resource.text, /^y+\n\[output truncated.*\ny+$/);
    assert.match(content[4].text, /^\[incomplete: the resource a:3 was left out/);
  });

  it('sends a result just under the size limit, and refuses one over it', async () => {
    const { agent } = await serve([
      tool('big', ({ size }) => ({ content: [], _meta: { data: 'x'.repeat(size) } })),
    ]);
    assert.equal((await agent.call('big', { size: MAX_RESULT_BYTES - 100 })).isError, false);
    assert.match(await agent.error('big', { size: MAX_RESULT_BYTES }), /over the limit of 60 MiB/);
  });

  it('keeps progress rising, and passes on log messages from the chosen level up', async () => {
    const { agent } = await serve([
      tool('work', async (_, call) => {
        for (const step of [{ message: 'a' }, { done: 5, total: 9 }, { done: 5, total: 9 }])
          call.progress(step);
        call.log('chatter');
        call.log('trouble', 'error');
        await until('the client to hear', () => agent.received('notifications/message').length);
        return 'done';
      }),
    ]);
    await agent.client.setLoggingLevel('warning');
    const seen = [];
    await agent.text('work', {}, { onprogress: ({ progress }) => seen.push(progress) });
    assert.deepEqual(seen, [0, 5, 5.001]);
    assert.deepEqual(
      agent.received('notifications/message').map(({ params }) => params.data),
      ['trouble'],
    );
  });

  it('tells a cancel from a client that has gone, and logs one line each with no argument', async () => {
    const reasons = [];
    const { window, agent } = await serve([
      tool(
        'hang',
        async (_, call) => (call.progress({}), reasons.push(await aborted(call.signal)), 'late'),
      ),
    ]);
    const cancel = new AbortController();
    await assert.rejects(
      agent.call(
        'hang',
        { key: 'hunter2' },
        { signal: cancel.signal, onprogress: () => cancel.abort() },
      ),
    );
    await until('the cancel', () => reasons.length);
    await assert.rejects(agent.call('hang', {}, { onprogress: () => agent.close() }));
    await until('both lines', () => window.lines.some((line) => line.includes('disconnected')));
    assert.deepEqual(reasons, ['cancelled', 'disconnected']);
    assert.deepEqual(
      window.lines
        .filter((line) => line.startsWith('hang'))
        .map((line) => line.replace(/\d+ ms/, 'N ms')),
      ['hang by "test-agent": cancelled in N ms', 'hang by "test-agent": disconnected in N ms'],
    );
  });

  describe('approval', () => {
    const ran = () => 'ran';
    const write = tool('write', ran, {
      effect: 'write',
      prepare: ({ dry }) => (dry ? { effect: 'read' } : {}),
    });
    const external = tool('external', ran, {
      passthrough: true,
      annotations: { readOnlyHint: true },
    });

    it("goes by the input's effect, and always gates an external tool", async () => {
      const { agent } = await serve([write, external, tool('show', ran, { effect: 'show' })], {
        approvalMode: 'read-only',
      });
      assert.equal(await agent.text('show'), 'ran');
      assert.equal(await agent.text('write', { dry: true }), 'ran');
      for (const name of ['write', 'external']) {
        assert.match(await agent.error(name), /read-only/);
        assert.match(await agent.error('call_tool', { name }), /read-only/);
      }
    });

    it('trusts one client name, for all but external tools', async () => {
      const { window, agent, nextQuestion } = await serve([write, external], {
        approvalMode: 'ask',
      });
      const first = agent.text('call_tool', { name: 'write' });
      const question = await nextQuestion();
      assert.equal(question.request.toolName, 'write');
      question.answer('trust');
      assert.deepEqual([await first, await agent.text('write')], ['ran', 'ran']);

      for (const refusal of [
        () => agent.error('external'),
        async () => (await window.connect({ name: 'other' })).error('write'),
      ]) {
        const refused = refusal();
        (await nextQuestion()).answer('deny');
        assert.match(await refused, /denied/);
      }
    });

    it('runs nothing if the person paused or went read-only while the question was open', async () => {
      const { window, agent, nextQuestion } = await serve([write], { approvalMode: 'ask' });
      for (const [change, words] of [
        [() => window.runtime.pause.set(true), /paused/],
        [() => window.settings.set({ approvalMode: 'read-only' }), /read-only/],
      ]) {
        await window.runtime.pause.set(false);
        const refused = agent.error('write');
        const question = await nextQuestion();
        await change();
        question.answer('allow');
        assert.match(await refused, words);
      }
    });

    it('asks about a protected file in auto mode, however the path is spelt', async () => {
      const { window, agent, nextQuestion } = await serve([
        tool('early', ran, {
          effect: 'write',
          prepare: ({ file }, context) => ({ writes: [context.resolvePath(file)] }),
        }),
        tool(
          'late',
          async ({ file }, call) => (await call.confirmWrites([call.resolvePath(file)]), 'ran'),
          { effect: 'write' },
        ),
      ]);
      window.registration.protect(['.mcp.json', '.vscode-mcp/**']);
      fs.writeFileSync(path.join(window.folder, 'real.json'), '');
      fs.symlinkSync('real.json', path.join(window.folder, '.mcp.json'));
      for (const name of ['early', 'late']) {
        assert.equal(await agent.text(name, { file: 'other.json' }), 'ran');
        for (const file of ['a/../.mcp.json', '.MCP.json', 'real.json', '.vscode-mcp/new/x']) {
          const refused = agent.error(name, { file });
          const { request, answer } = await nextQuestion();
          assert.deepEqual(request.choices, ['allow', 'deny']);
          answer('deny');
          assert.match(await refused, /denied/);
        }
      }
    });
  });
});
