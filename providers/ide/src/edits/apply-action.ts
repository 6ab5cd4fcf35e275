import { onDidPressKey, roundTrip, unsavedFiles } from '@vscode-mcp/editor-kit';
import { marker, readIfThere, TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import type { ChangeSet } from '../files/change-set';
import { entriesOf } from '../internals/edit-entries';
import { NEEDLESS_SEQUELS } from '../internals/undocumented';
import type { ResultBuilder } from '../result-builder';
import { textIn } from '../workspace/documents';
import { planEdit, requireNoUnsavedEdits, type Saver } from './saving';

/** Some providers give a bare command in place of an action. */
export type Action = vscode.CodeAction | vscode.Command;

/** How often a document changed while a command ran, and how many keys the person pressed in it. */
interface EditCounts {
  changes: number;
  keys: number;
}

/** Resolves to the list of saved files, which is empty if the action changed none. */
export async function applyAction(
  result: ResultBuilder,
  saver: Saver,
  document: vscode.TextDocument,
  action: Action,
): Promise<string> {
  const { changes, command } = await planAction(result, action);
  const reports = [
    changes && (await saver.save(result, changes, document.fileName)),
    command && (await runAndSave(result, saver, document, command)),
  ];
  return reports.filter(Boolean).join('\n');
}

export async function planAction(
  result: ResultBuilder,
  action: Action,
): Promise<{ changes?: ChangeSet; command?: vscode.Command }> {
  if (isBareCommand(action)) return { command: action };
  const { edit, command } = action;
  const entries = edit ? entriesOf(edit) : [];
  if (entries.length === 0) return { command };
  const isNeeded = command && !NEEDLESS_SEQUELS.test(command.command);
  return { changes: await planEdit(result, entries), command: isNeeded ? command : undefined };
}

function isBareCommand(action: Action): action is vscode.Command {
  return typeof action.command === 'string';
}

/** A command makes its edits in the editor, so they are known only afterwards. */
async function runAndSave(
  result: ResultBuilder,
  saver: Saver,
  subject: vscode.TextDocument,
  command: vscode.Command,
): Promise<string> {
  result.requireNoBlocker();
  requireNoUnsavedEdits(result, [subject.fileName]);
  await saver.awaitPause(result, [subject.fileName]);
  const wereDirty = new Set(unsavedFiles());
  const activity = await runWatched(result, command);
  const touched = [...activity].flatMap(([document, it]) => (it.changes > it.keys ? document : []));

  const versions = touched.map(({ version }) => version);
  await result.call.confirmWrites(touched.map(({ fileName }) => fileName));
  // A paste looks like a command's edit, so the file in front is saved only if it is the subject.
  const isPersons = (document: vscode.TextDocument, index: number): boolean =>
    wereDirty.has(document) ||
    activity.get(document)!.keys > 0 ||
    document.version !== versions[index] ||
    (document !== subject && document === vscode.window.activeTextEditor?.document);
  const theirs = touched.filter(isPersons);
  if (theirs.length > 0) {
    result.caveat(
      'incomplete',
      `the person is working in ${result.names(theirs)}, so whatever the action changed there is in the editor and not saved`,
    );
  }
  const ours = touched.filter((document) => !theirs.includes(document));
  for (const document of ours) {
    if (await saveInEditor(result, document)) continue;
    throw new Error(
      `The action changed ${result.names(ours)} in the editor, but ${result.names([document])} could not be saved.`,
    );
  }
  return ours.map(({ uri }) => `${result.path(uri)}: edited`).join('\n');
}

async function runWatched(
  result: ResultBuilder,
  { command, arguments: args = [] }: vscode.Command,
): Promise<Map<vscode.TextDocument, EditCounts>> {
  const activity = new Map<vscode.TextDocument, EditCounts>();
  const count = (document: vscode.TextDocument, what: keyof EditCounts): void => {
    if (document.uri.scheme !== 'file') return;
    const counts = activity.get(document) ?? { changes: 0, keys: 0 };
    activity.set(document, { ...counts, [what]: counts[what] + 1 });
  };
  const subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) count(document, 'changes');
    }),
    onDidPressKey(({ document }) => count(document, 'keys')),
  );
  const unsaved = (why: string): Error =>
    new Error(marker('incomplete', `${why}. Whatever it changes is not saved`));
  try {
    const running = vscode.commands.executeCommand(command, ...args);
    if ((await within(running, DELAY_MS.actionCommand, result.call.signal)) === TIMED_OUT) {
      throw unsaved(
        `the action's command, ${command}, has not ended and may be waiting for the person`,
      );
    }
    // After a round trip, each key's move of the cursor has followed its change of the text.
    const hasAnswered = await result.poll(roundTrip, Boolean, DELAY_MS.request);
    if (!hasAnswered) throw unsaved('the action ran, but the window does not respond');
    return activity;
  } finally {
    subscriptions.dispose();
  }
}

async function saveInEditor(
  result: ResultBuilder,
  document: vscode.TextDocument,
): Promise<boolean> {
  const { uri, fileName: path } = document;
  const before = await readIfThere(path);
  if (document.isDirty && !(await result.wait(document.save()))) return false;
  const after = await readIfThere(path);
  const texts = { path, before: await textIn(uri, before), after: await textIn(uri, after) };
  result.call.reportEdits([texts]);
  return true;
}
