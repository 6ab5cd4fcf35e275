import assert from 'node:assert/strict';
import { siteForEachTest } from '../../rig/site';
import { freePort, until } from '../../rig/support';

describe('election and failover, with real processes', () => {
  const site = siteForEachTest();
  const listed = async (agent) => (await agent.text('terminal_list_sessions')).split('\n');

  it('elects exactly one hub among 50 windows that start at once', async function () {
    this.timeout(180_000);
    const windows = Array.from({ length: 50 }, () => site().spawn({ held: true }));
    await until('all to load', () => windows.every(({ role }) => role === 'held'), 150_000);
    for (const window of windows) window.release();
    await Promise.all(windows.map((window) => window.joined()));

    assert.equal(windows.filter(({ role }) => role === 'hub').length, 1);
    assert.equal(new Set(windows.map(({ id }) => id)).size, 50);
    const agent = await site().hubAgent();
    await until('all to register', async () => (await listed(agent)).length === 50);
    for (const { id, folder } of windows)
      assert.equal(await agent.text('where', { session_id: folder }), id);
  });

  it('survives 100 failovers under load, with no call run twice or in another window', async function () {
    this.timeout(400_000);
    const keeper = site().spawn({ settings: { mode: 'client-only' } });
    const spares = [site().spawn({ held: true }), site().spawn({ held: true })];
    const live = [
      await site().spawn().joined(),
      await site().spawn().joined(),
      await keeper.joined(),
    ];
    const agent = await site().hubAgent();

    const sent = new Map();
    const answers = new Map();
    let isRunning = true;
    const callers = [0, 1].map(async (caller) => {
      for (let n = 0; isRunning; n++) {
        const tag = `${caller}-${n}`;
        const { id } = live[n % live.length];
        sent.set(tag, id);
        // While no hub listens, the call fails at the socket.
        const result = await agent
          .call('where', { session_id: id, tag }, { timeout: 20_000 })
          .catch((error) => {
            assert.match(error.message, /fetch failed|terminated/);
          });
        if (result && !result.isError) answers.set(tag, result.text);
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    });
    try {
      for (let round = 0; round < 100; round++) {
        const hub = await until('a hub', () => live.find(({ role }) => role === 'hub'));
        live.splice(live.indexOf(hub), 1);
        await hub.end(round % 2 ? 'SIGKILL' : 'SIGTERM');
        await until('the next hub', () => live.some(({ role }) => role === 'hub'));
        assert.equal(await agent.text('where', { session_id: keeper.id }), keeper.id);

        const spare = spares.shift();
        spares.push(site().spawn({ held: true }));
        await until('a spare', () => spare.role === 'held');
        spare.release();
        live.push(await spare.joined());
      }
    } finally {
      isRunning = false;
    }
    await Promise.all(callers);

    const runs = site()
      .journal()
      .map((line) => line.split(' '));
    assert.equal(new Set(runs.map(([tag]) => tag)).size, runs.length);
    assert.deepEqual(
      runs.filter(([tag, id]) => sent.get(tag) !== id),
      [],
    );
    assert.deepEqual(
      [...answers].filter(([tag, id]) => sent.get(tag) !== id),
      [],
    );
    assert.ok(answers.size > 100);
  });

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    it(`ends a call through a hub that gets ${signal}, and leaves a bridge's own call alone`, async () => {
      const hub = await site().spawn().joined();
      const other = await site().spawn().joined();
      const [agent, bridge] = [await site().hubAgent(), await site().bridge({ cwd: other.folder })];
      let started = 0;
      const cancel = new AbortController();
      const options = { onprogress: () => started++ };
      const throughHub = agent.error('hang', { session_id: other.id, tag: 'hub' }, options);
      const direct = bridge.call('hang', { tag: 'bridge' }, { ...options, signal: cancel.signal });
      await until('both calls', () => started === 2);

      await hub.end(signal);
      assert.match(await throughHub, /may have run/);
      await until('the next hub', () => other.role === 'hub');
      assert.equal(await agent.text('where', { session_id: other.id }), other.id);
      cancel.abort();
      await assert.rejects(direct);
      await until('the cancel', () => site().journal().length === 4);
      assert.deepEqual(
        site().journal().sort(),
        ['bridge cancelled', `bridge ${other.id}`, 'hub disconnected', `hub ${other.id}`].sort(),
      );
    });
  }

  it('says that a call may have run when its own window is killed', async () => {
    await site().spawn().joined();
    const other = await site().spawn().joined();
    const agent = await site().hubAgent();
    assert.match(
      await agent.error('hang', { session_id: other.id }, { onprogress: () => other.end() }),
      /may have run/,
    );
  });

  it('gives up on a frozen window after satelliteTimeoutMs, and serves the others meanwhile', async () => {
    const hub = await site()
      .spawn({ settings: { satelliteTimeoutMs: 4000 } })
      .joined();
    const frozen = await site().spawn().joined();
    const agent = await site().hubAgent();
    assert.equal(await agent.text('where', { session_id: frozen.id }), frozen.id);
    const patient = agent
      .call('hang', { session_id: hub.id, tag: 'patient' })
      .catch(() => 'closed');

    frozen.child.kill('SIGSTOP');
    const stuck = agent.error('where', { session_id: frozen.id });
    assert.equal(await Promise.race([stuck, agent.text('where', { session_id: hub.id })]), hub.id);
    assert.match(await stuck, /silent for 4000 ms[^]*may have run/);
    await until('the mark', async () => (await listed(agent))[1].includes('not responding'));
    assert.match(
      await agent.error('where', { session_id: frozen.id }),
      /not responding. Nothing ran/,
    );
    assert.match(await agent.error('where'), /ambiguous/);
    assert.equal(await Promise.race([patient, 'still open']), 'still open');

    frozen.child.kill('SIGCONT');
    await until(
      'it to wake',
      async () => !(await agent.call('where', { session_id: frozen.id })).isError,
    );
  });

  it('never binds in client-only mode, and follows a change of mode or port', async () => {
    const window = await site().window({ settings: { mode: 'client-only' } });
    const { mesh } = window.runtime;
    await until('it to wait', () => /Waiting for a hub/.test(mesh.status.reason));
    window.settings.set({ mode: 'auto' });
    await until('it to bind', () => mesh.status.role === 'hub');

    const port = await freePort();
    window.settings.set({ port });
    await until('the new port', () =>
      site()
        .hubAgent({ port })
        .catch(() => false),
    );
    await assert.rejects(site().hubAgent());
    assert.deepEqual(window.warnings, []);
  });
});
