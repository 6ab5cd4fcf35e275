import assert from 'node:assert/strict';
import { Marker } from '../../fixtures/external-mcp/servers';
import { prerequisite, until } from '../../rig/support';

export function faultTests(desk) {
  describe('among servers that fail', () => {
    const marker = new Marker();
    const LINK = '[x](command:workbench.action.quit)';
    const logged = (text) => until(text, async () => (await desk.window.log()).includes(text));

    before(async () => {
      const { port, token } = desk.window.record;
      const headers = { Authorization: `Bearer ${token}` };
      await desk.useServers({
        crashes: marker.entry('crash-at-start'),
        deaf: marker.entry('never-answer', 'stubborn-child'),
        flood: marker.entry('flood-stderr'),
        good: marker.entry('malformed-tool', 'stubborn-child'),
        loop: { url: `http://127.0.0.1:${port}/mcp`, headers },
        missing: { command: LINK },
      });
      await desk.listed('mcp__good__echo');
    });

    const useTheOthers = prerequisite(async () => {
      for (const name of ['mcp__good__echo', 'mcp__flood__echo']) {
        await desk.listed(name);
        assert.equal(await desk.agent.text(name), '{}');
      }
      assert.match(await desk.agent.error('mcp__flood__crash'), /exited with code 7/);
      assert.equal(await desk.agent.text('mcp__flood__echo'), '{}');
    });

    it('the others work', useTheOthers);

    it('an entry for this very window is skipped', async () => {
      await logged('[mcp:loop] Skipped');
      assert.doesNotMatch(await desk.agent.text('find_tools'), /mcp__loop/);
    });

    it('a failure is shown once, with no live link, and stderr is in the log', async () => {
      await useTheOthers();
      await logged('[mcp:crashes] stderr: no database');
      await logged('[mcp:crashes] It exited with code 3. Trying again in 1 s.');
      await desk.window.command('notifications.showList');
      // The list draws only what fits, and this one's last lines would push the others out.
      const flood = desk.window.notification('"flood" failed');
      await flood.hover();
      await flood.getByRole('button', { name: /^Clear Notification/ }).click();
      const missing = desk.window.notification('"missing" failed');
      await missing.waitFor();
      assert.equal(await missing.locator('.notification-list-item-message a').count(), 0);
      const crashes = desk.window.notification('"crashes" failed');
      await crashes.first().waitFor();
      assert.equal(await crashes.count(), 1);
      await desk.window.command('notifications.clearAll');
    });

    it('showServers gives source, state, failure and tools, and restarts one', async () => {
      const pid = await desk.agent.text('mcp__good__pid');
      await desk.window.command('vscode-mcp.showServers');
      assert.match(await desk.row('missing').innerText(), /failed · user settings[^]*PATH/);
      assert.match(await desk.row('good').innerText(), /running · 10 tools[^]*echo, pid/);
      await desk.row('good').click();
      await desk.row('The echo tool.').waitFor();
      await desk.row(/Restart$/).click();
      await until('a new process', async () => {
        const { text, isError } = await desk.agent.call('mcp__good__pid');
        return !isError && text !== pid;
      });
    });

    it('no process outlives the window', async () => {
      await desk.window.close();
      await marker.allEnded();
    });
  });
}
