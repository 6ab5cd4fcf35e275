import { counted, realPath } from '@vscode-mcp/kit';
import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { isShownAs } from '../text/file-text';
import { named } from '../text/listing';
import { decode, loadedDocument, loadedDocuments, refresh } from '../workspace/documents';
import { ChangeSet, type ExistenceOptions, type FileChange } from './change-set';

/** One step of a WorkspaceEdit. Its public methods show only the text edits. */
interface EditEntry {
  readonly uri?: vscode.Uri;
  readonly edit?: Partial<vscode.TextEdit>;
  readonly from?: vscode.Uri;
  readonly to?: vscode.Uri;
  readonly options?: ExistenceOptions & { readonly contents?: Uint8Array };
}

const MAX_LISTED_LINES = 10;

/** Works out what an edit does to the files, and writes nothing. */
export async function planEdit(answer: Answer, edit: vscode.WorkspaceEdit): Promise<ChangeSet> {
  const changes = new ChangeSet({
    decode: (file, bytes) => decode(vscode.Uri.file(file), bytes),
    displayPath: answer.call.displayPath,
  });
  // Text edits refer to the text as it was after the last file operation.
  const batches = new Map<string, vscode.TextEdit[]>();
  const applyBatches = async (): Promise<void> => {
    requireNoUnsavedEdits(answer, [...batches.keys()]);
    for (const [file, edits] of batches) await changes.edit(file, edits);
    batches.clear();
  };
  for (const { uri, edit: textEdit, from, to, options } of entriesOf(edit)) {
    if (uri && textEdit?.range && textEdit.newText !== undefined) {
      const batch = batches.get(pathOf(uri)) ?? [];
      batches.set(pathOf(uri), batch);
      batch.push(textEdit as vscode.TextEdit);
      continue;
    }
    await applyBatches();
    if (from && to) await changes.move(pathOf(from), pathOf(to), options);
    else if (to) await changes.create(pathOf(to), Buffer.from(options?.contents ?? []), options);
    else if (from) await changes.delete(pathOf(from));
    else throw new Error('Nothing was changed: this edit needs a person at the editor.');
  }
  await applyBatches();
  return changes;
}

/**
 * Writes the files itself, for the editor's own saving would also format them, unify their
 * line ends and open tabs. Resolves to the list of them.
 */
export async function save(answer: Answer, changes: ChangeSet): Promise<string> {
  answer.requireCertainty();
  const files = changes.changes.map(({ file }) => file);
  await answer.call.confirmWrites(files);
  for (const { file, before } of changes.changes) await requireSameText(answer, file, before);
  requireNoUnsavedEdits(answer, files);
  answer.call.signal.throwIfAborted();
  await changes.commit();
  const documents = files.flatMap((file) => loadedDocument(vscode.Uri.file(file)) ?? []);
  await Promise.all(documents.map((document) => refresh(answer, document)));
  return describeChanges(answer, changes);
}

export function describeChanges({ call }: Answer, { changes }: ChangeSet): string {
  const moved = new Set(changes.map(({ movedFrom }) => movedFrom));
  const describe = ({ before, after, movedFrom, replacements }: FileChange): string => {
    if (!after) return 'deleted';
    if (!before) return movedFrom ? `renamed from ${call.displayPath(movedFrom)}` : 'created';
    const lines = [...new Set(replacements.map(({ line }) => line))];
    const where =
      lines.length > MAX_LISTED_LINES ? counted(lines.length, 'line') : `line ${lines.join(', ')}`;
    return lines.length > 0 ? `${counted(replacements.length, 'edit')} on ${where}` : 'replaced';
  };
  return changes
    .filter(({ file, after }) => after || !moved.has(file))
    .map((change) => `${call.displayPath(change.file)}: ${describe(change)}`)
    .sort()
    .join('\n');
}

/** @throws If the person has unsaved edits in one of the files, by whatever path. */
export function requireNoUnsavedEdits(answer: Answer, files: readonly string[]): void {
  const dirty = loadedDocuments().filter(({ isDirty }) => isDirty);
  if (dirty.length === 0) return;
  const real = new Set(files.map(realPath));
  const names = dirty
    .filter(({ fileName }) => real.has(realPath(fileName)))
    .map(({ uri }) => answer.path(uri));
  if (names.length === 0) return;
  throw new Error(
    `Nothing was changed: the person has unsaved edits in ${named(names)}. Ask them to save or revert first.`,
  );
}

/** The edit fits only the text from which it was computed. */
async function requireSameText(
  answer: Answer,
  file: string,
  bytes: Buffer | undefined,
): Promise<void> {
  if (!bytes) return;
  const refuse = (problem: string): never => {
    throw new Error(`Nothing was changed: ${answer.call.displayPath(file)} ${problem}.`);
  };
  // A time in the future comes from a file server's clock, and tells nothing.
  const writtenAt = Math.floor((await stat(file)).mtimeMs);
  if (writtenAt > answer.caughtUpAt && writtenAt <= Date.now()) {
    refuse('changed on disk meanwhile. Try again');
  }

  const document = loadedDocument(vscode.Uri.file(file));
  if (!document || document.isDirty) return;
  const content = await decode(document.uri, bytes);
  if (!isShownAs(content, document.getText()))
    refuse('is newer on disk than in the editor. Try again');
  if (!isShownAs({ ...content, hasStrayBytes: false }, document.getText())) {
    refuse('is in an encoding that can be edited only with VS Code 1.100 or later');
  }
}

export function entriesOf(edit: vscode.WorkspaceEdit): readonly EditEntry[] {
  return (edit as unknown as { _allEntries(): EditEntry[] })._allEntries();
}

function pathOf(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return uri.fsPath;
  throw new Error(
    `Nothing was changed: the edit reaches ${uri.toString(true)}, which is not a file.`,
  );
}
