import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { slow } from '../../rig/slow';
import { freePort, isAlive, until } from '../../rig/support';

export function endings(bench) {
  const { text, error, breakAt, control } = bench;

  slow(() => {
    it('reports a crash with its message and stack', async () => {
      const end = await text('start', { file: 'crash.js' });
      assert.match(end, /terminated\.\nUncaught exception: TypeError: boom\n/);
      assert.match(end, /at explode \(.*crash\.js:2:9\)[^]*\[exit code: 1\]$/);

      const stop = await text('start', { file: 'crash.py' });
      assert.match(stop, /Uncaught exception: ZeroDivisionError: division by zero[^]* b = 0/);
      assert.match(stop, /Stack:\n {2}divide at crash\.py:2 .*\n {2}<module> at crash\.py:5/);
      assert.match(await control('continue'), /terminated[^]*\[exit code: 1\]$/);
    });

    it('reports a non-zero exit, and the breakpoint that it came before', async () => {
      await breakAt('early.js', 2);
      const end = await text('start', { file: 'early.js' });
      assert.match(
        end,
        /terminated\.\nNo breakpoint was hit\.\n.*\n {2}early\.js:2.*\n\[exit code: 3\]$/,
      );
      assert.match(
        await error('control', { action: 'next' }),
        /terminated \[exit code: 3\].*debug_start/,
      );
      await text('breakpoints', { action: 'clear' });
      await breakAt('early.py', 4);
      assert.match(
        await text('start', { file: 'early.py' }),
        /terminated\.\nNo breakpoint was hit\.\n.*not reached:\n {2}early\.py:4\n\[exit code: 3\]$/,
      );
    });
  });

  it('does not take a signal for success', async () => {
    const config = { type: 'node', program: 'early.js', env: { SIGNAL: 'SIGKILL' } };
    assert.match(await text('start', { config }), /\[killed by SIGKILL, no exit code\]$/);
  });

  it('leaves no launched process, even one that left the tree', async () => {
    await text('start', { file: 'strays.js' });
    const printed = async () => /pids (\d+) (\d+)/.exec(await text('console_output'));
    const pids = (await until('the process ids', printed)).slice(1).map(Number);
    assert.deepEqual(pids.map(isAlive), [true, true]);
    await text('stop');
    assert.deepEqual(pids.map(isAlive), [false, false]);
  });

  slow(() => {
    it('leaves an attached program running', async () => {
      const port = await freePort();
      const source = 'setInterval(() => console.log("alive"), 20)';
      const program = spawn(process.execPath, [`--inspect=127.0.0.1:${port}`, '-e', source]);
      try {
        // With smart steps, the time to a stop depends on how deep in Node the pause lands.
        const attach = { request: 'attach', address: '127.0.0.1', port, smartStep: false };
        const config = { type: 'node', ...attach };
        assert.match(await text('start', { config, timeout_ms: 0 }), /\[STILL RUNNING/);
        assert.match(await control('pause'), /^Stopped \(pause\)/);
        program.stdout.resume();
        assert.match(await text('stop'), /detached[^]*\[exit code unknown/);
        await once(program.stdout, 'data');
        assert.equal(isAlive(program.pid), true);
      } finally {
        program.kill('SIGKILL');
      }
    });

    it('does not call a program idle that is busy in skipped code', async () => {
      const config = { type: 'node', program: 'loop.js', skipFiles: ['**', '<node_internals>/**'] };
      await text('start', { config, timeout_ms: 0 });
      await until('its output', async () => /pid/.test(await text('console_output')));
      assert.match(
        await control('pause', { timeout_ms: 500 }),
        /\[STILL RUNNING.* or in code that the debugger skips/,
      );
    });
  });

  it('gives the cause when it cannot start', async () => {
    const start = (input) => error('start', input);
    assert.match(await start({ name: 'Nope' }), /Choose from: "Sum", "Loop", .*"Both"\.$/);
    assert.match(await start({}), /exactly one of name, config, file, test and command/);
    assert.match(await start({ name: 'Asks' }), /\$\{input:which} would ask the user/);
    assert.match(await start({ file: 'gone.js' }), /gone\.js does not exist/);
    assert.match(await start({ file: '.vscode/tasks.json' }), /No installed debugger handles/);
    assert.match(await start({ config: { type: 'ruby' } }), /type "ruby".* types: .*debugpy/);
    assert.match(await start({ config: { type: 'node', program: 'gone.js' } }), /does not exist/);
    assert.match(await start({ config: { type: 'declining' } }), /declined the configuration/);
    assert.match(await start({ name: 'Broken build' }), /"broken" failed[^]*exit code: 2/);
  });
}
