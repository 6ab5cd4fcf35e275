import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Person } from '../../rig/person';
import { slow } from '../../rig/slow';
import { isAlive, until, writeFiles } from '../../rig/support';
import { leaveFile, personInFile } from '../debug/sharing';
import { WITH_A_PAUSE } from './desk';
import { shell, TASKS, tasksFile } from './project';

export function tasks(bench) {
  const run = (name, more = {}) => bench.agent.text('run_task', { name, ...more });

  it('runs dependencies in order, and leaves the keys in a terminal', async () => {
    const person = new Person(bench.window);
    await person.sitInTerminal();
    await person.typeThrough(async () => {
      assert.equal(await run('greet'), 'hello\n100%\n[exit code: 0]');
      assert.equal(
        await run('both'),
        '--- first ---\none\n[exit code: 0]\n--- second ---\ntwo\n[exit code: 0]\n--- both ---\n1\n2\n[exit code: 0]',
      );
      assert.match(
        await run('deploy'),
        /cannot build\n\[exit code: 2\]\n"deploy" did not run, because "broken" failed\.$/,
      );
    }, WITH_A_PAUSE);
    assert.equal(fs.existsSync(`${bench.folder}/deployed`), false);
  });

  it("gives its own matchers' problems, and saves nothing of the person's", async () => {
    const person = await personInFile(bench);
    assert.match(
      await person.typeThrough(() => run('types'), WITH_A_PAUSE),
      /code: 0\]\nProblems:\n {2}gone\.ts:2:5 error: Cannot find name\.\n.*unsaved changes in notes\.txt\]$/,
    );
    const setting = (vscode) => vscode.workspace.getConfiguration().inspect('task.saveBeforeRun');
    assert.equal((await bench.window.run(setting)).globalValue, undefined);
    await leaveFile(bench);
    assert.match(
      await run('lint'),
      /^--- greet ---\nhello[^]*code: 1\]\nProblems:\n {2}sum\.js:3:8 warning: starts at one$/,
    );
  });

  it('returns once a background task is ready, runs it once, and stops it', async () => {
    const ready = await run('watch');
    assert.match(ready, /Watching for file changes\.\n\[ready, and running in the background\]$/);
    assert.equal(await run('watch'), ready);
    assert.equal(await run('watch', { stop: true }), '"watch" was ended.');
    await until('its end', () => !isAlive(Number(/pid (\d+)/.exec(ready)[1])));
  });

  slow(() =>
    describe('in a window that is slow to pass on the last output', () => {
      /** Runs a task whose last words come while the timers of the page's terminals are late. */
      async function runLate(lateMs) {
        const { folder, window } = bench;
        const result = run('last words');
        await until('its start', () => fs.existsSync(`${folder}/started`));
        await window.page.evaluate(`{
          const prompt = (globalThis.promptTimeout = setTimeout);
          globalThis.setTimeout = (run, ms = 0, ...rest) =>
            prompt(run, /xterm\\.js/.test(new Error().stack) ? ms + ${lateMs} : ms, ...rest);
        }`);
        fs.rmSync(`${folder}/started`);
        return result.finally(() => window.page.evaluate('void (setTimeout = promptTimeout)'));
      }

      it('waits for it', async () => {
        assert.equal(await runLate(3000), 'first\nlast\n[exit code: 0]');
      });

      it('says that it is missing, if the terminal closes first', async () => {
        // Another terminal that closes would resize this one, which makes it pass on what it holds.
        await until('the other terminals to close', () =>
          bench.window.run(({ window }) => {
            for (const terminal of window.terminals) terminal.dispose();
            return window.terminals.length === 0;
          }),
        );
        await bench.window.run((vscode) => {
          const listener = vscode.tasks.onDidEndTask(({ execution }) => {
            if (execution.task.name !== 'last words') return;
            listener.dispose();
            for (const terminal of vscode.window.terminals) terminal.dispose();
          });
        });
        assert.match(await runLate(60_000), /^first\n\[incomplete: .*missing\]\n\[exit code: 0\]$/);
      });
    }),
  );

  it('lists the tasks, also one that has just been written', async () => {
    writeFiles(bench.folder, tasksFile([...TASKS, shell('new', 'echo fresh')]));
    assert.match(await run(undefined), /^"new": echo fresh$/m);
    assert.match(await bench.agent.error('run_task', { name: 'nope' }), /Tasks: .*"npm: hello"/);
  });
}
