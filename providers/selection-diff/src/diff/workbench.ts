// The editor operations behind a diff view.
import { TIMED_OUT, Turns, within } from '@vscode-mcp/kit';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { allTabs, urisOf } from '../tabs';
import { DIFF_SCHEME } from './memory-files';
import type { Placement } from './placement';

const STEP_TIMEOUT_MS = 30_000;
/** The workbench's `EditorActivation.RESTORE`: shows a group without making it the active one. */
const RESTORE_GROUP = 2;

/** Runs steps one at a time, since each decides from the layout that the last one left. */
export class StepQueue {
  private readonly turns = new Turns();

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

/**
 * `vscode.diff` forwards to this command, but cannot pass `activation`. Without it a chosen group
 * becomes the active one, and the person's next Ctrl+S or Ctrl+W would act on the diff.
 */
export async function openDiffTab(
  sides: readonly [vscode.Uri, vscode.Uri],
  title: string,
  { index, behind }: Placement,
  takeFocus: boolean,
): Promise<void> {
  const quietly = { preserveFocus: true, activation: RESTORE_GROUP, inactive: behind };
  // The override asks for the text diff, also where a notebook or custom editor claims the file.
  const options = { pinned: true, override: 'default', ...((behind || !takeFocus) && quietly) };
  await vscode.commands.executeCommand('_workbench.diff', ...sides, title, [index, options]);
}

/**
 * A dirty proposal would prompt when its tab closes. The only save that skips format-on-save acts
 * on the active editor, so first let in any news that the person has moved to another tab.
 */
export async function saveActiveProposal(): Promise<void> {
  await setImmediate();
  if (isDirtyProposal(activeTab())) {
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  }
}

export function isDirtyProposal(tab: vscode.Tab | undefined): boolean {
  return diffIdOfTab(tab) !== undefined && tab?.isDirty === true;
}

/** Closes the tabs of the diffs that have ended, with no prompt and no change of focus. */
export async function closeDiffTabs(hasEnded: (id: string | undefined) => boolean): Promise<void> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && hasEnded(diffIdOf(uri)),
  );
  await Promise.all(unsaved.map((document) => document.save()));
  // Closing a group's last tab renews the objects of all other tabs, so they go in one request.
  const tabs = allTabs().filter((tab) => hasEnded(diffIdOfTab(tab)));
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
}
