import type { Call, FileEdit } from '@vscode-mcp/api';
import { counted, marker, type PlannedCall, type Writer } from '@vscode-mcp/base';
import { roundTrip } from '@vscode-mcp/editor-kit';
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { applyChange, type FileChange } from './apply-change';
import type { CellMarks } from './cell-marks';
import { kindOf } from './describe';
import type { EditorChange } from './editor-change';
import type { EditInput } from './inputs';
import {
  cellAt,
  openNotebook,
  unchangedCheck,
  sourceOf,
  staleReason,
  type OpenNotebook,
} from './open';
import { placeOnDisk, StoredCells } from './stored-cells';

const { NotebookCellData, NotebookCellKind } = vscode;

export interface EditPlan extends EditorChange {
  readonly input: EditInput;
  readonly opened: OpenNotebook;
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
    input,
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

export async function applyEdit(
  plan: EditPlan,
  { writer, marks }: { writer: Writer; marks: CellMarks },
  call: Call,
): Promise<string> {
  const { old, next } = plan;
  // The file may have changed while the person was asked.
  await roundTrip(call.signal);
  const opened = await openNotebook(plan.opened.file, call);
  const { notebook, file, name } = opened;
  if (opened.isStale) throw new Error(staleReason(opened));
  const onDisk = await readFile(file);
  plan.assertUnchanged();
  const [index, edit, wasDirty] = [plan.index(), editOf(plan), notebook.isDirty];
  const count = notebook.cellCount + Number(!old) - Number(!next);
  const bytes = changeOfFile(plan, onDisk);
  const means = { writer, displayPath: call.displayPath };
  const reach = await applyChange(opened, plan, bytes, means);
  if (old && next && reach !== 'disk only') marks.noteEdit(notebook.cellAt(index));

  call.reportEdits([edit]);

  const done = `${!old ? 'Inserted' : next ? 'Replaced' : 'Deleted'} cell ${index + 1}`;
  const size = `It has ${counted(count, 'cell')}.`;
  if (reach === 'editor only') {
    return `${done} of ${name} in the editor only. It could not be saved on its own, so it is unsaved until the notebook is saved. ${size}`;
  }
  const unsaved = wasDirty ? ' Its other unsaved changes are still only in the editor.' : '';
  const stale = reach === 'disk only' ? `\n${marker('may be stale', staleReason(opened))}` : '';
  return `${done} and saved ${name}. ${size}${unsaved}${stale}`;
}

/** Also gives a new cell its id, which must be the same in the file and in the editor. */
function changeOfFile(plan: EditPlan, before: Buffer): FileChange | undefined {
  const { input, opened, old, next } = plan;
  const { notebook, file } = opened;
  const stored = /\.ipynb$/i.test(file) && isUtf8(before) && StoredCells.of(before.toString());
  if (!stored) return undefined;
  const held = notebook
    .getCells()
    .map((cell) => ({ id: cell.metadata.id as string | undefined, source: sourceOf(cell) }));
  const placeOf = (index: number): number =>
    notebook.isDirty ? placeOnDisk(stored.cells, held, index) : index;
  const index = plan.index();
  const place = index < held.length ? placeOf(index) : stored.cells.length;
  if (place < 0) return undefined;

  const change = { kind: input.kind, source: input.source };
  if (old)
    return {
      before,
      after: Buffer.from(next ? stored.replace(place, change) : stored.delete(place)),
    };
  const id = stored.hasIds ? randomUUID().slice(0, 8) : undefined;
  if (id) next!.metadata = { id, metadata: {} };
  return { before, after: Buffer.from(stored.insert(place, change, id)) };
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
