import assert from 'node:assert/strict';
import { Person } from '../../rig/person';
import { slow } from '../../rig/slow';
import { until, writeFiles } from '../../rig/support';

/** The editor moves to another paused program 800 ms after its own has begun to run. */
export const PAST_THE_EDITORS_MOVE = { timeout_ms: 1200 };

export async function personInFile(bench) {
  writeFiles(bench.folder, { 'notes.txt': 'a note\n'.repeat(100) });
  const person = new Person(bench.window);
  await person.sitInFile('notes.txt', { line: 80 });
  return person;
}

export const leaveFile = (bench) =>
  bench.window.command('workbench.action.revertAndCloseActiveEditor');

export function sharing(bench) {
  const { text, error, breakAt, control } = bench;

  it('says what to do when there is no session', async () => {
    assert.match(await error('control', { action: 'evaluate', expression: '1' }), /debug_start/);
    assert.match(await error('state'), /No debug session is running/);
  });

  slow(() => {
    it("leaves the keys in a terminal during the window's first start, and a failed one", async () => {
      const person = new Person(bench.window);
      await person.sitInTerminal();
      await breakAt('sum.js', 4);
      await person.typeThrough(async () => {
        assert.match(await text('start', { file: 'sum.js' }), /^Stopped \(breakpoint\)/);
        await bench.statusItem('test-agent: sum.js:4').waitFor();
        await text('stop');
        const config = { type: 'debugpy', program: 'sum.py', console: 'nowhere' };
        assert.match(await error('start', { config }), /could not start.*console/);
      });
      await bench.window.run((vscode) => vscode.window.terminals.forEach((each) => each.dispose()));
    });

    it('gives each agent its own session, and the person their keys', async () => {
      const other = await bench.window.connect({ name: 'second-agent' });
      const third = await bench.window.connect({ name: 'third-agent' });
      await breakAt('loop.js', 4);
      await other.text('debug_breakpoints', { action: 'add', file: 'sum.py', line: 7 });
      const person = await personInFile(bench);
      let theirs;
      await person.typeThrough(async () => {
        await text('start', { file: 'loop.js' });
        assert.match(await third.text('debug_state'), /^Stopped \(breakpoint\) at loop\.js:4/);
        const stop = await other.text('debug_start', { file: 'sum.py' });
        assert.match(stop, /"loop\.js" \(paused, started by test-agent\)/);
        theirs = /debug_session (\w+)/.exec(stop)[1];
        assert.match(await control('next'), /^Stopped \(step\) at loop\.js:5/);
        await bench.statusItem('test-agent: loop.js:5').waitFor();
        await bench.statusItem('second-agent: sum.py:7').waitFor();
        await bench.window.screenshot('debug-two-agents');
      });

      assert.match(
        await text('breakpoints', { action: 'clear' }),
        /^Removed 1 .* Kept 1 that another agent/,
      );
      await person.typeThrough(async () => {
        assert.match(await control('continue', PAST_THE_EDITORS_MOVE), /STILL RUNNING/);
        assert.match(
          await third.error('debug_stop'),
          /name one of these.*test-agent.*second-agent/,
        );
        assert.match(await text('stop'), /"loop\.js" terminated/);
        assert.match(await text('stop'), /^That session had already ended/);
        assert.match(
          await error('control', { action: 'next' }),
          /"loop\.js", which has terminated/,
        );
        assert.match(await control('next', { debug_session: theirs }), /at sum\.py:6/);
      });
      await leaveFile(bench);
    });

    it("shows an agent's assignment among the variables, and no frame that is past", async () => {
      const variable = (hasText) =>
        bench.window.page.locator('.debug-variables .monaco-list-row', { hasText });
      for (const [file, line] of [
        ['sum.js', 6],
        ['sum.py', 8],
      ]) {
        await breakAt(file, line);
        await text('start', { file });
        await control('evaluate', { expression: 'total = 30' });
        await bench.lookAt(file, line);
        await variable(/total\s*=\s*30/).waitFor();
        await control('evaluate', { expression: 'total = 40' });
        await variable(/total\s*=\s*40/).waitFor();
        await bench.window.screenshot('debug-stopped');

        const person = await personInFile(bench);
        await person.typeThrough(() => control('next'));
        await variable('total').waitFor({ state: 'hidden' });
        await leaveFile(bench);
        await text('stop');
      }
    });

    it('follows the steps of a person who takes over', async () => {
      await breakAt('sum.js', 2);
      await text('start', { file: 'sum.js' });
      await bench.lookAt('sum.js', 2);
      await bench.window.command('workbench.action.debug.stepOver');
      await until('the editor to show the step', async () => (await bench.shownLine()) === 3);
      await bench.statusItem('test-agent').waitFor({ state: 'hidden' });
    });

    it("shows the agents' exception filter, which a click turns off", async () => {
      await text('breakpoints', { action: 'add', exceptions: 'all' });
      await bench.statusItem('all exceptions').click();
      await bench.statusItem('all exceptions').waitFor({ state: 'hidden' });
      assert.equal(await text('breakpoints', { action: 'list' }), 'No breakpoints.');
    });
  });
}
