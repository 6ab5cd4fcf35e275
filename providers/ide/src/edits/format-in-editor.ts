import { TIMED_OUT, Turns, until, within } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { stampOf } from '../workspace/stamp';
import { closeTab, tabsOf } from '../workspace/tabs';

const FORMAT_TIMEOUT_MS = 20_000;
const ECHO_TIMEOUT_MS = 500;

const { commands, window } = vscode;

/** There is one active editor, so runs take turns. */
const runs = new Turns();

/**
 * Only the editor's own command honours the default formatter, and it acts on the active editor.
 * So the file comes to the front for a moment. Resolves to whether it changed.
 */
export function formatInEditor(answer: Answer, document: vscode.TextDocument): Promise<boolean> {
  return runs.take(() => inFront(document, () => formatAndSave(answer, document)));
}

/** Nothing tells where the keyboard is, so it is left alone: taking it could divert typing into a file. */
async function inFront<T>(document: vscode.TextDocument, work: () => Promise<T>): Promise<T> {
  const { activeTab, viewColumn } = window.tabGroups.activeTabGroup;
  const ownTab = (): vscode.Tab | undefined =>
    tabsOf(document.uri).find(({ group }) => group.viewColumn === viewColumn);
  const earlier = ownTab();
  const preview = earlier?.isPreview ?? false;
  await window.showTextDocument(document, { viewColumn, preserveFocus: true, preview });
  try {
    return await work();
  } finally {
    const tab = ownTab();
    if (tab && !earlier && !tab.isDirty) {
      await closeTab(tab);
    } else if (tab?.isActive && activeTab && activeTab !== earlier) {
      await bringBack(activeTab);
    }
  }
}

async function bringBack({ input, group, isPreview }: vscode.Tab): Promise<void> {
  if (input instanceof vscode.TabInputText) {
    const options = { viewColumn: group.viewColumn, preserveFocus: true, preview: isPreview };
    await window.showTextDocument(input.uri, options);
  } else {
    await commands.executeCommand('workbench.action.openPreviousRecentlyUsedEditorInGroup');
  }
}

async function formatAndSave(answer: Answer, document: vscode.TextDocument): Promise<boolean> {
  const name = answer.path(document.uri);
  const isInFront = (): boolean => window.activeTextEditor?.document === document;
  await until(window.onDidChangeActiveTextEditor, isInFront, ECHO_TIMEOUT_MS);
  // An input box of the editor's, such as the chat's, takes editor commands while it has the keyboard.
  if (!isInFront() || !(await receivesCommands(window.activeTextEditor!))) {
    await window.showTextDocument(document, { preview: false });
  }
  if (!isInFront() || document.isDirty) {
    throw new Error(`Nothing was changed: the person is working in the editor. Try ${name} again.`);
  }

  const { version, fileName } = document;
  const stamp = stampOf(fileName);
  const formatting = commands.executeCommand('editor.action.formatDocument');
  if ((await within(formatting, FORMAT_TIMEOUT_MS, answer.call.signal)) === TIMED_OUT) {
    throw new Error(
      `The default formatter has not finished with ${name}, and nothing was saved. If it cannot format ${document.languageId}, the editor is asking the person to choose another.`,
    );
  }
  if (document.version === version) return false;
  if (isInFront() && stampOf(fileName) === stamp) {
    await answer.ask('workbench.action.files.saveWithoutFormatting');
  }
  if (!document.isDirty) return true;
  throw new Error(
    `${name} is formatted in the editor but not saved: it is read-only, or changed meanwhile.`,
  );
}

/** Moves the cursor and puts it back, to see in which editor that happens. */
async function receivesCommands(editor: vscode.TextEditor): Promise<boolean> {
  const before = editor.selection;
  const isAtStart = editor.document.offsetAt(before.active) === 0;
  await commands.executeCommand(isAtStart ? 'cursorRightSelect' : 'cursorLeftSelect');
  const hasMoved = (): boolean => !editor.selection.isEqual(before);
  const result = await until(window.onDidChangeTextEditorSelection, hasMoved, ECHO_TIMEOUT_MS);
  await commands.executeCommand('cursorUndo');
  return result;
}
