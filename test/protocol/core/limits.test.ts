import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { dial } from '../../../core/src/mesh/link/dial';
import { MAX_LINKS } from '../../../core/src/mesh/link/link-listener';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';

describe("a window's limits", () => {
  const site = siteForEachTest();

  slow(() => {
    it('takes 1,000 links, refuses one more, and takes it once another has closed', async () => {
      const { port, token } = (await site().window()).record;
      const link = () => dial({ port, token, role: 'client' }, (channel) => channel);
      const channels = [];
      site().defer(() => channels.forEach((channel) => channel.close('done')));
      while (channels.length < MAX_LINKS) channels.push(await link());
      await assert.rejects(link(), /503/);
      const [first] = channels;
      first.close('done');
      await once(first.socket, 'close');
      channels.push(await link());
    });
  });

  it('remembers 1,000 idle clients, and past that ends the one that was quiet longest', async () => {
    const window = await site().window();
    const ended = [];
    window.registration.onDidEndClient(({ id }) => ended.push(id));
    const visit = (id) => window.runtime.clients.hold({ id, name: id }).dispose();
    for (let n = 0; n < 1000; n++) visit(`client ${n}`);
    visit('client 0');
    assert.ok(window.runtime.clients.get('client 1'));
    visit('one more');
    await until('an end', () => ended.length);
    assert.deepEqual(ended, ['client 1']);
  });

  it("keeps a closed window's id for 90 days", async () => {
    for (const [days, isKept] of [
      [89, true],
      [91, false],
    ] as const) {
      const folders = [scratch()];
      const first = await site().window({ folders });
      first.dispose();
      const slots = path.join(site().home, 'slots');
      const slot = fs.readdirSync(slots).find((name) => name.includes(first.id));
      const then = new Date(Date.now() - days * 24 * 3600_000);
      fs.utimesSync(path.join(slots, slot), then, then);
      assert.equal((await site().window({ folders })).id === first.id, isKept);
    }
  });

  it("takes a provider's id of 64 characters, and a log line of 4,000", async () => {
    const window = await site().window();
    assert.throws(() => window.provide([], { id: 'x'.repeat(65) }), /1 to 64/);
    const registration = window.provide([], { id: 'x'.repeat(64) });
    for (const length of [4000, 4001]) registration.log('y'.repeat(length), 'info', 'p');
    const whole = `[p] ${'y'.repeat(4000)}`;
    assert.deepEqual(window.lines.slice(-2), [whole, `${whole}…`]);
  });

  it('finds 10 tools, and counts the rest', async () => {
    const tools = (count) => Array.from({ length: count }, (_, n) => tool(`zebra_${n}`, () => ''));
    const find = async (count) => {
      const agent = await (await site().window({ tools: tools(count) })).connect();
      return agent.text('find_tools', { query: 'zebra' });
    };
    assert.doesNotMatch(await find(10), /not shown/);
    assert.match(await find(11), /zebra_9: [^]*\[1 weaker matches not shown/);
  });
});
