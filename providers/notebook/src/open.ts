import type { CallContext } from '@vscode-mcp/api';
import { cellsOnDisk, counted, errorCode, messageOf, until } from '@vscode-mcp/base';
import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import { RELOAD_MS } from './delays';

export interface OpenNotebook {
  readonly notebook: vscode.NotebookDocument;
  readonly file: string;
  readonly name: string;
  /** The editor holds other cells than the disk, though nothing is unsaved. */
  readonly isStale: boolean;
}

/** Loads a notebook as the editor has it, unsaved changes included. It opens no tab. */
export async function openNotebook(
  given: string,
  context: Pick<CallContext, 'resolvePath' | 'displayPath'> & { signal?: AbortSignal },
): Promise<OpenNotebook> {
  const file = context.resolvePath(given);
  const name = context.displayPath(file);
  const stats = await stat(file).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
  if (!stats?.isFile()) throw new Error(`There is no file ${name}. Give the path of a notebook.`);
  const areOnDisk = await cellsOnDisk(file, name);
  const notebook = await vscode.workspace
    .openNotebookDocument(vscode.Uri.file(file))
    .then(undefined, (cause: unknown) => {
      throw new Error(`The editor cannot open ${name} as a notebook: ${messageOf(cause)}`);
    });
  const isFresh = await until(
    vscode.workspace.onDidChangeNotebookDocument,
    () => notebook.isDirty || areOnDisk(notebook.getCells().map(sourceOf)),
    RELOAD_MS,
    context.signal,
  );
  return { notebook, file, name, isStale: !isFresh };
}

export function staleReason({ name }: OpenNotebook): string {
  return `${name} has changed on disk, and the editor still has the old cells. Try again, or ask the person to reopen it.`;
}

/** @throws If there is no such cell. */
export function cellAt({ notebook, name }: OpenNotebook, number: number): vscode.NotebookCell {
  if (number <= notebook.cellCount) return notebook.cellAt(number - 1);
  throw new Error(
    `There is no cell ${number}: ${name} has ${counted(notebook.cellCount, 'cell')}, from 1.`,
  );
}

export function sourceOf({ document }: vscode.NotebookCell): string {
  return document.getText();
}

/** Gives a check that these cells are still there, with the sources that they have now. */
export function unchangedCheck(
  { name }: OpenNotebook,
  cells: readonly vscode.NotebookCell[],
): () => void {
  const sources = cells.map(sourceOf);
  return () => {
    const isSame = (cell: vscode.NotebookCell, at: number): boolean =>
      cell.index >= 0 && !cell.notebook.isClosed && sourceOf(cell) === sources[at];
    if (cells.every(isSame)) return;
    throw new Error(`Nothing was done: ${name} has changed since you asked. Read it again.`);
  };
}
