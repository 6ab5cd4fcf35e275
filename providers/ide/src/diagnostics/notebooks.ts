import { until } from '@vscode-mcp/kit';
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { decodeFile } from '../text/file-text';

interface StoredNotebook {
  readonly cells?: readonly { source?: string | string[] }[];
}

const RELOAD_TIMEOUT_MS = 3000;

export function isNotebook(file: string): boolean {
  return file.toLowerCase().endsWith('.ipynb');
}

/** The notebook as on disk, unless the person has unsaved edits in it. */
export async function loadNotebook(
  answer: Answer,
  uri: vscode.Uri,
): Promise<vscode.NotebookDocument> {
  const { workspace } = vscode;
  const name = answer.path(uri);
  const notebook = await answer.wait(workspace.openNotebookDocument(uri));
  if (notebook.isDirty) {
    answer.note(
      'may be stale',
      `analysed the editor's unsaved text of ${name}, not the text on disk`,
    );
    return notebook;
  }
  const { text } = await decodeFile(await readFile(uri.fsPath));
  const { cells = [] } = JSON.parse(text || '{}') as StoredNotebook;
  const joined = (texts: string[]): string => texts.join('\0').replace(/\r\n/g, '\n');
  const stored = joined(cells.map(({ source = '' }) => [source].flat().join('')));
  const isCurrent = (): boolean =>
    joined(notebook.getCells().map(({ document }) => document.getText())) === stored;
  if (
    !(await until(
      workspace.onDidChangeNotebookDocument,
      isCurrent,
      RELOAD_TIMEOUT_MS,
      answer.call.signal,
    ))
  ) {
    answer.doubt('may be stale', `the editor has not reloaded ${name}`);
  }
  return notebook;
}
