import assert from 'node:assert/strict';
import { until } from '../../rig/support';

export function stateTests(desk) {
  const state = () => desk.agent.text('get_editor_state');

  it('has the cursor, the tabs, the problems and the tasks', async () => {
    assert.match(await state(), /^Active file: none\nOpen tabs: none\n/);
    await desk.select('huge.txt');
    await desk.select('lines.txt', [1, 0, 1, 0]);
    await desk.window.run(async (vscode, file, { state }) => {
      state.problems = vscode.languages.createDiagnosticCollection();
      state.problems.set(vscode.Uri.file(file), [
        new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), 'bad'),
      ]);
      const sleeps = new vscode.ProcessExecution('sleep', ['60']);
      const task = new vscode.Task(
        { type: 'process' },
        vscode.TaskScope.Workspace,
        'watch',
        'test',
        sleeps,
      );
      task.presentationOptions = { reveal: vscode.TaskRevealKind.Never };
      state.task = await vscode.tasks.executeTask(task);
    }, desk.path('huge.txt'));
    await until('the task', async () => (await state()).endsWith('watch'));
    await desk.press('x', 'Shift+ArrowDown');
    assert.deepEqual((await state()).split('\n'), [
      'Active file: lines.txt, cursor at 3:2, selected lines 2-3, visible lines 1-5',
      'Open tabs:',
      'huge.txt',
      'lines.txt unsaved',
      'Problems that the editor shows (mostly of open files): 1 error, 0 warnings',
      'huge.txt: 1 error, 0 warnings',
      'Debug sessions: none',
      'Running tasks: watch',
    ]);
    await desk.window.run((_vscode, _arg, { state }) => {
      state.problems.dispose();
      state.task.terminate();
    });

    await desk.propose();
    await desk.clickProposal();
    assert.match(
      await state(),
      /^In front: \(not a file\) greet\.ts \(proposal.*\nLast active file: lines\.txt, cursor at 3:2/,
    );
  });
}
