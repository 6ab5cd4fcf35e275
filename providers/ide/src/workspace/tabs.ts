import { until } from '@vscode-mcp/base';
import { roundTrip } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { IN_BACKGROUND } from '../internals/undocumented';
import { addUnseenTab, isUnseen } from '../internals/unseen-tabs';
import { cellOf } from '../notebook-cells';
import { stampOf } from './stamp';

interface Loan {
  users: number;
  /** The person is to see this file, so a real tab stays. */
  isKept?: boolean;
  readonly opened?: Promise<unknown>;
  end(): Promise<void> | void;
}

export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter((tab) => uriOf(tab) === uri.toString());
}

/** Gives files a tab that the person does not see, for most servers analyse only files that have one. */
export class Tabs {
  private readonly loans = new Map<string, Loan>();
  private readonly closings = new Map<string, Promise<void>>();

  /** Runs `work` while the file has a tab, and leaves the tabs as they were. */
  async lend<T>(uri: vscode.Uri, work: () => Promise<T>): Promise<T> {
    const cell = cellOf(uri);
    if (cell) return this.lend(cell.notebook.uri, work);
    const key = uri.toString();
    while (this.closings.has(key)) await this.closings.get(key);
    if (!this.loans.has(key) && tabsOf(uri).length > 0) return work();

    const loan = this.loans.get(key) ?? this.open(uri);
    this.loans.set(key, loan);
    loan.users++;
    try {
      await loan.opened;
      return await work();
    } finally {
      if (--loan.users === 0) {
        const closing = Promise.resolve(loan.end()).finally(() => {
          this.loans.delete(key);
          this.closings.delete(key);
        });
        this.closings.set(key, closing);
        await closing;
      }
    }
  }

  keep(uri: vscode.Uri): void {
    const loan = this.loans.get(uri.toString());
    if (loan) loan.isKept = true;
  }

  private open(uri: vscode.Uri): Loan {
    const type = notebookTypeOf(uri);
    const unseen = addUnseenTab(
      type ? new vscode.TabInputNotebook(uri, type) : new vscode.TabInputText(uri),
    );
    return unseen ? { users: 0, end: () => void unseen.dispose() } : this.openReal(uri);
  }

  /** For an editor that allows no unseen tab. */
  private openReal(uri: vscode.Uri): Loan {
    const { tabs } = vscode.window.tabGroups.activeTabGroup;
    // In a group with no tab of the person's, ours comes to the front by itself.
    const startsInFront = tabs.every((tab) => this.loans.has(uriOf(tab) ?? ''));
    const { shown, drawn } = openBehind(uri);
    const close = async (): Promise<void> => {
      const [tab] = tabsOf(uri);
      if (!tab || loan.isKept || tab.isDirty || (tab.isActive && !startsInFront)) return;
      await closeTab(tab);
    };
    const end = async (): Promise<void> => {
      if (tabsOf(uri).length > 0) return close();
      // A busy window opens it after the loan. A later loan of this file closes it itself.
      void drawn
        .then(() => roundTrip())
        .then(() => (this.loans.has(uri.toString()) ? undefined : close()))
        .catch(() => undefined);
    };
    const loan: Loan = { users: 0, opened: shown, end };
    return loan;
  }
}

/** Gives each tab of a file that has moved the file at its new path. */
export async function moveTabs(destinationOf: (file: string) => string): Promise<void> {
  for (const tab of vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs)) {
    if (!(tab.input instanceof vscode.TabInputText) || tab.isDirty || isUnseen(tab)) continue;
    const { uri } = tab.input;
    const { viewColumn } = tab.group;
    const target = vscode.Uri.file(destinationOf(uri.fsPath));
    if (uri.scheme !== 'file' || target.fsPath === uri.fsPath) continue;
    // Where case is ignored, the editor takes the two for one file.
    if (target.fsPath.toLowerCase() === uri.fsPath.toLowerCase() && stampOf(uri.fsPath)) continue;
    if (tab.isActive) {
      const editor = vscode.window.visibleTextEditors.find((it) => it.viewColumn === viewColumn);
      const options = { viewColumn, selection: editor?.selection, preserveFocus: true };
      await vscode.window.showTextDocument(target, { ...options, preview: tab.isPreview });
    } else {
      await openBehind(target, viewColumn).shown;
    }
    await closeTab(tab);
  }
}

async function closeTab(tab: vscode.Tab): Promise<void> {
  try {
    await vscode.window.tabGroups.close(tab, true);
  } catch {
    // The person has closed it first.
  }
}

/** `shown` gives up on a busy window. `drawn` does not, and for a notebook can take long. */
function openBehind(
  uri: vscode.Uri,
  viewColumn?: vscode.ViewColumn,
): Record<'shown' | 'drawn', Promise<unknown>> {
  const options = { viewColumn, ...IN_BACKGROUND, preserveFocus: true, preview: false };
  const viewType = notebookTypeOf(uri) ?? 'default';
  const drawn = Promise.resolve(
    vscode.commands.executeCommand('vscode.openWith', uri, viewType, options),
  );
  const { onDidChangeTabs } = vscode.window.tabGroups;
  const listed = until(onDidChangeTabs, () => tabsOf(uri).length > 0, DELAY_MS.tab);
  return { drawn, shown: Promise.race([listed, Promise.all([drawn, listed])]) };
}

function notebookTypeOf(uri: vscode.Uri): string | undefined {
  return vscode.workspace.notebookDocuments.find((it) => `${it.uri}` === `${uri}`)?.notebookType;
}

function uriOf({ input }: vscode.Tab): string | undefined {
  const isDocument =
    input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook;
  return isDocument ? input.uri.toString() : undefined;
}
