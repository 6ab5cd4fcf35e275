// A change of one cell, made in the editor's copy of a notebook.
import { messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { OpenNotebook } from './open';

const { NotebookEdit, NotebookRange } = vscode;

export interface EditorChange {
  /** Counts the cells afresh, since the person may have moved them. */
  index(): number;
  /** The cell that goes or changes. */
  readonly old?: vscode.NotebookCell;
  /** What takes its place, or is inserted. */
  readonly next?: vscode.NotebookCellData;
}

export async function changeInEditor(
  { notebook, name }: OpenNotebook,
  change: EditorChange,
): Promise<void> {
  const { old, next } = change;
  const index = change.index();
  const edit = new vscode.WorkspaceEdit();
  if (old && next && old.document.languageId === next.languageId && old.kind === next.kind) {
    edit.set(old.document.uri, [smallestEdit(old.document, next.value)]);
  } else {
    const range = new NotebookRange(index, old ? index + 1 : index);
    edit.set(notebook.uri, [NotebookEdit.replaceCells(range, next ? [next] : [])]);
  }
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new Error(
      `The editor refused to change ${name}. It may be read-only, or being typed in.`,
    );
  }
}

export async function saveInEditor({ notebook, name }: OpenNotebook): Promise<void> {
  // The editor also says no where the person has typed again since the write.
  let wasWritten = false;
  const listener = vscode.workspace.onDidSaveNotebookDocument(
    (it) => (wasWritten ||= it === notebook),
  );
  const failure = await notebook
    .save()
    .then((isSaved) => (isSaved ? '' : 'it may have changed on disk'), messageOf);
  listener.dispose();
  if (failure && !wasWritten) {
    throw new Error(
      `The cell is changed in the editor, but ${name} could not be saved: ${failure}. Ask the person to save it.`,
    );
  }
}

/** Leaves the two ends alone, and with them a cursor that is there. */
function smallestEdit(document: vscode.TextDocument, source: string): vscode.TextEdit {
  const eol = document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
  const pieces = (text: string): string[] => text.match(/\r\n|[^]/gu) ?? [];
  const [from, to] = [pieces(document.getText()), pieces(source.replace(/\r\n?|\n/g, eol))];
  const most = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < most && from[head] === to[head]) head++;
  while (head + tail < most && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const at = (count: number): vscode.Position =>
    document.positionAt(from.slice(0, count).join('').length);
  const text = to.slice(head, to.length - tail).join('');
  return vscode.TextEdit.replace(new vscode.Range(at(head), at(from.length - tail)), text);
}
