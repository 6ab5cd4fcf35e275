import assert from 'node:assert/strict';
import { slow } from '../../rig/slow';
import { isAlive } from '../../rig/support';
import { idOn } from './workbench';

export function inspecting(bench) {
  const { text, error, breakAt, control } = bench;

  it('bounds values, opens references, and refuses those of an earlier stop', async () => {
    const stop = await text('start', { file: 'values.js' });
    assert.match(stop, /long = 'x{199}… \[cut at 200 characters/);

    const huge = idOn(stop, /huge =/, 'variables_reference');
    const page = await text('state', { variables_reference: huge });
    assert.match(page, /^0 = 0\n[^]*\n49 = 98\n[^]*99950 more not shown/);
    const rest = idOn(page, /more not shown/, 'variables_reference');
    assert.match(await text('state', { variables_reference: rest }), /^50 = 100\n/);

    const deep = await text('state', { max_depth: 10 });
    assert.match(deep, /leaf = 'found'/);
    assert.match(deep, /self = .*may be a cycle/);
    assert.match(deep, /Global: expensive, not fetched/);
    assert.match(deep, /… \d+ library frames/);
    assert.doesNotMatch(deep, /node_internals/);

    const frame_id = idOn(deep, /caller at values\.js:12/, 'frame_id');
    assert.match(await text('state', { frame_id }), /Frame caller at values\.js:12[^]* depth = 7/);
    assert.equal(await control('evaluate', { expression: 'depth + 1', frame_id }), '8');
    await control('evaluate', { expression: 'count = 5' });
    assert.match(await text('state'), /^ {2}count = 5$/m);

    await control('next');
    assert.match(await error('state', { variables_reference: huge }), /stale/);
    assert.match(await error('state', { frame_id }), /stale/);
    assert.match(
      await error('control', { action: 'evaluate', expression: '1', frame_id }),
      /stale/,
    );
  });

  slow(() => {
    it('shows a value that the person has assigned in the Debug Console', async () => {
      await breakAt('sum.js', 4);
      assert.match(await text('start', { file: 'sum.js' }), /^ {2}total = 0$/m);
      await bench.lookAt('sum.js', 4);
      await bench.window.run(async (vscode) => {
        const { session, frameId } = vscode.debug.activeStackItem;
        await session.customRequest('evaluate', {
          expression: 'total = 40',
          frameId,
          context: 'repl',
        });
      });
      assert.match(await text('state'), /^ {2}total = 40$/m);
    });

    it("shows an ES module's top-level variables", async () => {
      await breakAt('top.mjs', 2);
      assert.match(await text('start', { file: 'top.mjs' }), /Locals:\n {2}answer = 42/);
    });

    it('follows a child process, and then its parent', async () => {
      await breakAt('parent.js', 5);
      await breakAt('parent.js', 9);
      assert.match(await text('start', { file: 'parent.js' }), /parent\.js:5 [^]*role = 'child'/);
      assert.match(await control('continue'), /parent\.js:9 [^]*role = 'parent'/);
      assert.match(await control('continue'), /terminated\.[^]*\[exit code: 0\]$/);
    });

    it('stops a Python thread at a function, and shows the other threads', async () => {
      await text('breakpoints', { action: 'add', function: 'work' });
      const stop = await text('start', { file: 'threads.py' });
      assert.match(
        stop,
        /^Stopped \(function breakpoint\) at threads\.py:\d+ in work[^]*label = 'helper'/,
      );
      const state = await text('state');
      const thread_id = idOn(state, /MainThread: paused/, 'thread_id');
      assert.notEqual(thread_id, idOn(state, /helper: paused/, 'thread_id'));
      assert.match(await text('state', { thread_id }), /<module> at threads\.py/);
      assert.match(await error('state', { thread_id: 99 }), /no thread 99/);
      for (const action of ['wait', 'pause']) {
        const itsOwn = new RegExp(`^Stopped \\(pause\\) .* thread_id ${thread_id}\\]`);
        assert.match(await control(action, { thread_id }), itsOwn);
      }

      assert.match(await control('continue', { timeout_ms: 100 }), /\[STILL RUNNING/);
      assert.match(await control('pause'), /^Stopped \(pause\) at threads\.py/);
      const pid = Number(/pid (\d+)/.exec(await text('console_output'))[1]);
      await text('stop');
      assert.equal(isAlive(pid), false);
    });
  });
}
