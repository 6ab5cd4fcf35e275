import assert from 'node:assert/strict';
import { deferred } from '@vscode-mcp/base';
import { byWindow } from '../../../core/src/cli/hook/by-window';
import { StateFolder } from '../../../core/src/state/state-folder';
import { aborted, tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';

describe('a window whose page is gone', function () {
  this.timeout(60_000);
  const site = siteForEachTest();

  async function open(folder = scratch(), settings = {}) {
    const ran = [];
    const limit = deferred();
    const giveUp = async () => {
      ran.push('impatient');
      await limit.promise;
      throw new Error('No answer. Try again.');
    };
    const stuck = (name, overrides) =>
      tool(name, (_input, { signal }) => (ran.push(name), aborted(signal)), overrides);
    const tools = [
      tool('where', () => window.id),
      tool('alone', () => window.id, { headless: true }),
      tool('impatient', giveUp),
      tool('impatient_alone', giveUp, { headless: true }),
      stuck('read', {}),
      stuck('write', { effect: 'write' }),
      stuck('asks', { headless: true, prepare: () => ({ mustAsk: 'It always does.' }) }),
    ];
    const window = await site().window({ folders: [folder], tools, settings });
    const lose = () => {
      const page = deferred();
      window.page = page.promise;
      return page.resolve;
    };
    return Object.assign(window, { ran, lose, endLimit: limit.resolve });
  }

  it('ends its calls, refuses new ones that need the page, and serves again when that is back', async () => {
    const window = await open();
    const agent = await window.connect();
    const restore = window.lose();
    const [read, write, asks] = await Promise.all(
      ['read', 'write', 'asks'].map((name) => agent.error(name)),
    );
    assert.match(read, /not responding.*Nothing ran/);
    assert.match(write, /not responding.*may have run/);
    assert.match(asks, /not responding.*Nothing ran/);

    assert.match(await agent.error('write'), /not responding.*Nothing ran/);
    assert.deepEqual(window.ran, ['read', 'write']);
    assert.equal(await agent.text('alone'), window.id);
    assert.match(await agent.text('terminal_list_sessions'), /\(not responding\)/);

    restore();
    assert.equal(await agent.text('where'), window.id);
    assert.doesNotMatch(await agent.text('terminal_list_sessions'), /not responding/);
  });

  slow(() => {
    for (const role of ['hub', 'satellite']) {
      it(`as the ${role}, yields to a window that opens its folder, but for its own id`, async () => {
        const other = role === 'satellite' ? await open() : undefined;
        const lost = await open();
        const neighbour = other ?? (await open());
        const restore = lost.lose();
        const fresh = await open(lost.folder);
        const hub = await site().hubAgent();
        await until('the marks', async () => {
          const lists = [hub.text('terminal_list_sessions'), site().cli(['windows'])];
          const [listed, { stdout }] = await Promise.all(lists);
          return [listed, stdout].every((text) => text.includes('(not responding)'));
        });

        const env = { VSMCP_SESSION_ID: lost.id };
        const agents = [
          await site().hubAgent({ directory: lost.folder }),
          await site().bridge({ cwd: lost.folder }),
          await site().bridge({ cwd: lost.folder, env }),
          await site().bridge({ cwd: '/', env }),
        ];
        for (const agent of agents) assert.equal(await agent.text('where'), fresh.id);
        assert.equal(await hub.text('where', { session_id: lost.folder }), fresh.id);
        assert.equal(await hub.text('where', { session_id: neighbour.folder }), neighbour.id);
        assert.match(await hub.error('where', { session_id: lost.id }), /not responding/);
        const [{ window: hooked }] = byWindow(new StateFolder(site().home), [lost.folder]);
        assert.equal(hooked.sessionId, fresh.id);
        assert.match((await site().cli(['doctor'])).stdout, RegExp(`${lost.id}.*not responding`));

        restore();
        await until('both to count again', async () =>
          /ambiguous/.test((await hub.call('where', { session_id: lost.folder })).text),
        );
      });
    }

    it('gives no call to a window with another folder, even one around its own', async () => {
      const outer = await open(scratch({ 'inner/file': '' }));
      const lost = await open(`${outer.folder}/inner`);
      lost.lose();
      const agent = await site().bridge({ cwd: lost.folder });
      assert.match(await agent.error('read'), /not responding/);
      assert.match(await agent.error('where'), /not responding/);
    });

    it("is named as the cause when a tool's own time limit ends its call first", async () => {
      const window = await open(scratch(), { satelliteTimeoutMs: 120_000 });
      const agent = await window.connect();
      const calls = Promise.all(['impatient', 'impatient_alone'].map((name) => agent.error(name)));
      await until('the calls', () => window.ran.length === 2);
      const restore = window.lose();
      assert.match(await agent.error('read'), /not responding/);
      window.endLimit();
      const [needsPage, headless] = await calls;
      assert.match(needsPage, /not responding.*Nothing ran/);
      assert.equal(headless, 'No answer. Try again.');

      restore();
      assert.equal(await agent.error('impatient'), 'No answer. Try again.');
    });

    it('lets a call that was under way wait out a dropped connection, but not for good', async () => {
      const window = await open(scratch(), { satelliteTimeoutMs: 14_000 });
      const agent = await window.connect();
      let text;
      const call = agent.error('write').then((error) => (text = error));
      await until('the call', () => window.ran.length > 0);
      window.lose();
      assert.match(await agent.error('read'), /not responding/);
      assert.equal(text, undefined);
      assert.match(await call, /not responding.*may have run/);
    });
  });
});
