import assert from 'node:assert/strict';
import { describeShell } from '../../editor/terminal/cases';
import { describeHistory } from '../../editor/terminal/history';
import { changedHistories, ok, Tab } from '../../editor/terminal/shells';
import { useEditor } from '../../editor/terminal/start';

describe('terminals, in the other shells', () => {
  const context = useEditor();

  for (const shell of ['zsh', 'fish']) describeShell(shell, 'shell', () => context);
  for (const shell of ['bash', 'busybox', 'zsh', 'fish'])
    describeShell(shell, 'pty', () => context);

  for (const shell of ['zsh', 'fish']) describeHistory(context, shell);

  describe('at length', () => {
    for (const engine of ['shell', 'pty']) {
      it(`runs 500 commands in a row on the ${engine} engine`, async function () {
        this.timeout(400_000);
        const tab = await Tab.open(context.agent, { shell: 'bash', engine });
        for (let index = 0; index < 500; index++) {
          const code = index % 7;
          const result = await tab.run(`echo "number ${index}"; (exit ${code})`);
          assert.equal(result, `number ${index}\n[exit code: ${code}]`);
        }
        await tab.close();
      });
    }

    it('gives overlapping unnamed runs a terminal each', async () => {
      const runs = Array.from({ length: 8 }, (_, index) =>
        context.agent.text('terminal_run', { command: `sleep 2; echo ${index}` }),
      );
      assert.deepEqual(
        await Promise.all(runs),
        runs.map((_, index) => ok(`${index}\n`)),
      );
    });

    it("has left the person's history as it was", () => {
      assert.deepEqual(changedHistories(context.home), []);
    });
  });
});
