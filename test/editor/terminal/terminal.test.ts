import assert from 'node:assert/strict';
import fs from 'node:fs';
import { slow } from '../../rig/slow';
import { isAlive, until } from '../../rig/support';
import { describeAgents } from './agents';
import { describeShell } from './cases';
import { describeHistory } from './history';
import { describePerson } from './person';
import { describeSettings } from './settings';
import { changedHistories, Tab } from './shells';
import { useEditor } from './start';

describe('terminals', () => {
  const context = useEditor();

  describeShell('bash', 'shell', () => context);
  describeShell('dash', 'pty', () => context);
  slow(() => {
    describeAgents(context);
    describeSettings(context);
    describePerson(context);
    describeHistory(context);
  });

  describe('when the window is killed', () => {
    it('leaves no shell, job or file', async () => {
      const pids = [];
      for (const engine of ['shell', 'pty']) {
        const tab = await Tab.open(context.agent, { engine });
        const result = await tab.run('nohup sleep 300 >/dev/null 2>&1 & echo "pids $$ $!"');
        pids.push(.../pids (\d+) (\d+)/.exec(result).slice(1).map(Number));
      }
      const ours = () => fs.readdirSync(context.editor.tmp).filter((name) => /terminal/.test(name));
      assert.ok(pids.every(isAlive) && ours().length > 0);
      await context.window.kill();
      await until('all to be gone', () => !pids.some(isAlive) && ours().length === 0);
    });

    it("has left the person's history as it was", () => {
      assert.deepEqual(changedHistories(context.home), []);
    });
  });
});
