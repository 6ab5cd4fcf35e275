import { cellsOnDisk } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import type { ResultBuilder } from '../result-builder';
import { markUnsaved } from '../workspace/documents';

const reloaded = new WeakSet<vscode.NotebookDocument>();

export function isNotebook(file: string): boolean {
  return file.toLowerCase().endsWith('.ipynb');
}

/** The notebook as on disk, unless the person has unsaved edits in it. */
export async function loadNotebook(
  result: ResultBuilder,
  uri: vscode.Uri,
): Promise<{ notebook: vscode.NotebookDocument; wasReloaded: boolean }> {
  const { workspace } = vscode;
  const name = result.path(uri);
  const notebook = await result.wait(workspace.openNotebookDocument(uri));
  if (notebook.isDirty) {
    markUnsaved(result, [notebook]);
    return { notebook, wasReloaded: false };
  }
  const areOnDisk = await cellsOnDisk(uri.fsPath, name);
  const isCurrent = (): boolean =>
    areOnDisk(notebook.getCells().map(({ document }) => document.getText()));
  if (!isCurrent()) reloaded.add(notebook);
  if (!(await result.until(workspace.onDidChangeNotebookDocument, isCurrent, DELAY_MS.reload))) {
    result.blocker('may be stale', `the editor has not reloaded ${name}`);
  }
  return { notebook, wasReloaded: reloaded.has(notebook) };
}
