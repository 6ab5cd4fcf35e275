import type { Call, FileEdit } from '@vscode-mcp/api';
import { counted, messageOf, type PlannedCall } from '@vscode-mcp/base';
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { CellMarks } from './cell-marks';
import { kindOf } from './describe';
import type { EditInput } from './inputs';
import { cellAt, unchangedCheck, sourceOf, staleReason, type OpenNotebook } from './open';

const { NotebookCellData, NotebookCellKind, NotebookEdit, NotebookRange } = vscode;

export interface EditPlan {
  readonly opened: OpenNotebook;
  /** The cell that goes or changes. */
  readonly old?: vscode.NotebookCell;
  /** What takes its place, or is inserted. */
  readonly next?: vscode.NotebookCellData;
  /** Counts the cells afresh, since the person may have moved them. */
  index(): number;
  assertUnchanged(): void;
}

export function planEdit(
  input: EditInput,
  opened: OpenNotebook,
  marks: CellMarks,
): PlannedCall<EditPlan> {
  const { action, cell: number, source, kind } = input;
  const { notebook, file, name } = opened;
  if (opened.isStale) throw new Error(staleReason(opened));
  if (action === 'delete' && (source ?? kind) !== undefined) {
    throw new Error('delete takes no source or kind. To change a cell, use replace.');
  }
  if (action !== 'delete' && source === undefined && (action === 'insert' || !kind)) {
    throw new Error(`${action} needs source: the whole text of the cell.`);
  }
  const isAtEnd = action === 'insert' && number === notebook.cellCount + 1;
  const anchor = isAtEnd ? undefined : cellAt(opened, number);
  const old = action === 'insert' ? undefined : anchor;
  if (old && notebook.isDirty && marks.unseen.has(old.document)) {
    throw new Error(
      `Cell ${number} of ${name} holds unsaved text of the person's that you have not seen. Use notebook_read first.`,
    );
  }
  const next = action === 'delete' ? undefined : dataFor(input, notebook, old);
  const plan = {
    opened,
    old,
    next,
    index: () => anchor?.index ?? notebook.cellCount,
    assertUnchanged: unchangedCheck(opened, anchor ? [anchor] : []),
  };
  const verb = { replace: 'Replace', insert: 'Insert a new', delete: 'Delete' }[action];
  return {
    summary: `${verb} cell ${number} of ${name}`,
    writes: [file],
    preview: () => [editOf(plan)],
    plan,
  };
}

export async function applyEdit(plan: EditPlan, call: Call): Promise<string> {
  const { opened, old, next } = plan;
  const { notebook, file, name } = opened;
  plan.assertUnchanged();
  const [index, edit, wasDirty] = [plan.index(), editOf(plan), notebook.isDirty];
  const before = old && dataOf(old);
  await change(notebook, index, old, next, name);

  const written = await readFile(file);
  call.reportEdits([edit], async () => {
    const now = await vscode.workspace.openNotebookDocument(notebook.uri);
    if (now.isDirty || !written.equals(await readFile(file))) {
      throw new Error(`${name} has changed since.`);
    }
    await change(now, index, next && now.cellAt(index), before, name);
  });
  const verb = !old ? 'Inserted' : next ? 'Replaced' : 'Deleted';
  const also = wasDirty ? ', with the changes that were unsaved in the editor' : '';
  return `${verb} cell ${index + 1} and saved ${name}${also}. It has ${counted(notebook.cellCount, 'cell')}.`;
}

async function change(
  notebook: vscode.NotebookDocument,
  index: number,
  old: vscode.NotebookCell | undefined,
  next: vscode.NotebookCellData | undefined,
  name: string,
): Promise<void> {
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

function dataFor(
  { source, kind }: EditInput,
  notebook: vscode.NotebookDocument,
  old: vscode.NotebookCell | undefined,
): vscode.NotebookCellData {
  const value = source ?? sourceOf(old!);
  if (old && (kind ?? kindOf(old)) === kindOf(old)) return Object.assign(dataOf(old), { value });
  const data =
    kind === 'markdown'
      ? new NotebookCellData(NotebookCellKind.Markup, value, 'markdown')
      : new NotebookCellData(NotebookCellKind.Code, value, languageOf(notebook));
  return Object.assign(data, { metadata: old?.metadata });
}

function dataOf(cell: vscode.NotebookCell): vscode.NotebookCellData {
  const { kind, document, metadata, outputs, executionSummary } = cell;
  const data = new NotebookCellData(kind, sourceOf(cell), document.languageId);
  return Object.assign(data, { metadata, outputs: [...outputs], executionSummary });
}

function languageOf(notebook: vscode.NotebookDocument): string {
  const { language_info, kernelspec } = notebook.metadata.metadata ?? {};
  const code = notebook.getCells().find((cell) => kindOf(cell) === 'code');
  return code?.document.languageId ?? language_info?.name ?? kernelspec?.language ?? 'python';
}

/** The cell's source stands for the file, whose JSON nobody could read as a diff. */
function editOf({ opened, old, next }: EditPlan): FileEdit {
  return { path: opened.file, before: old ? sourceOf(old) : '', after: next?.value ?? '' };
}
