import { deferred, DisposableStore, TIMED_OUT, within } from '@vscode-mcp/kit';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { lines } from '../report/text';
import { TaskOutput } from './task-output';
import type { PlannedTask } from './task-plan';

interface Failure {
  readonly execution?: vscode.TaskExecution;
  readonly how: string;
}

/**
 * Runs a preLaunchTask. Left to the editor, a failure would open a dialog and never be answered.
 * @param saved Receives the files that were saved meanwhile.
 * @returns Whether it ended, or became ready, in time.
 * @throws If it fails.
 */
export async function runTask(
  planned: PlannedTask,
  saved: Set<string>,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  const { name, task, commands } = planned;
  const savePolicy = vscode.workspace.getConfiguration('task').get('saveBeforeRun');
  if (savePolicy === 'prompt' && vscode.workspace.textDocuments.some((each) => each.isDirty)) {
    throw new Error(
      `The preLaunchTask "${name}" would ask the user whether to save their unsaved files ` +
        '(task.saveBeforeRun). Ask them to save, or start without the task.',
    );
  }

  const done = deferred<Failure | undefined>();
  const isOurs = (each: vscode.Task): boolean =>
    commands.has(each.name) && isInScope(each, planned);
  const listeners = new DisposableStore();
  const output = listeners.add(new TaskOutput());
  listeners.add(vscode.workspace.onDidSaveTextDocument(({ uri }) => saved.add(uri.fsPath)));
  listeners.add(
    vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      if (!isOurs(execution.task)) return;
      if (exitCode === undefined)
        done.resolve({ execution, how: 'was stopped or could not start' });
      else if (exitCode !== 0) done.resolve({ execution, how: `ended with exit code ${exitCode}` });
      else if (execution.task.name === name) done.resolve(undefined);
    }),
  );

  if (task && !task.isBackground) {
    const isThis = (execution: vscode.TaskExecution): boolean =>
      execution.task.name === name && isOurs(execution.task);
    listeners.add(
      vscode.tasks.onDidEndTask(({ execution }) => {
        if (isThis(execution)) done.resolve({ how: 'did not run' });
      }),
    );
    // Running it again would ask the person what to do about the first run.
    if (!vscode.tasks.taskExecutions.some(isThis))
      vscode.tasks.executeTask(task).then(undefined, done.reject);
  } else {
    runThroughEditor(planned, () => done.resolve(undefined)).then(
      () => done.resolve({ how: 'was cancelled' }),
      done.reject,
    );
  }

  try {
    const failure = await within(done.promise, timeoutMs, signal);
    if (failure === undefined || failure === TIMED_OUT) return failure === undefined;
    const which = failure.execution?.task.name ?? name;
    const printed = failure.execution && (await output.of(failure.execution));
    throw new Error(
      lines(
        `The preLaunchTask "${name}" failed, so the debugger was not started: ${which === name ? 'it' : `the task "${which}"`} ${failure.how}.`,
        commands.get(which) && `Its command: ${commands.get(which)!.command}`,
        printed && `The end of its output:\n${printed}`,
      ),
    );
  } finally {
    listeners.dispose();
  }
}

function isInScope({ scope }: vscode.Task, { folder }: PlannedTask): boolean {
  return !folder || typeof scope !== 'object' || scope.uri.fsPath === folder.uri.fsPath;
}

/**
 * No event tells extensions that a background task is ready, or that a group of tasks is done.
 * The editor knows, so it is given a configuration with just that task. It asks us to resolve
 * the configuration once the task is through, and we decline, so that no session starts.
 */
async function runThroughEditor(
  { reference, folder }: PlannedTask,
  onReady: () => void,
): Promise<void> {
  const type = `vscode-mcp-task-${randomUUID()}`;
  const provider = vscode.debug.registerDebugConfigurationProvider(type, {
    resolveDebugConfigurationWithSubstitutedVariables: () => void onReady(),
  });
  const configuration = { type, name: 'Task', request: 'launch', preLaunchTask: reference };
  try {
    await vscode.debug.startDebugging(folder, configuration, { suppressSaveBeforeStart: true });
  } finally {
    provider.dispose();
  }
}
