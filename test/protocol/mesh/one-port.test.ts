import assert from 'node:assert/strict';
import { standInPort } from '../../../core/src/mesh/stand-in';
import { StateFolder } from '../../../core/src/state/state-folder';
import { tool } from '../../rig/bare-window';
import { homeAt } from '../../rig/platform';
import { Site, siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch, until, writeFiles } from '../../rig/support';

describe('two state folders on one port, as WSL beside Windows', () => {
  const first = siteForEachTest();
  const roleOf = (window) => window.runtime.mesh.status.role;
  async function open(site, name, role) {
    const settings = { port: first().port };
    const window = await site.window({ tools: [tool('where', () => name)], settings });
    await until(`${name} to be a ${role}`, () => roleOf(window) === role);
    return window;
  }
  async function both() {
    const second = await Site.create();
    first().defer(() => second.dispose());
    const holder = await open(first(), 'holder', 'hub');
    const late = await open(second, 'late', 'hub');
    return { second, holder, late, port: standInPort(new StateFolder(second.home), first().port) };
  }

  it('serve each its own agents, through reloads of either, with one warning', async () => {
    const { second, holder, late, port } = await both();
    const agent = await second.hubAgent({ port });
    assert.equal(await agent.text('where'), 'late');
    assert.equal(await (await second.bridge()).text('where'), 'late');
    assert.equal(await (await first().hubAgent()).text('where'), 'holder');
    await assert.rejects(second.hubAgent({ port: first().port }));
    assert.match(
      late.warnings.join(),
      new RegExp(`^Another hub has port ${first().port}.*${port}`),
    );

    holder.dispose();
    const next = await open(second, 'next', 'satellite');
    const reloaded = await open(first(), 'reloaded', 'hub');
    assert.equal(
      await (await first().hubAgent()).text('where', { session_id: reloaded.id }),
      'reloaded',
    );
    late.dispose();
    await until('the next hub', () => roleOf(next) === 'hub');
    assert.equal(await agent.text('where', { session_id: next.id }), 'next');
    assert.deepEqual(
      [holder, next, reloaded].flatMap(({ warnings }) => warnings),
      [],
    );
  });

  it('become one once they are paired', async () => {
    const { second, late } = await both();
    writeFiles(second.home, { 'link-token': first().token('link-token') });
    await until('it to join', () => roleOf(late) === 'satellite');
    const agent = await first().hubAgent();
    await until(
      'it',
      async () => (await agent.call('where', { session_id: late.id })).text === 'late',
    );
  });

  slow(() => {
    it('give the port to the second once the first has gone for good, and keep its URL', async () => {
      const { second, holder, port } = await both();
      const doctor = async () =>
        (await second.cli(['doctor'], { env: { ...homeAt(scratch()), PATH: '/nowhere' } })).stdout;
      assert.match(await doctor(), new RegExp(`^note +The hub is on port ${port}`, 'm'));
      const earlier = await second.hubAgent({ port });
      holder.dispose();
      const later = await until('the port', () =>
        second.hubAgent({ port: first().port }).catch(() => false),
      );
      assert.deepEqual([await earlier.text('where'), await later.text('where')], ['late', 'late']);
      assert.match(await doctor(), new RegExp(`^ok +The hub answers on port ${first().port}`, 'm'));
    });
  });
});
