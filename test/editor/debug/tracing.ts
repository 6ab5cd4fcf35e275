import assert from 'node:assert/strict';
import fs from 'node:fs';
import { slow } from '../../rig/slow';
import { isAlive, scratch, until } from '../../rig/support';
import { leaveFile, personInFile } from './sharing';

/** The values of a name, or of a watch, in the order of the hits. */
export const valuesOf = (trace, name) =>
  trace
    .split('\n')
    .filter((line) => line.startsWith(`  ${name} = `))
    .map((line) => line.slice(name.length + 5));

export function tracing(bench) {
  const { text, error, breakAt } = bench;

  it("gives each hit in order, and touches neither the person's keys nor their breakpoints", async () => {
    await bench.window.run((vscode, file) => {
      const at = (line) =>
        new vscode.Location(vscode.Uri.file(file), new vscode.Position(line - 1, 0));
      const breakpoints = [
        new vscode.SourceBreakpoint(at(2)),
        new vscode.SourceBreakpoint(at(4), true, 'false'),
      ];
      vscode.debug.addBreakpoints(breakpoints);
    }, `${bench.folder}/sum.js`);
    await text('breakpoints', { action: 'add', exceptions: 'all' });
    const person = await personInFile(bench);
    const at = ['sum.js:4', 'sum.js:6:3', 'crash.js:2'];
    const trace = await person.typeThrough(() =>
      text('trace', { file: 'sum.js', at, watch: ['items[i]'] }),
    );
    await leaveFile(bench);

    assert.match(
      trace,
      /^Hit 1 at sum\.js:4 in .*sum, called from sum\.js:\d+ in .*\n4 \| total \+= items\[i\];\n {2}i = 0\n {2}items = \(3\) \[1, 2, 3\]\n/,
    );
    assert.deepEqual(valuesOf(trace, 'total'), ['0', '1', '3', '6', 'NaN']);
    assert.deepEqual(valuesOf(trace, 'watch items[i]'), ['1', '2', '3', 'undefined']);
    assert.match(trace, /Hit 5 at sum\.js:6 [^]* watch items\[i\] failed: .*i is not defined/);
    assert.match(
      trace,
      /No hit at:\n {2}crash\.js:2 \(never bound[^]*Output:[^]*sum is NaN\n[^]*\[exit code: 0\]/,
    );
  });

  slow(() => {
    it('reports a crash alone, with its locals and stack, and a plain exit as none', async () => {
      assert.match(
        await text('trace', { file: 'crash.js' }),
        /^Uncaught exception: TypeError: boom.*\nat crash\.js:2 .*\n.*\n {2}reason = 'boom'\nStack:[^]*\[exit code: 1\]$/,
      );
      assert.match(
        await text('trace', { file: 'crash.py', at: ['crash.py:2'], watch: ['a - b'] }),
        /^Hit 1 at crash\.py:2 [^]*\nUncaught exception: ZeroDivisionError[^]* b = 0\n {2}watch a - b = 1\nStack:[^]*\[exit code: 1\]$/,
      );
      assert.equal(
        await text('trace', { file: 'early.py', at: ['early.py:4'] }),
        'No hit at:\n  early.py:4 (not reached)\n[exit code: 3]',
      );
    });

    it('lets the program finish after the last hit, beside a paused session', async () => {
      await breakAt('sum.js', 2);
      await text('start', { file: 'sum.js' });
      const trace = await text('trace', { file: 'sum.js', at: ['sum.js:4'], max_hits: 2 });
      assert.deepEqual(valuesOf(trace, 'i'), ['0', '1']);
      assert.match(
        trace,
        /\[incomplete: there were more hits than these 2\. Raise max_hits[^]*exit code: 0\]$/,
      );
      assert.match(await text('state'), /^Stopped \(breakpoint\) at sum\.js:2 /);
    });

    it('leaves no process, at the end or when it is cancelled', async () => {
      const pids = /pids (\d+) (\d+)/.exec(await text('trace', { file: 'strays.js' })).slice(1);
      assert.deepEqual(pids.map(Number).map(isAlive), [false, false]);

      const cancel = new AbortController();
      const config = { type: 'node', program: 'loop.js', name: 'Endless' };
      const call = bench.agent.call('debug_trace', { config }, { signal: cancel.signal });
      const printed = async () =>
        /pid (\d+)/.exec(
          (await bench.agent.call('debug_console_output', { debug_session: 'Endless' })).text,
        );
      const [, pid] = await until('the loop', printed);
      cancel.abort();
      await assert.rejects(call);
      await until('the loop to end', () => !isAlive(Number(pid)));
    });

    it('lets js-debug hear the end of a session that is cancelled as it launches', async () => {
      // js-debug asks its Node for the version while it launches.
      const slowNode = `#!/bin/sh
[ "$1" = --version ] && touch "$0.asked" && sleep 1
exec "${process.execPath}" "$@"`;
      const runtimeExecutable = `${scratch({ node: slowNode })}/node`;
      fs.chmodSync(runtimeExecutable, 0o700);
      await bench.window.run((vscode) => {
        globalThis.ended = [];
        vscode.debug.onDidTerminateDebugSession(({ name }) => globalThis.ended.push(name));
      });

      const cancel = new AbortController();
      const config = { type: 'node', program: 'loop.js', name: 'Early', runtimeExecutable };
      const call = bench.agent.call('debug_trace', { config }, { signal: cancel.signal });
      await until('the launch', () => fs.existsSync(`${runtimeExecutable}.asked`));
      cancel.abort();
      await assert.rejects(call);
      await until('its end', () => bench.window.run(() => globalThis.ended.includes('Early')));
    });
  });

  it('says what is wrong with a line', async () => {
    const at = (line) => error('trace', { file: 'sum.js', at: [line] });
    assert.match(await at('sum.js'), /takes path:line/);
    assert.match(await at('sum.js:0'), /takes path:line/);
    assert.match(await at('sum.js:99'), /past the end/);
    assert.match(await at('gone.js:1'), /does not exist/);
  });
}
