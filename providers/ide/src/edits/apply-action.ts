import { TIMED_OUT, within } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { named } from '../text/listing';
import { loadedDocuments } from '../workspace/documents';
import { entriesOf, planEdit, requireNoUnsavedEdits, save } from './saving';

/** Some providers give a bare command in place of an action. */
export type Action = vscode.CodeAction | vscode.Command;

const COMMAND_TIMEOUT_MS = 15_000;

/** Sequels to an edit that only count its use, or that hand over to a person, as by a rename box. */
const NEEDLESS_SEQUELS = /^(_typescript\.|editor\.action\.|workbench\.)/;

/** Resolves to the list of saved files, which is empty if the action changed none. */
export async function applyAction(
  answer: Answer,
  document: vscode.TextDocument,
  action: Action,
): Promise<string> {
  const { edit, command } = isBareCommand(action) ? { edit: undefined, command: action } : action;
  const hasEdit = edit !== undefined && entriesOf(edit).length > 0;
  const reports: string[] = [];
  if (hasEdit) reports.push(await save(answer, await planEdit(answer, edit)));
  if (command && !(hasEdit && NEEDLESS_SEQUELS.test(command.command))) {
    reports.push(await runAndSave(answer, document, command));
  }
  return reports.filter(Boolean).join('\n');
}

function isBareCommand(action: Action): action is vscode.Command {
  return typeof action.command === 'string';
}

/** A command makes its edits in the editor, so they are known only afterwards. */
async function runAndSave(
  answer: Answer,
  document: vscode.TextDocument,
  { command, arguments: args = [] }: vscode.Command,
): Promise<string> {
  answer.requireCertainty();
  requireNoUnsavedEdits(answer, [document.fileName]);
  const wereDirty = new Set(loadedDocuments().filter(({ isDirty }) => isDirty));
  const touched = new Set<vscode.TextDocument>();
  const subscription = vscode.workspace.onDidChangeTextDocument((event) => {
    if (event.contentChanges.length > 0 && event.document.uri.scheme === 'file')
      touched.add(event.document);
  });
  try {
    const running = vscode.commands.executeCommand(command, ...args);
    if ((await within(running, COMMAND_TIMEOUT_MS, answer.call.signal)) === TIMED_OUT) {
      throw new Error(
        `[incomplete: the action's command, ${command}, has not ended and may be waiting for the person. Whatever it changes is not saved]`,
      );
    }
  } finally {
    subscription.dispose();
  }

  const names = (documents: vscode.TextDocument[]): string =>
    named(documents.map(({ uri }) => answer.path(uri)));
  const mixed = [...touched].filter((each) => wereDirty.has(each));
  if (mixed.length > 0) {
    throw new Error(
      `The action changed ${names([...touched])} in the editor, but nothing was saved: the person has unsaved edits in ${names(mixed)}.`,
    );
  }
  await answer.call.confirmWrites([...touched].map(({ fileName }) => fileName));
  for (const each of touched) {
    if (each.isDirty && !(await answer.wait(each.save()))) {
      throw new Error(
        `The action changed ${names([...touched])} in the editor, but ${names([each])} could not be saved.`,
      );
    }
  }
  return [...touched].map(({ uri }) => `${answer.path(uri)}: edited`).join('\n');
}
