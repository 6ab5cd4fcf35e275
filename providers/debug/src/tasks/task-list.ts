import { someOf, TIMED_OUT, within } from '@vscode-mcp/base';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Configuration } from '../common/configuration';
import { lines } from '../common/text';
import { TASK_LIST_MS } from '../delays';
import { commandOf } from './command';
import { commandsOf, type PlannedTask } from './planned-task';
import { awaitTasksFile, hasInputsElsewhere, taskEntries } from './tasks-file';

interface ListedTask {
  /** As the editor shows it, and `dependsOn` names it. */
  readonly label: string;
  readonly folder?: vscode.WorkspaceFolder;
  readonly task?: vscode.Task;
  readonly entry?: Configuration;
}

/** The window's tasks at one moment. */
export class TaskList {
  private constructor(
    private readonly known: readonly ListedTask[],
    /** What is wrong with each folder's tasks.json, by the folder's index. */
    readonly problems: readonly (string | undefined)[],
    /** The entries of tasks.json that the editor made no task of. */
    private readonly dropped: readonly ListedTask[],
  ) {}

  static async fetch(): Promise<TaskList> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const problems = await Promise.all(folders.map(awaitTasksFile));
    const tasks = await within(vscode.tasks.fetchTasks(), TASK_LIST_MS);
    if (tasks === TIMED_OUT)
      throw new Error(`The editor did not list its tasks in ${TASK_LIST_MS / 1000} s. Try again.`);
    const entries = new Map(
      [undefined, ...folders].map((each) => [each?.index, taskEntries(each)]),
    );
    const known = tasks.map((task): ListedTask => {
      const folder = folderOf(task);
      const entry = entries.get(folder?.index)?.find((each) => describes(each, task));
      return { label: String(entry?.label ?? labelOf(task)), folder, task, entry };
    });
    const dropped: ListedTask[] = [];
    for (const folder of folders) {
      for (const entry of entries.get(folder.index)!) {
        const { label, dependsOn, command, type } = entry;
        const isKnown = known.some((each) => each.label === label && isSeenFrom(folder, each));
        if (typeof label !== 'string' || isKnown) continue;
        // The editor may leave out a task that only names others.
        const isGroup = dependsOn && !command && /^(shell|process)$/.test(String(type ?? 'shell'));
        (isGroup ? known : dropped).push({ label, folder, entry });
      }
    }
    return new TaskList(known, problems, dropped);
  }

  /** One line for each. */
  describe(): string[] {
    const rows = this.known.map((each) => {
      const { task, entry, folder } = each;
      const after = [entry?.dependsOn ?? []].flat().map((it) => JSON.stringify(it));
      const facts = [
        task && commandOf(task, folder?.uri.fsPath)?.command,
        after.length > 0 && `[after ${after.join(', ')}]`,
        task?.isBackground && '[background]',
      ];
      return `${JSON.stringify(this.nameOf(each))}: ${facts.filter(Boolean).join(' ')}`;
    });
    return [...rows, ...this.dropped.map(whyDropped)];
  }

  /**
   * @param reference A label, `label (folder)`, or what else a `preLaunchTask` can be.
   * @param folder Where a label that several folders have is looked up.
   * @throws If there is no such task, with the names that there are.
   */
  plan(reference: unknown, folder?: vscode.WorkspaceFolder): PlannedTask {
    const planned = new Map<ListedTask, PlannedTask>();
    const visit = (known: ListedTask, way: readonly ListedTask[]): PlannedTask => {
      if (way.includes(known)) {
        const circle = [...way, known].map(({ label }) => JSON.stringify(label)).join(' → ');
        throw new Error(`Tasks depend on each other: ${circle}. Mend tasks.json.`);
      }
      const dependencies = (): PlannedTask[] =>
        [known.entry?.dependsOn ?? []]
          .flat()
          .map((each) => visit(this.find(each, known.folder), [...way, known]));
      if (!planned.has(known)) planned.set(known, plannedFrom(known, dependencies()));
      return planned.get(known)!;
    };
    return visit(this.find(reference, folder), []);
  }

  private find(reference: unknown, folder: vscode.WorkspaceFolder | undefined): ListedTask {
    const seen = this.known.filter((each) => isSeenFrom(folder, each));
    const exact = seen.filter((each) =>
      [each.label, this.nameOf(each)].includes(String(reference)),
    );
    const matches = exact.length > 0 ? exact : seen.filter((each) => isMeant(each, reference));
    const inFolders = matches.filter((each) => each.folder);
    if (matches[0] && (folder || inFolders.length < 2)) return inFolders[0] ?? matches[0];
    const dropped = this.dropped.find(
      (each) => each.label === reference && isSeenFrom(folder, each),
    );
    if (dropped && !matches[0]) throw new Error(lines(whyDropped(dropped), ...this.problems));
    const names = (matches[0] ? matches : seen).map((each) => JSON.stringify(this.nameOf(each)));
    throw new Error(
      lines(
        `The task ${JSON.stringify(reference)} ${matches[0] ? 'can mean several' : 'does not exist'}. ` +
          `Tasks: ${someOf(names, 50).join(', ') || 'none'}.`,
        ...this.problems,
      ),
    );
  }

  private nameOf(known: ListedTask): string {
    const isShared = this.known.some((each) => each !== known && each.label === known.label);
    return isShared && known.folder ? `${known.label} (${known.folder.name})` : known.label;
  }
}

/** @throws If the editor, which looks a task up when it runs it, could now run something else. */
export async function assertTaskUnchanged(planned: PlannedTask): Promise<void> {
  const now = (await TaskList.fetch()).plan(planned.name, planned.folder);
  if (isDeepStrictEqual(commandsOf(now), commandsOf(planned))) return;
  throw new Error(
    `The task "${planned.name}" changed while this call waited, so nothing ran. Call again.`,
  );
}

export function taskKey(task: vscode.Task): string {
  return `${folderOf(task)?.uri ?? ''} ${task.source} ${task.name}`;
}

function plannedFrom(
  { label, folder, task, entry }: ListedTask,
  dependencies: readonly PlannedTask[],
): PlannedTask {
  const command = task && commandOf(task, folder?.uri.fsPath);
  const matchers = [entry?.problemMatcher ?? task?.problemMatchers ?? []].flat();
  const hasInlineMatcher = matchers.some((each) => typeof each !== 'string');
  const canBeCopied =
    !command ||
    (!(
      task.execution instanceof vscode.CustomExecution &&
      (task.isBackground || hasInlineMatcher)
    ) &&
      (entry !== undefined || !isConfigured(task)) &&
      !(JSON.stringify(command).includes('${input:') && hasInputsElsewhere(folder)));
  return {
    key: task ? taskKey(task) : `${folder?.uri} ${label}`,
    name: label,
    folder,
    task: command && task,
    command,
    matchers,
    dependencies,
    inSequence: entry?.dependsOrder === 'sequence',
    canBeCopied,
  };
}

function whyDropped({ label, entry }: ListedTask): string {
  const { type = 'process', command } = entry!;
  let cause = 'The Tasks channel of its Output panel says why';
  if (type !== 'shell' && type !== 'process')
    cause = `No extension makes a task of the type ${JSON.stringify(type)} from it`;
  else if (!command) cause = 'It has no command';
  return `The task ${JSON.stringify(label)} is in tasks.json, but the editor dropped it. ${cause}.`;
}

function folderOf({ scope }: vscode.Task): vscode.WorkspaceFolder | undefined {
  return typeof scope === 'object' ? scope : undefined;
}

function isSeenFrom(folder: vscode.WorkspaceFolder | undefined, known: ListedTask): boolean {
  return !folder || !known.folder || known.folder.index === folder.index;
}

function isConfigured({ source }: vscode.Task): boolean {
  return /^(Workspace|User)$/.test(source);
}

function labelOf(task: vscode.Task): string {
  return isConfigured(task) ? task.name : `${task.source}: ${task.name}`;
}

/** An entry with no label adds to an extension's task, which it names by its definition. */
function describes(entry: Configuration, task: vscode.Task): boolean {
  if (entry.label !== undefined) return isConfigured(task) && entry.label === task.name;
  const definition = Object.entries(task.definition);
  return isConfigured(task) && definition.every(([key, value]) => entry[key] === value);
}

function isMeant({ task }: ListedTask, reference: unknown): boolean {
  if (!task) return false;
  if (reference === '${defaultBuildTask}') {
    return task.group?.id === vscode.TaskGroup.Build.id && task.group.isDefault === true;
  }
  if (typeof reference !== 'object') return reference === task.name;
  return Object.entries(reference ?? {}).every(([key, value]) => task.definition[key] === value);
}
