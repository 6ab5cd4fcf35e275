import type { Disposable, StatusItem } from '@vscode-mcp/api';
import { attempt, DisposableStore } from '@vscode-mcp/base';
import { existsSync, watch } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { guests } from '../workspace/guests';

const MAX_OFFERS = 8;
/** An agent that has not asked for this long has finished, or has its window. */
const OFFER_MS = 60 * 60_000;

interface Offer {
  readonly item: StatusItem;
  readonly expiry: NodeJS.Timeout;
  readonly store: DisposableStore;
}

/** Under Needs you, a row for each worktree that needs its own window. A click opens that. */
export class WindowOffers implements Disposable {
  private readonly offers = new Map<string, Offer>();
  private readonly listening = guests.onDidWantWindow((it) => this.offer(it.folder, it.language));
  private count = 0;

  constructor(private readonly show: (items: StatusItem[]) => void) {}

  dispose(): void {
    this.listening.dispose();
    for (const { store } of this.offers.values()) store.dispose();
  }

  private offer(folder: string, language: string): void {
    const known = this.offers.get(folder);
    if (known) return void known.expiry.refresh();
    if (this.offers.size >= MAX_OFFERS) this.withdraw(this.offers.keys().next().value!);

    const store = new DisposableStore();
    // A row's command takes no arguments.
    const command = `vscode-mcp.ide.openWorktree.${++this.count}`;
    store.add(vscode.commands.registerCommand(command, () => this.open(folder)));
    const expiry = setTimeout(() => this.withdraw(folder), OFFER_MS).unref();
    store.defer(() => clearTimeout(expiry));
    const withdrawIfGone = (): void => void (existsSync(folder) || this.withdraw(folder));
    const watcher = attempt(() => watch(path.dirname(folder), withdrawIfGone));
    watcher?.on('error', withdrawIfGone);
    store.defer(() => watcher?.close());

    const item: StatusItem = {
      label: `Open worktree ${path.basename(folder)}`,
      detail: `Its ${language} files can be checked only in a window of their own. Click to open ${folder}.`,
      state: 'off',
      needsPerson: true,
      command,
    };
    this.offers.set(folder, { item, expiry, store });
    this.update();
  }

  private async open(folder: string): Promise<void> {
    this.withdraw(folder);
    await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder), {
      forceNewWindow: true,
    });
  }

  private withdraw(folder: string): void {
    this.offers.get(folder)?.store.dispose();
    this.offers.delete(folder);
    this.update();
  }

  private update(): void {
    this.show([...this.offers.values()].map(({ item }) => item));
  }
}
