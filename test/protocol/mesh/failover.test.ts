import assert from 'node:assert/strict';
import { posixOnly } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { freePort, until } from '../../rig/support';
import { electionTests } from './election';

describe('election and failover, with real processes', () => {
  const site = siteForEachTest();
  const listed = async (agent) => (await agent.text('terminal_list_sessions')).split('\n');

  electionTests(site, { crowd: 4, failovers: 2 });
  slow(() => electionTests(site, { crowd: 12, failovers: 10 }));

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

  slow(() => {
    posixOnly(() => {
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
        assert.equal(
          await Promise.race([stuck, agent.text('where', { session_id: hub.id })]),
          hub.id,
        );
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
    });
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
