import { deferred, DisposableStore, TIMED_OUT, within } from '@vscode-mcp/kit';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { PlannedTask } from './task-plan';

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

  const done = deferred();
  const fail = (which: string, how: string): void =>
    done.reject(
      new Error(
        `The preLaunchTask "${name}" failed, so the debugger was not started: ` +
          `${which === name ? 'it' : `the task "${which}"`} ${how}.` +
          (commands.get(which) ? ` Run its command to see why: ${commands.get(which)}` : ''),
      ),
    );
  const listeners = new DisposableStore();
  listeners.add(vscode.workspace.onDidSaveTextDocument(({ uri }) => saved.add(uri.fsPath)));
  listeners.add(
    vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      const ended = execution.task;
      if (!commands.has(ended.name) || !isInScope(ended, planned)) return;
      if (exitCode === undefined) fail(ended.name, 'was stopped, or could not start');
      else if (exitCode !== 0) fail(ended.name, `ended with exit code ${exitCode}`);
      else if (ended.name === name) done.resolve();
    }),
  );

  if (task && !task.isBackground) {
    // Running it again would ask the person what to do about the first run.
    const isRunning = vscode.tasks.taskExecutions.some(
      (each) => each.task.name === name && isInScope(each.task, planned),
    );
    listeners.add(
      vscode.tasks.onDidEndTask(({ execution }) => {
        if (execution.task.name === name && isInScope(execution.task, planned))
          fail(name, 'did not run');
      }),
    );
    if (!isRunning) vscode.tasks.executeTask(task).then(undefined, done.reject);
  } else {
    runThroughEditor(planned, done.resolve).then(() => fail(name, 'was cancelled'), done.reject);
  }
  try {
    return (await within(done.promise, timeoutMs, signal)) !== TIMED_OUT;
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
