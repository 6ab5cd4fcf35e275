// The editor operations behind a diff view.
import { roundTrip, unsavedDocuments } from '@vscode-mcp/editor-kit';
import { TIMED_OUT, SerialQueue, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { STEP_TIMEOUT_MS } from '../delays';
import { allTabs, urisOf } from '../tabs';
import { DIFF_SCHEME } from './memory-files';

const ORDINALS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];

/** Runs steps one at a time, since each decides from the layout that the last one left. */
export class StepQueue {
  private readonly turns = new SerialQueue();

  async run(step: () => Promise<void>): Promise<void> {
    if ((await this.turns.take(() => within(step(), STEP_TIMEOUT_MS))) === TIMED_OUT) {
      throw new Error('The editor window does not respond. Try again once it is back in use.');
    }
  }
}

/** Both sides of a diff carry its id. The path gives the language and the breadcrumbs. */
export function sideUri(id: string, side: 'file' | 'proposal', displayPath: string): vscode.Uri {
  const path = `/${displayPath
    .split(/[\\/]+/)
    .filter(Boolean)
    .join('/')}`;
  return vscode.Uri.from({ scheme: DIFF_SCHEME, path, query: `${id}.${side}` });
}

export function diffIdOf(uri: vscode.Uri | undefined): string | undefined {
  return uri?.scheme === DIFF_SCHEME ? uri.query.split('.')[0] : undefined;
}

export function diffIdOfTab(tab: vscode.Tab | undefined): string | undefined {
  return diffIdOf(urisOf(tab)[0]);
}

export function activeTab(): vscode.Tab | undefined {
  return vscode.window.tabGroups.activeTabGroup.activeTab;
}

/** Puts the keyboard in the group of that column, or else in the active one. */
export async function focusGroup(column: vscode.ViewColumn | undefined): Promise<void> {
  const exists = column !== undefined && column <= vscode.window.tabGroups.all.length;
  const which = (exists && ORDINALS[column - 1]) || 'Active';
  await vscode.commands.executeCommand(`workbench.action.focus${which}EditorGroup`);
}

/**
 * A dirty proposal prompts when its tab closes. But the only save that skips format-on-save acts on
 * whichever tab is active when it arrives, so it is left out while any other holds unsaved text.
 */
export async function saveActiveProposal(): Promise<void> {
  if (!(await roundTrip())) return;
  const unsaved = allTabs().filter(({ isDirty }) => isDirty);
  if (!activeTab()?.isDirty || !unsaved.every(diffIdOfTab)) return;
  await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
}

/** Closes the tabs of the diffs that have ended, with no prompt and no change of focus. */
export async function closeDiffTabs(hasEnded: (id: string | undefined) => boolean): Promise<void> {
  const unsaved = unsavedDocuments().filter(({ uri }) => hasEnded(diffIdOf(uri)));
  await Promise.all(unsaved.map((document) => document.save()));
  // Closing a group's last tab renews the objects of all other tabs, so they go in one request.
  const tabs = allTabs().filter((tab) => hasEnded(diffIdOfTab(tab)));
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
}
