import { deferred, within } from '@vscode-mcp/kit';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Seen on 1.99, and gone by 1.114: no output of the first task in a terminal reaches extensions. */
const MISSES_FIRST_OUTPUT = /^1\.(99|10\d|11[0-3])\./.test(vscode.version);

/**
 * On those editors, runs a task that does nothing, whose terminal the next one takes over.
 * Should that not work, the next one's result says that its output is missing.
 */
export async function prepareTaskTerminal(
  { scope }: vscode.Task,
  presentation: vscode.TaskPresentationOptions,
  timeoutMs: number,
): Promise<void> {
  if (!MISSES_FIRST_OUTPUT) return;
  const key = randomUUID();
  const idle = new vscode.Task(
    { type: 'vscode-mcp', key },
    scope ?? vscode.TaskScope.Workspace,
    'Starting',
    'vscode-mcp',
    new vscode.ShellExecution('exit'),
  );
  idle.presentationOptions = presentation;
  const ended = deferred();
  const listener = vscode.tasks.onDidEndTask(({ execution }) => {
    if (execution.task.definition.key === key) ended.resolve();
  });
  vscode.tasks.executeTask(idle).then(undefined, () => ended.resolve());
  await within(ended.promise, timeoutMs);
  listener.dispose();
}
