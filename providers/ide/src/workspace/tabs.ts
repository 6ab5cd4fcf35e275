import { until } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { History } from './history';

interface Loan {
  users: number;
  /** The person is to see this file, so its tab stays. */
  isKept?: boolean;
  /** In a group with no tab of the person's, ours comes to the front by itself. */
  readonly startsInFront: boolean;
  readonly opened: Promise<void>;
}

const TAB_TIMEOUT_MS = 5000;

export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter((tab) => uriOf(tab) === uri.toString());
}

/** Opens tabs behind the person's own, for most servers analyse only files that have one. */
export class Tabs {
  private readonly loans = new Map<string, Loan>();
  private readonly closings = new Map<string, Promise<void>>();

  constructor(private readonly history: History) {}

  /** Runs `work` while the file has a tab, and leaves the tabs as they were. */
  async lend<T>(uri: vscode.Uri, work: () => Promise<T>): Promise<T> {
    const key = uri.toString();
    // What a server withdraws for the last tab must not pass for its report on the next.
    do {
      await this.closings.get(key);
      await this.history.settled();
    } while (this.closings.has(key));
    if (!this.loans.has(key) && tabsOf(uri).length > 0) return work();

    const loan = this.loans.get(key) ?? this.open(uri);
    this.loans.set(key, loan);
    loan.users++;
    try {
      await loan.opened;
      return await work();
    } finally {
      if (--loan.users === 0) {
        this.closings.set(key, this.close(uri, loan));
        await this.closings.get(key);
        this.loans.delete(key);
        this.closings.delete(key);
      }
    }
  }

  keep(uri: vscode.Uri): void {
    const loan = this.loans.get(uri.toString());
    if (loan) loan.isKept = true;
  }

  private open(uri: vscode.Uri): Loan {
    const { tabs } = vscode.window.tabGroups.activeTabGroup;
    const startsInFront = tabs.every((tab) => this.loans.has(uriOf(tab) ?? ''));
    return { users: 0, startsInFront, opened: openBehind(uri) };
  }

  private async close(uri: vscode.Uri, { isKept, startsInFront }: Loan): Promise<void> {
    await this.history.hearOut(uri);
    const [tab] = tabsOf(uri);
    if (!tab || isKept || tab.isDirty || (tab.isActive && !startsInFront)) return;
    await closeTab(tab);
  }
}

export async function closeTab(tab: vscode.Tab): Promise<void> {
  try {
    await vscode.window.tabGroups.close(tab, true);
  } catch {
    // The person has closed it first.
  }
}

async function openBehind(uri: vscode.Uri): Promise<void> {
  const options = { background: true, preserveFocus: true, preview: false };
  await vscode.commands.executeCommand('vscode.openWith', uri, 'default', options);
  const { onDidChangeTabs } = vscode.window.tabGroups;
  await until(onDidChangeTabs, () => tabsOf(uri).length > 0, TAB_TIMEOUT_MS);
}

function uriOf({ input }: vscode.Tab): string | undefined {
  return input instanceof vscode.TabInputText ? input.uri.toString() : undefined;
}
