// The text of tasks.json, which holds what the editor's tasks leave out: dependencies and matchers.
import { until } from '@vscode-mcp/base';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import {
  forPlatform,
  namedItems,
  parseSettingsFile,
  type Configuration,
} from '../common/configuration';
import { TASKS_RELOAD_MS } from '../delays';

/** Nearest first. A matcher at the top of the file is that of each task with none of its own. */
export function taskEntries(folder: vscode.WorkspaceFolder | undefined): Configuration[] {
  const settings = vscode.workspace.getConfiguration('tasks', folder?.uri);
  const { workspaceFolderValue, workspaceValue, globalValue } = settings.inspect('tasks') ?? {};
  const problemMatcher = settings.get('problemMatcher');
  return [workspaceFolderValue, workspaceValue, globalValue]
    .flatMap((list) => (Array.isArray(list) ? list : []))
    .map((entry) => ({ problemMatcher, ...forPlatform(entry ?? {}) }));
}

/**
 * The editor's copy lags behind a file that an agent has just written.
 * @returns What is wrong with the folder's file, if it cannot be used.
 */
export async function awaitTasksFile({ uri }: vscode.WorkspaceFolder): Promise<string | undefined> {
  const file = path.join(uri.fsPath, '.vscode', 'tasks.json');
  const { content, problem } = parseSettingsFile(await readFile(file, 'utf8').catch(() => ''));
  if (problem) return `${file} ${problem}.`;
  const onDisk = asData((content as Configuration | undefined)?.tasks);
  const isLoaded = (): boolean => {
    const loaded = vscode.workspace.getConfiguration('tasks', uri).inspect('tasks');
    // The editor keeps its copy when only the order of keys changes.
    return onDisk === null || isDeepStrictEqual(onDisk, asData(loaded?.workspaceFolderValue));
  };
  if (await until(vscode.workspace.onDidChangeConfiguration, isLoaded, TASKS_RELOAD_MS)) return;
  return `The editor has not yet read the latest ${file}. Try again, or ask the user to reload the window.`;
}

/** Without the prototypes, which differ from parser to parser. */
function asData(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}

export function taskInputs(folder: vscode.WorkspaceFolder | undefined): Configuration[] {
  const inputs = vscode.workspace.getConfiguration('tasks', folder?.uri).get('inputs');
  return namedItems(inputs, 'id');
}

/** The editor looks a task's inputs up in that task's file, but a copy's in the folder's. */
export function hasInputsElsewhere(folder: vscode.WorkspaceFolder | undefined): boolean {
  const settings = vscode.workspace.getConfiguration('tasks', folder?.uri);
  const { workspaceFolderValue, workspaceValue, globalValue } = settings.inspect('inputs') ?? {};
  return [workspaceValue, globalValue].some(
    (inputs) => inputs && !isDeepStrictEqual(asData(inputs), asData(workspaceFolderValue)),
  );
}
