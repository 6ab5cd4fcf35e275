// The text of tasks.json, which holds what the editor's tasks leave out: dependencies and matchers.
import { until } from '@vscode-mcp/kit';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import {
  forPlatform,
  namedItems,
  parseSettingsFile,
  type Configuration,
} from '../common/settings-file';

const RELOAD_TIMEOUT_MS = 5000;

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
 * @returns What is wrong with each file that cannot be used.
 */
export async function awaitTaskFiles(): Promise<string[]> {
  const problems = (vscode.workspace.workspaceFolders ?? []).map(async ({ uri }) => {
    const file = path.join(uri.fsPath, '.vscode', 'tasks.json');
    const text = await readFile(file, 'utf8').catch(() => undefined);
    if (text === undefined) return [];
    const { content, problem } = parseSettingsFile(text);
    if (problem) return `${file} ${problem}.`;
    const onDisk = JSON.stringify((content as Configuration | undefined)?.tasks);
    const isLoaded = (): boolean =>
      onDisk === undefined ||
      onDisk ===
        JSON.stringify(
          vscode.workspace.getConfiguration('tasks', uri).inspect('tasks')?.workspaceFolderValue,
        );
    const loaded = await until(
      vscode.workspace.onDidChangeConfiguration,
      isLoaded,
      RELOAD_TIMEOUT_MS,
    );
    return loaded
      ? []
      : `The editor has not yet read the latest ${file}. Try again, or ask the user to reload the window.`;
  });
  return (await Promise.all(problems)).flat();
}

export function taskInputs(folder: vscode.WorkspaceFolder | undefined): Configuration[] {
  const inputs = vscode.workspace.getConfiguration('tasks', folder?.uri).get('inputs');
  return namedItems(inputs, 'id');
}
