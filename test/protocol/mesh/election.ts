import assert from 'node:assert/strict';
import { until } from '../../rig/support';

/** Each window is a process, so CI runs these small and test:full at size. */
export function electionTests(site, { crowd, failovers }) {
  it(`elects exactly one hub among ${crowd} windows that start at once`, async function () {
    this.timeout(180_000);
    const windows = Array.from({ length: crowd }, () => site().spawn({ held: true }));
    await until('all to load', () => windows.every(({ role }) => role === 'held'), 150_000);
    for (const window of windows) window.release();
    await Promise.all(windows.map((window) => window.joined()));

    assert.equal(windows.filter(({ role }) => role === 'hub').length, 1);
    assert.equal(new Set(windows.map(({ id }) => id)).size, crowd);
    const agent = await site().hubAgent();
    await until(
      'all to register',
      async () => (await agent.text('terminal_list_sessions')).split('\n').length === crowd,
    );
    for (const { id, folder } of windows)
      assert.equal(await agent.text('where', { session_id: folder }), id);
  });

  it(`survives ${failovers} failovers under load, with no call run twice or in another window`, async function () {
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
      for (let round = 0; round < failovers; round++) {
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
    assert.ok(answers.size > failovers);
  });
}
