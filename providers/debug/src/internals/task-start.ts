import { deferred, within } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { TASK_START_MS } from '../delays';

const QUIET: vscode.TaskPresentationOptions = {
  reveal: vscode.TaskRevealKind.Never,
  panel: vscode.TaskPanelKind.Shared,
  focus: false,
  // With these, the editor marks the end of the output.
  showReuseMessage: true,
  close: false,
};

/** Seen on 1.99, and gone by 1.114: no output of the first task in a terminal reaches extensions. */
const MISSES_FIRST_OUTPUT = /^1\.(99|10\d|11[0-3])\./.test(vscode.version);

/**
 * On those editors, runs a task that does nothing, whose terminal the next one takes over.
 * Should that not work, the next one's result says that its output is missing.
 */
export async function prepareTaskTerminal({ scope }: vscode.Task): Promise<void> {
  if (!MISSES_FIRST_OUTPUT) return;
  const key = randomUUID();
  const idle = new vscode.Task(
    { type: 'vscode-mcp', key },
    scope ?? vscode.TaskScope.Workspace,
    'Starting',
    'vscode-mcp',
    new vscode.ShellExecution('exit'),
  );
  idle.presentationOptions = QUIET;
  const ended = deferred();
  const listener = vscode.tasks.onDidEndTask(({ execution }) => {
    if (execution.task.definition.key === key) ended.resolve();
  });
  vscode.tasks.executeTask(idle).then(undefined, () => ended.resolve());
  await within(ended.promise, TASK_START_MS);
  listener.dispose();
}

/** The original would bring its terminal to the front, over the one that the person types in. */
export function quietCopy(
  task: vscode.Task,
  { key, matchers }: { key: string; matchers: string[] },
): vscode.Task {
  const { definition, scope, name, source, execution, isBackground } = task;
  const copy = new vscode.Task(
    // The editor tells copies apart by their definitions, and makes these from the command alone.
    /^(shell|process)$/.test(definition.type) ? { type: 'vscode-mcp', key } : definition,
    scope ?? vscode.TaskScope.Workspace,
    name,
    source,
    execution,
    matchers,
  );
  copy.isBackground = isBackground;
  copy.presentationOptions = QUIET;
  return copy;
}

/**
 * Where the output cannot be read, only the editor knows when a task is ready. So it is given a
 * debug configuration with just that task. It asks us to resolve the configuration once the task
 * is ready, and we decline, so that no session starts.
 */
export async function runUntilReady(
  { folder, name }: { folder?: vscode.WorkspaceFolder; name: string },
  onReady: () => void,
): Promise<void> {
  const type = `vscode-mcp-task-${randomUUID()}`;
  const provider = vscode.debug.registerDebugConfigurationProvider(type, {
    resolveDebugConfigurationWithSubstitutedVariables: () => void onReady(),
  });
  const configuration = { type, name, request: 'launch', preLaunchTask: name };
  await vscode.debug
    .startDebugging(folder, configuration, { suppressSaveBeforeStart: true })
    .then(undefined, () => undefined);
  provider.dispose();
}
