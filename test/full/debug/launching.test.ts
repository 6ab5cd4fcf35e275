import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { useWorkbench } from '../../editor/debug/workbench';
import { isAlive, until, writeFiles } from '../../rig/support';

describe('debug provider: launching, in a window with two folders', () => {
  const bench = useWorkbench({
    open(folder) {
      const launch = (name) => ({
        name,
        type: 'node',
        request: 'launch',
        program: '${workspaceFolder}/two.js',
      });
      writeFiles(path.dirname(folder), {
        'other/two.js': 'console.log("the other folder");\n',
        'other/.vscode/launch.json': JSON.stringify({ configurations: [launch('Sum')] }),
        'both.code-workspace': JSON.stringify({ folders: [{ path: folder }, { path: 'other' }] }),
      });
      return path.join(folder, '../both.code-workspace');
    },
  });
  const { text, error, breakAt, control } = bench;
  const node = (more) => ({ config: { type: 'node', program: 'sum.js', ...more } });

  it('tells apart configurations of one name', async () => {
    assert.match(await error('start', { name: 'Sum' }), /"Sum \(my project\)", "Sum \(other\)"/);
    assert.match(await text('start', { name: 'Sum (other)' }), /the other folder[^]*exit code: 0/);
  });

  it('runs a compound, addresses each session, and stops them together', async () => {
    await breakAt('my project/sum.py', 7);
    const stop = await text('start', { name: 'Both' });
    assert.match(stop, /at my project\/sum\.py:7 [^]*Other sessions: d\d+ "Loop" \(running\)/);
    const printed = async () =>
      /pid (\d+)/.exec(await text('console_output', { debug_session: 'Loop' }));
    const [, pid] = await until('the loop', printed);
    assert.match(await control('pause'), /loop\.js[^]*"Python sum" \(paused\)/);
    assert.equal(await control('evaluate', { expression: 'i', debug_session: 'Python sum' }), '1');
    assert.match(await error('state', { debug_session: 'd0' }), /Give one of these ids/);
    assert.equal((await text('stop')).match(/terminated on request/g).length, 2);
    assert.equal(isAlive(Number(pid)), false);
  });

  it('saves nothing, whatever the workspace says', async () => {
    const file = path.join(bench.folder, 'crash.js');
    await bench.window.run(async (vscode, file) => {
      const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
      await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), '// unsaved\n'));
    }, file);
    assert.match(
      await text('start', node({})),
      /without the unsaved changes in my project\/crash\.js/,
    );
    assert.doesNotMatch(fs.readFileSync(file, 'utf8'), /unsaved/);

    assert.match(await text('start', { name: 'Built' }), /sum is NaN[^]*without the unsaved/);

    const inWorkspace = (value) =>
      bench.window.run(
        (vscode, value) =>
          vscode.workspace.getConfiguration().update('task.saveBeforeRun', value, false),
        value,
      );
    for (const value of ['prompt', 'always']) {
      await inWorkspace(value);
      assert.match(await text('start', { name: 'Built' }), /sum is NaN[^]*without the unsaved/);
    }
    await inWorkspace(undefined);
    assert.doesNotMatch(fs.readFileSync(file, 'utf8'), /unsaved/);
    await bench.window.command('workbench.action.files.revert');
  });

  it('waits for a group of tasks, a background task and a slow task', async () => {
    assert.match(await text('start', node({ preLaunchTask: 'group' })), /exit code: 0/);
    const watched = node({ preLaunchTask: 'watch', program: 'watched.js' });
    assert.match(await text('start', watched), /exit code: 0/);

    const slow = node({ preLaunchTask: 'slow' });
    assert.match(
      await text('start', { ...slow, timeout_ms: 1000 }),
      /^\[STILL RUNNING — the preLaunchTask "slow"/,
    );
    const again = text('start', slow);
    writeFiles(bench.folder, { proceed: '' });
    assert.match(await again, /exit code: 0/);
  });

  it("gives a failed task's output", async () => {
    assert.match(
      await error('start', { name: 'Broken build' }),
      /\ncannot compile\n\[exit code: 2\]/,
    );
    assert.match(
      await error('start', node({ preLaunchTask: 'after broken' })),
      /did not run, because "broken" failed/,
    );
    assert.match(
      await error('start', node({ preLaunchTask: 'nope' })),
      /"nope" does not exist\. Tasks: .*build/,
    );
  });

  it('says when output goes to a terminal, and claims no exit code', async () => {
    const end = await text('start', node({ console: 'integratedTerminal' }));
    assert.match(end, /output to a terminal[^]*\[exit code unknown/);
  });

  it('keeps the end of a flood of output', async () => {
    assert.match(
      await text('start', { file: 'my project/flood.js' }),
      /line 29999 é{40}\n[^]*exit code: 0/,
    );
    assert.match(await text('console_output'), /^\[\d+ earlier characters were dropped/);
  });

  it('answers where the editor would show a dialog', async () => {
    assert.match(await error('start', node({ runtimeExecutable: 'no-such-node' })), /no-such-node/);
    assert.match(await error('start', node({ preLaunchTask: 'broken group' })), /exit code: 2/);
    assert.match(await error('start', { config: { type: 'no-adapter' } }), /ENOENT/);
  });

  it('shows the person all that a start will run', async () => {
    await bench.window.configure({ 'vscode-mcp.approvalMode': 'ask' });
    const refused = error('start', { name: 'Built' });
    const shown = () =>
      bench.window.run((vscode) =>
        vscode.workspace.textDocuments
          .map((each) => each.getText())
          .find((each) => /debug_start/.test(each)),
      );
    assert.match(await until('the request', shown), /cp sum\.js built\.js\nnode built\.js/);
    await bench.window.screenshot('debug-approval');
    await bench.window.answer('debug_start', 'Deny');
    await refused;
    await bench.window.configure({ 'vscode-mcp.approvalMode': 'auto' });
  });

  it("knows after a reload which breakpoints are an agent's", async () => {
    await breakAt('my project/sum.js', 4);
    await bench.window.run((vscode, file) => {
      const location = new vscode.Location(vscode.Uri.file(file), new vscode.Position(5, 0));
      vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(location)]);
    }, `${bench.folder}/sum.js`);
    await bench.window.disconnectAgents();
    await bench.window.reloadByCommand();
    bench.agent = await bench.window.connect();
    assert.match(await text('breakpoints', { action: 'clear' }), /Removed 1 breakpoint\. Kept 1/);
  });

  it('leaves no process when its window is killed', async () => {
    const window = await bench.editor.open(bench.folder);
    await window.run((vscode) => vscode.extensions.getExtension('vscode-mcp.debug').activate());
    const agent = await window.connect();
    await agent.text('debug_start', { file: 'strays.js' });
    const printed = async () => /pids (\d+) (\d+)/.exec(await agent.text('debug_console_output'));
    const pids = (await until('the process ids', printed)).slice(1).map(Number);
    await window.kill();
    await until('the processes to end', () => !pids.some(isAlive));
  });
});
