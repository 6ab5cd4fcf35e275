import type { PlannedCommand } from '@vscode-mcp/api';
import { TIMED_OUT, within } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { someOf } from '../report/text';
import { commandLine } from './approval';
import { absolute, withKnownVariables } from './checks';

const FETCH_TIMEOUT_MS = 20_000;

/** A preLaunchTask, found. */
export interface PlannedTask {
  /** As the configuration gave it. */
  readonly reference: unknown;
  readonly name: string;
  readonly folder?: vscode.WorkspaceFolder;
  /** Missing where it only names other tasks. */
  readonly task?: vscode.Task;
  /** The task and all that it depends on, by name, in the order that they run. */
  readonly commands: ReadonlyMap<string, PlannedCommand | undefined>;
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

  const commands = new Map<string, PlannedCommand | undefined>();
  const seen = new Set<string>();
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
    if (!seen.has(name)) {
      seen.add(name);
      const dependencies = entries.find((entry) => entry?.label === name)?.dependsOn ?? [];
      [dependencies].flat().forEach(visit);
      commands.set(name, task && commandOf(task, folder?.uri.fsPath));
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

function commandOf(
  { execution, definition }: vscode.Task,
  folder: string | undefined,
): PlannedCommand | undefined {
  if (!execution) return undefined;
  if (execution instanceof vscode.CustomExecution) {
    return { command: commandLine(Object.values(definition).map(String)), shell: 'extension' };
  }
  const known = (text: string): string => withKnownVariables(text, { folder });
  const { cwd = '${workspaceFolder}', env = {} } = execution.options ?? {};
  const directory = absolute(cwd, folder, { folder, inputs: [] });
  const [command, shell] =
    execution instanceof vscode.ProcessExecution
      ? [commandLine([execution.process, ...execution.args].map(known)), undefined]
      : [lineOf(execution, known), execution.options?.executable ?? vscode.env.shell];
  // The editor fills these in after the rules have judged, or runs the line in another way.
  const isOpen = command.includes('${') || !directory || 'shellArgs' in (execution.options ?? {});
  return {
    command,
    cwd: directory,
    shell: isOpen ? 'task' : shell,
    ...(Object.keys(env).length > 0 && { env }),
  };
}

/** The editor quotes only the words that ask for it, or that hold a space. */
function lineOf(
  { commandLine: line, command, args = [] }: vscode.ShellExecution,
  known: (text: string) => string,
): string {
  if (line !== undefined) return known(line);
  const word = (part: string | vscode.ShellQuotedString = ''): string => {
    const text = known(typeof part === 'object' ? part.value : part);
    if (typeof part === 'object' && part.quoting === vscode.ShellQuoting.Weak) return `"${text}"`;
    return typeof part === 'object' || /^[^'"]* [^'"]*$/.test(text) ? commandLine([text]) : text;
  };
  return [command, ...args].map(word).join(' ');
}
