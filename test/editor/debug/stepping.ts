import assert from 'node:assert/strict';
import { slow } from '../../rig/slow';
import { isAlive, until } from '../../rig/support';
import { idOn } from './workbench';

export function stepping(bench) {
  const { text, error, breakAt, control } = bench;

  slow(() => {
    it('sees a session that the person started, and their steps', async () => {
      await bench.window.run(async (vscode) => {
        const [folder] = vscode.workspace.workspaceFolders;
        const uri = vscode.Uri.joinPath(folder.uri, 'sum.js');
        const location = new vscode.Location(uri, new vscode.Position(1, 0));
        vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(location)]);
        await vscode.debug.startDebugging(folder, 'Sum');
      });
      assert.match(await control('wait'), /^Stopped \(breakpoint\) at sum\.js:2 /);
      await until('the editor to show the stop', async () => (await bench.shownLine()) === 2);
      await bench.window.command('workbench.action.debug.stepOver');
      await until('the editor to show the step', async () => (await bench.shownLine()) === 3);
      assert.match(await text('state'), /^Stopped \(step\) at sum\.js:3 [^]* total = 0$/m);

      assert.match(await control('restart'), /^Stopped \(breakpoint\) at sum\.js:2 /);
      const stopped = await text('stop', { clear_breakpoints: true });
      assert.match(
        stopped,
        /terminated on request[^]*Removed 0 breakpoints\. Kept 1 of the user's/,
      );
    });
  });

  it('finds an off-by-one with a conditional breakpoint, an evaluation and two steps', async () => {
    await breakAt('sum.js', 4, { condition: 'i >= items.length' });
    const stop = await text('start', { file: 'sum.js' });
    assert.match(stop, /^Stopped \(breakpoint\) at sum\.js:4 .*\n4 \| total \+= items\[i\];\n/);
    assert.match(stop, /Locals:\n {2}i = 3\n {2}items = \(3\) \[1, 2, 3\] .*\n {2}total = 6\n/);
    assert.match(stop, /--- stdout ---\nstarting$/m);
    assert.match(stop, /--- stderr ---\na warning$/m);

    assert.equal(await control('evaluate', { expression: 'items[i]' }), 'undefined');
    const spoiled = await control('next');
    assert.match(spoiled, /^Stopped \(step\) at sum\.js:3 [^]*total = NaN$/);
    assert.match(await control('next'), /i = 4\n/);

    assert.match(
      await control('continue'),
      /terminated\.\nNew output:\n--- stdout ---\nsum is NaN\n\[exit code: 0\]$/,
    );
    assert.match(await text('console_output'), /starting[^]*sum is NaN/);
    assert.match(
      await text('console_output', { lines: 1, clear: true }),
      /2 earlier lines not shown/,
    );
    assert.match(await text('console_output'), /^No output\./);
  });

  slow(() => {
    it('steps in and out of Python, started by name', async () => {
      await breakAt('sum.py', 13);
      assert.match(await text('start', { name: 'Python sum' }), /at sum\.py:13 in <module>/);
      assert.match(await control('stepIn'), /at sum\.py:5 in total_of[^]*items = \[1, 2, 3\]/);
      assert.equal(await control('evaluate', { expression: 'sum(items)' }), '6');
      assert.match(await error('control', { action: 'evaluate', expression: 'nope' }), /NameError/);
      const range = await control('evaluate', { expression: 'list(range(100000))' });
      const variables_reference = idOn(range, /^\[0, 1, 2/, 'variables_reference');
      assert.match(await text('state', { variables_reference }), /len\(\) = 100000\n… \d+ more/);
      assert.match(await control('stepOut'), /at sum\.py:13 in <module>/);
      assert.match(await control('continue'), /terminated\.[^]*sum is 5\n\[exit code: 0\]$/);
    });

    it('follows source maps, at a stop and in a crash', async () => {
      await breakAt('area.ts', 8);
      const stop = await text('start', { file: 'area.ts' });
      assert.match(stop, /at area\.ts:8 in area .*\n8 \| return result;[^]* result = 42/);
      assert.match(await control('continue'), /Uncaught exception: Error: area 42[^]*area\.ts:11/);
    });

    stepsInLoop(bench, 6);
  });
}

export function stepsInLoop(bench, count) {
  const { text, error, breakAt, control } = bench;

  it(`pauses an endless loop, and reports the line that the editor shows for ${count} steps`, async function () {
    this.timeout(240_000);
    let running = await text('start', { file: 'loop.js', timeout_ms: 0 });
    assert.match(running, /^\[STILL RUNNING/m);
    await until('the loop', async () => /pid/.test((running = await text('console_output'))));
    assert.match(
      await error('control', { action: 'next' }),
      /is running, not paused\. Use .* pause/,
    );
    assert.match(await error('control', { action: 'evaluate', expression: '1' }), /not paused/);
    assert.match(await control('pause'), /^Stopped \(pause\) at loop\.js:\d+ [^]*Stack:/);

    await breakAt('loop.js', 4);
    let previous = await control('continue');
    await text('breakpoints', { action: 'clear' });
    for (let step = 1; step <= count; step++) {
      const stop = await control('next');
      const line = 4 + (step % 2);
      assert.match(stop, new RegExp(`^Stopped \\(step\\) at loop\\.js:${line} `));
      const turns = (report) => Number(/turns = (\d+)/.exec(report)[1]);
      assert.equal(turns(stop) - turns(previous), line === 5 ? 1 : 2);
      await bench.lookAt('loop.js', line);
      previous = stop;
    }
    await text('stop');
    assert.equal(isAlive(Number(/pid (\d+)/.exec(running)[1])), false);
  });
}
