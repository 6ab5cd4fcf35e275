import { TIMED_OUT, within } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { someOf } from '../report/text';

const FETCH_TIMEOUT_MS = 20_000;

/** A preLaunchTask, found. */
export interface PlannedTask {
  /** As the configuration gave it. */
  readonly reference: unknown;
  readonly name: string;
  readonly folder?: vscode.WorkspaceFolder;
  /** Missing where it only names other tasks. */
  readonly task?: vscode.Task;
  /** The task and all that it depends on, by name, each with its command line. */
  readonly commands: ReadonlyMap<string, string | undefined>;
}

interface TaskEntry {
  readonly label?: string;
  readonly dependsOn?: unknown;
}

/** @throws If there is no such task, with the names that there are. */
export async function planTask(
  reference: unknown,
  folder: vscode.WorkspaceFolder | undefined,
): Promise<PlannedTask> {
  const fetched = await within(vscode.tasks.fetchTasks(), FETCH_TIMEOUT_MS);
  if (fetched === TIMED_OUT) {
    throw new Error(
      `The editor did not list its tasks within ${FETCH_TIMEOUT_MS / 1000} s. Try again, or start without the task.`,
    );
  }
  const tasks = fetched.sort((a, b) => Number(b.scope === folder) - Number(a.scope === folder));
  const inScope = tasks.filter(
    ({ scope }) => !folder || typeof scope !== 'object' || scope === folder,
  );
  const { workspaceFolderValue, workspaceValue, globalValue } =
    vscode.workspace.getConfiguration('tasks', folder?.uri).inspect<TaskEntry[]>('tasks') ?? {};
  const entries = [workspaceFolderValue, workspaceValue, globalValue].flatMap((list) => list ?? []);

  const commands = new Map<string, string | undefined>();
  const visit = (wanted: unknown): { name: string; task?: vscode.Task } => {
    const task = inScope.find((each) => isMeant(each, wanted));
    const name = task?.name ?? entries.find((entry) => entry?.label === wanted)?.label;
    if (name === undefined) {
      const names = [...inScope.map(labelOf), ...entries.flatMap((entry) => entry?.label ?? [])];
      throw new Error(
        `The preLaunchTask ${JSON.stringify(wanted)} does not exist. ` +
          `Tasks: ${someOf([...new Set(names)], 50).join(', ') || 'none'}.`,
      );
    }
    if (!commands.has(name)) {
      commands.set(name, task && commandOf(task));
      const dependencies = entries.find((entry) => entry?.label === name)?.dependsOn ?? [];
      [dependencies].flat().forEach(visit);
    }
    return { name, task: commands.get(name) === undefined ? undefined : task };
  };
  return { reference, folder, commands, ...visit(reference) };
}

function isMeant(task: vscode.Task, reference: unknown): boolean {
  if (reference === '${defaultBuildTask}') {
    return task.group?.id === vscode.TaskGroup.Build.id && task.group.isDefault === true;
  }
  if (typeof reference !== 'object') return reference === task.name || reference === labelOf(task);
  return Object.entries(reference ?? {}).every(([key, value]) => task.definition[key] === value);
}

function labelOf({ source, name }: vscode.Task): string {
  return /^(Workspace|User)$/.test(source) ? name : `${source}: ${name}`;
}

function commandOf({ execution, definition }: vscode.Task): string | undefined {
  const text = (part: string | vscode.ShellQuotedString | undefined): string =>
    (typeof part === 'object' ? part.value : part) ?? '';
  if (execution instanceof vscode.ProcessExecution) {
    return [execution.process, ...execution.args].join(' ');
  }
  if (execution instanceof vscode.ShellExecution) {
    const { commandLine, command, args = [] } = execution;
    return commandLine ?? [command, ...args].map(text).join(' ');
  }
  return execution && `(run by an extension) ${JSON.stringify(definition)}`;
}
