import { unsavedFiles, type Typing } from '@vscode-mcp/editor-kit';
import { ConcurrentWrite, counted, filesUnder, pathsOf, type Writer } from '@vscode-mcp/base';
import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { DELAY_MS } from '../delays';
import { ChangeSet, isUnder, moved, type FileChange } from '../files/change-set';
import { isTextEntry, type EditEntry } from '../internals/edit-entries';
import type { ResultBuilder } from '../result-builder';
import { isShownAs } from '../text/file-text';
import type { TextEdit } from '../text/text-edits';
import { inOtherCheckout } from '../workspace/checkouts';
import { decode, loadedDocument } from '../workspace/documents';
import { keepingView } from './keep-view';
import { requireAsShown, textsOf } from './preview';

const MAX_LISTED_LINES = 10;

/** Works out what an edit does to the files, and writes nothing. */
export async function planEdit(
  result: ResultBuilder,
  entries: readonly EditEntry[],
): Promise<ChangeSet> {
  const changes = new ChangeSet({
    decode: (file, bytes) => decode(vscode.Uri.file(file), bytes),
    displayPath: result.call.displayPath,
  });
  // Text edits refer to the text as it was after the last file operation.
  const batches = new Map<string, TextEdit[]>();
  const applyBatches = async (): Promise<void> => {
    requireNoUnsavedEdits(result, [...batches.keys()]);
    for (const [file, edits] of batches) await changes.edit(file, edits);
    batches.clear();
  };
  for (const entry of entries) {
    if (isTextEntry(entry)) {
      const batch = batches.get(pathOf(entry.uri)) ?? [];
      batches.set(pathOf(entry.uri), batch);
      batch.push(entry.edit);
      continue;
    }
    await applyBatches();
    const { from, to, options } = entry;
    if (from && to) await changes.move(pathOf(from), pathOf(to), options);
    else if (to) await changes.create(pathOf(to), Buffer.from(options?.contents ?? []), options);
    else if (from) await changes.delete(pathOf(from));
    else throw new Error('Nothing was changed: this edit needs a person at the editor.');
  }
  await applyBatches();
  return changes;
}

/** Brings edits to the disk, to the person's editors and to the record. */
export class Saver {
  constructor(
    private readonly writer: Writer,
    private readonly typing: Typing,
  ) {}

  /**
   * Writes the files itself, for the editor's own saving would also format them, unify their
   * line ends and open tabs. Resolves to the list of them.
   * @param subject The file that the call is about.
   */
  async save(result: ResultBuilder, changes: ChangeSet, subject: string): Promise<string> {
    result.requireNoBlocker();
    const files = changes.steps.flatMap(pathsOf);
    requireOneCheckout(result, subject, files);
    await result.call.confirmWrites([...files, ...(await contentsOfMoves(changes))]);
    await this.awaitPause(result, files);
    await inBatches(changes.changes, AT_ONCE.reads, (change) => requireSameText(result, change));
    const edits = await textsOf(changes);
    requireAsShown(result.call, edits);
    result.call.signal.throwIfAborted();
    requireNoUnsavedEdits(result, files);
    const { steps } = changes;
    await keepingView(result, steps, () => this.writer.commit(steps, result.call.displayPath));
    result.call.reportEdits(edits);
    return describeChanges(result, changes);
  }

  /** With automatic saving, a file that the person is typing in is often without unsaved edits. */
  async awaitPause(result: ResultBuilder, files: readonly string[]): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !files.some((file) => isUnder(document.fileName, file))) return;
    if (await this.typing.pause(DELAY_MS.typingPause, result.call.signal, document)) return;
    const name = result.path(document.uri);
    throw new Error(`Nothing was changed: the person is typing in ${name}. Try again later.`);
  }
}

export function describeChanges({ call }: ResultBuilder, { changes, moves }: ChangeSet): string {
  const describe = ({ before, after, replacements }: FileChange): string => {
    if (!after) return 'deleted';
    if (!before) return 'created';
    const lines = [...new Set(replacements.map(({ line }) => line))].sort((a, b) => a - b);
    const where =
      lines.length > MAX_LISTED_LINES ? counted(lines.length, 'line') : `line ${lines.join(', ')}`;
    return lines.length > 0 ? `${counted(replacements.length, 'edit')} on ${where}` : 'replaced';
  };
  return [
    ...moves.map(
      ({ from, path }) => `${call.displayPath(path)}: renamed from ${call.displayPath(from)}`,
    ),
    ...changes.map((change) => `${call.displayPath(change.file)}: ${describe(change)}`),
  ]
    .sort()
    .join('\n');
}

/** @throws If the person has unsaved edits in one of the files or folders, by whatever path. */
export function requireNoUnsavedEdits(result: ResultBuilder, files: readonly string[]): void {
  const unsaved = unsavedFiles(files);
  if (unsaved.length === 0) return;
  throw new Error(
    `Nothing was changed: the person has unsaved edits in ${result.names(unsaved)}. Ask them to save or revert first.`,
  );
}

function requireOneCheckout(
  result: ResultBuilder,
  subject: string,
  files: readonly string[],
): void {
  const foreign = files.filter(inOtherCheckout(subject));
  if (foreign.length === 0) return;
  throw new Error(
    `Nothing was changed: the edit reaches another git worktree than that of ${result.path(subject)}, in ${result.names(foreign)}. The project's configuration or links join the two.`,
  );
}

/** A protected file can lie inside a folder that moves. */
async function contentsOfMoves({ moves }: ChangeSet): Promise<string[]> {
  const lists = await Promise.all(
    moves.map(async ({ from, path }) =>
      (await filesUnder(from)).flatMap((file) => [file, moved(file, from, path)]),
    ),
  );
  return lists.flat();
}

/** The edit fits only the text from which it was computed. */
async function requireSameText(
  result: ResultBuilder,
  { origin, before }: FileChange,
): Promise<void> {
  if (!before) return;
  const refusal = `Nothing was changed: ${result.path(origin)}`;
  // A file that is renamed into place has an older mtime. A time in the future comes from a file
  // server's clock, and tells nothing.
  const writtenAt = Math.floor((await stat(origin)).ctimeMs);
  if (writtenAt > result.caughtUpAt && writtenAt <= Date.now()) {
    throw new ConcurrentWrite(`${refusal} changed on disk meanwhile.`);
  }

  const document = loadedDocument(vscode.Uri.file(origin));
  if (!document || document.isDirty) return;
  const content = await decode(document.uri, before);
  if (!isShownAs(content, document.getText())) {
    throw new ConcurrentWrite(`${refusal} is newer on disk than in the editor.`);
  }
  if (!isShownAs({ ...content, hasStrayBytes: false }, document.getText())) {
    throw new Error(
      `${refusal} is in an encoding that can be edited only with VS Code 1.100 or later.`,
    );
  }
}

function pathOf(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return uri.fsPath;
  throw new Error(
    `Nothing was changed: the edit reaches ${uri.toString(true)}, which is not a file.`,
  );
}
