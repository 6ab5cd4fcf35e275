// No API runs a cell in another extension's kernel. All that leans on the editor's commands is here.
import { TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { KERNEL_LOOKUP_MS, SHOW_MS } from '../delays';

/** What the editor calls, with no arguments, when a cell is run and no kernel is chosen. */
const PICK_KERNEL = '_notebook.selectKernel';
const NOT_SHOWN = 'Nothing was run: the editor has not shown the notebook yet. Try again.';

/** The commands act on the active notebook unless the one that they are given is in view. */
export async function bringIntoView(notebook: vscode.NotebookDocument): Promise<void> {
  if (isInView(notebook)) return;
  const { window, ViewColumn } = vscode;
  const options = { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false };
  if ((await within(window.showNotebookDocument(notebook, options), SHOW_MS)) === TIMED_OUT) {
    throw new Error(NOT_SHOWN);
  }
}

/**
 * Hands cells to the kernel. No API tells whether one is chosen, so for that moment a command of
 * ours stands in for the editor's picker.
 * @param queued Resolves once the editor has queued a cell.
 * @returns `handled` resolves once the kernel's extension is done with the request.
 */
export async function startCells(
  cells: readonly vscode.NotebookCell[],
  queued: Promise<void>,
): Promise<{ hasKernel: boolean; handled: Promise<unknown> }> {
  let hasKernel = true;
  const standIn = vscode.commands.registerCommand(PICK_KERNEL, (...args: unknown[]) => {
    if (args.length === 0) return void (hasKernel = false);
    // The person, or another extension, wants the real one.
    standIn.dispose();
    return vscode.commands.executeCommand(PICK_KERNEL, ...args);
  });
  try {
    const handled = onCells('notebook.cell.execute', cells);
    await Promise.race([handled, queued]);
    // With no kernel, the request ends at once. With one, it may last as long as the cells.
    await within(handled, KERNEL_LOOKUP_MS);
    return { hasKernel, handled };
  } finally {
    standIn.dispose();
  }
}

export async function cancelCells(cells: readonly vscode.NotebookCell[]): Promise<void> {
  await onCells('notebook.cell.cancelExecution', cells);
}

async function onCells(command: string, cells: readonly vscode.NotebookCell[]): Promise<unknown> {
  const { notebook } = cells[0]!;
  if (!isInView(notebook)) throw new Error(NOT_SHOWN);
  const ranges = cells.map(({ index }) => ({ start: index, end: index + 1 }));
  return vscode.commands.executeCommand(command, { ranges, document: notebook.uri });
}

function isInView(notebook: vscode.NotebookDocument): boolean {
  return vscode.window.visibleNotebookEditors.some((editor) => editor.notebook === notebook);
}
