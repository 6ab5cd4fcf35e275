// The editor saves a notebook whole: with the person's unsaved changes, and with every number as
// JavaScript reads it. So we write the one cell into the file, and the editor's copy follows.
import type { Call } from '@vscode-mcp/api';
import { Deadline, requireWritable, until, type Writer } from '@vscode-mcp/base';
import { realpath, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { NOTICE_MS, RELOAD_MS } from './delays';
import { changeInEditor, saveInEditor, type EditorChange } from './editor-change';
import { sourceOf, type OpenNotebook } from './open';
import { isSameSource } from './stored-cells';

export interface FileChange {
  readonly before: Buffer;
  readonly after: Buffer;
}

/** Where the change now is. */
export type Reach = 'both' | 'editor only' | 'disk only';

/** @param bytes Missing where the cell has no place in the file, or the format is not Jupyter's. */
export async function applyChange(
  opened: OpenNotebook,
  change: EditorChange,
  bytes: FileChange | undefined,
  { writer, displayPath }: { writer: Writer } & Pick<Call, 'displayPath'>,
): Promise<Reach> {
  const { notebook, name } = opened;
  if (!bytes) {
    const wasDirty = notebook.isDirty;
    await changeInEditor(opened, change);
    if (!wasDirty) await saveInEditor(opened);
    return wasDirty ? 'editor only' : 'both';
  }

  const file = await realpath(opened.file);
  await requireWritable(file).catch((cause: unknown) => {
    throw new Error(`Nothing was changed: ${name} is read-only.`, { cause });
  });
  const { atime, mtimeMs } = await stat(file);
  const write = ({ before, after }: FileChange): Promise<void> =>
    writer.commit([{ kind: 'write', path: file, before, after }], displayPath);
  /** The editor refuses to save over a file that is newer than its copy. */
  const keepSavable = (): Promise<void> => utimes(file, atime, new Date(Math.floor(mtimeMs)));

  // A reload would skip a notebook with unsaved changes, and take the cursor out of a changed cell.
  const hasCursor = change.old && change.old.document === vscode.window.activeTextEditor?.document;
  if (notebook.isDirty || hasCursor) {
    await changeInEditor(opened, change);
    // Auto Save may have written it meanwhile, with our change.
    const isWritten = await write(bytes).then(
      () => true,
      () => false,
    );
    if (isWritten) await keepSavable();
    return isWritten || !notebook.isDirty ? 'both' : 'editor only';
  }

  const isLoaded = arrivalCheck(notebook, change);
  await write(bytes);
  await awaitReload(opened, () => isLoaded() || notebook.isDirty);
  if (isLoaded()) return 'both';
  if (!notebook.isDirty) return 'disk only';
  // The person began to type before the reload.
  await keepSavable();
  await changeInEditor(opened, change);
  return 'both';
}

/** Gives a check that the notebook has come to hold this change. */
function arrivalCheck(notebook: vscode.NotebookDocument, change: EditorChange): () => boolean {
  const { old, next } = change;
  const index = change.index();
  // The editor gives an empty notebook one cell.
  const count = notebook.cellCount + Number(!old) - Number(!next);
  return () => {
    if (count === 0) return old!.index < 0;
    if (notebook.cellCount !== count) return false;
    const cell = notebook.cellAt(index);
    return !next || (cell.kind === next.kind && isSameSource(sourceOf(cell), next.value));
  };
}

/** The editor does not watch every place. A watcher of ours makes it, but nothing says from when. */
async function awaitReload({ file }: OpenNotebook, isOver: () => boolean): Promise<void> {
  const deadline = new Deadline(RELOAD_MS);
  const wait = (): Promise<boolean> =>
    until(vscode.workspace.onDidChangeNotebookDocument, isOver, NOTICE_MS);
  if (await wait()) return;
  const pattern = new vscode.RelativePattern(vscode.Uri.file(path.dirname(file)), '*');
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  let isNoticed = false;
  watcher.onDidChange(
    ({ fsPath }) => (isNoticed ||= path.basename(fsPath) === path.basename(file)),
  );
  try {
    while (!(await wait()) && !deadline.isOver) {
      if (!isNoticed) await utimes(file, new Date(), new Date());
    }
  } finally {
    watcher.dispose();
  }
}
