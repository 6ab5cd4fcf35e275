import { cellsOnDisk, until } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { ResultBuilder } from '../result-builder';

const RELOAD_TIMEOUT_MS = 3000;

export function isNotebook(file: string): boolean {
  return file.toLowerCase().endsWith('.ipynb');
}

/** The notebook as on disk, unless the person has unsaved edits in it. */
export async function loadNotebook(
  result: ResultBuilder,
  uri: vscode.Uri,
): Promise<vscode.NotebookDocument> {
  const { workspace } = vscode;
  const name = result.path(uri);
  const notebook = await result.wait(workspace.openNotebookDocument(uri));
  if (notebook.isDirty) {
    result.caveat(
      'may be stale',
      `analysed the editor's unsaved text of ${name}, not the text on disk`,
    );
    return notebook;
  }
  const areOnDisk = await cellsOnDisk(uri.fsPath, name);
  const isCurrent = (): boolean =>
    areOnDisk(notebook.getCells().map(({ document }) => document.getText()));
  if (
    !(await until(
      workspace.onDidChangeNotebookDocument,
      isCurrent,
      RELOAD_TIMEOUT_MS,
      result.call.signal,
    ))
  ) {
    result.blocker('may be stale', `the editor has not reloaded ${name}`);
  }
  return notebook;
}
