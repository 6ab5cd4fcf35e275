import type { PlannedCommand } from '@vscode-mcp/api';
import type * as vscode from 'vscode';

/** A task with all that it depends on. */
export interface PlannedTask {
  /** Tells it from a task of that name in another folder. */
  readonly key: string;
  readonly name: string;
  readonly folder?: vscode.WorkspaceFolder;
  /** Missing, as is `command`, where it only names other tasks. */
  readonly task?: vscode.Task;
  readonly command?: PlannedCommand;
  readonly matchers: readonly unknown[];
  readonly dependencies: readonly PlannedTask[];
  readonly inSequence: boolean;
  /** A copy does the same. It has only its folder's inputs, and we cannot read an extension's own output. */
  readonly canBeCopied: boolean;
}

/** A task and all that it depends on, each once, in an order in which they can run. */
export function stepsOf(task: PlannedTask): PlannedTask[] {
  return [...new Set([...task.dependencies.flatMap(stepsOf), task])];
}

export function commandsOf(task: PlannedTask | undefined): PlannedCommand[] {
  return task ? stepsOf(task).flatMap(({ command }) => command ?? []) : [];
}
