import assert from 'node:assert/strict';
import { slow } from '../../rig/slow';

export function breakpoints(bench) {
  const { text, error, breakAt, control } = bench;
  const list = () => text('breakpoints', { action: 'list' });
  const inEditor = () =>
    bench.window.run((vscode) => vscode.debug.breakpoints.map((b) => b.condition ?? 'always'));

  it("keeps one to a line, and leaves the person's alone", async () => {
    await Promise.all([breakAt('sum.js', 4), breakAt('sum.js', 4)]);
    assert.match(await breakAt('sum.js', 4), /^Already set: sum\.js:4/);
    assert.match(await breakAt('sum.js', 4, { condition: 'i > 1' }), /^Changed sum\.js:4/);
    await bench.window.run((vscode, file) => {
      const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(5, 0));
      vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(location, true, 'theirs')]);
    }, `${bench.folder}/sum.js`);
    assert.deepEqual(await inEditor(), ['i > 1', 'theirs']);

    const add = (more) => error('breakpoints', { action: 'add', ...more });
    assert.match(await add({ file: 'sum.js', line: 6 }), /The user has another breakpoint/);
    assert.match(await add({ file: 'sum.js', line: 12 }), /past the end: .* has 11 lines/);
    assert.match(await add({ file: 'gone.js', line: 1 }), /does not exist/);
    assert.match(await add({ file: 'sum.js' }), /needs either file and line/);
    assert.match(await text('breakpoints', { action: 'clear' }), /Removed 1 breakpoint\. Kept 1/);
    assert.deepEqual(await inEditor(), ['theirs']);
  });

  it('counts hits, logs, and tells whether and where each is bound', async () => {
    await breakAt('sum.js', 4, { hit_condition: '2' });
    await breakAt('sum.js', 2, { log_message: 'got {items.length} items' });
    await breakAt('crash.js', 2);
    await text('breakpoints', { action: 'add', function: 'sum' });
    assert.match(await text('start', { file: 'sum.js' }), /^ {2}i = 1$/m);
    assert.match(await breakAt('sum.js', 8), /^Added sum\.js:8 \[bound at line 9\]$/);
    const listed = await list();
    assert.match(listed, /^sum\.js:4, hit_condition: 2 \[bound at line 4\]$/m);
    assert.match(listed, /^crash\.js:2 \[not bound/m);
    assert.match(listed, /^function sum \[not bound: this debugger has no function breakpoints/m);
    assert.match(await control('continue'), /never bound:\n {2}crash\.js:2[^]*function sum/);
    assert.match(await text('console_output'), /^got 3 items$/m);
  });

  it('stops where an uncaught exception is thrown, when asked to', async () => {
    await text('breakpoints', { action: 'add', exceptions: 'uncaught' });
    assert.equal(await list(), 'Stopping on uncaught exceptions.');
    const stop = await text('start', { file: 'crash.js' });
    assert.match(
      stop,
      /^Stopped \(exception\) at crash\.js:2 [^]*TypeError: boom[^]*reason = 'boom'/,
    );
  });

  slow(() => {
    it('lets agents only look in read-only mode', async () => {
      await text('start', { file: 'early.js' });
      await bench.window.configure({ 'vscode-mcp.approvalMode': 'read-only' });
      try {
        assert.equal(await list(), 'No breakpoints.');
        assert.match(await control('wait'), /terminated/);
        const condition = { action: 'add', file: 'sum.js', line: 4, condition: 'true' };
        assert.match(await error('breakpoints', condition), /read-only/);
        assert.match(await error('start', { file: 'sum.js' }), /read-only/);
        assert.match(await error('control', { action: 'evaluate', expression: '1' }), /read-only/);
      } finally {
        await bench.window.configure({ 'vscode-mcp.approvalMode': 'auto' });
      }
    });
  });
}
