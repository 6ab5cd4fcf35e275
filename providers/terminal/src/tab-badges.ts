import type { Disposable } from '@vscode-mcp/api';
import * as vscode from 'vscode';

const WAITING = new vscode.FileDecoration(
  '?',
  'Waits for input',
  new vscode.ThemeColor('list.warningForeground'),
);

/**
 * Marks rows in the list of terminals, which is too narrow for anything after a name. The editor
 * asks by a number that no API gives. But it numbers terminals in the order that they open, so the
 * highest that it asks for, which is the newest tab's, gives all the others.
 */
export class TabBadges implements Disposable {
  private readonly order = new WeakMap<vscode.Terminal, number>();
  private opened = 0;
  private offset = -Infinity;
  private marked: readonly vscode.Terminal[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.window.onDidOpenTerminal((tab) => this.order.set(tab, ++this.opened)),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: this.changed.event,
      provideFileDecoration: (uri) => this.decorate(uri),
    }),
  );

  mark(tabs: readonly vscode.Terminal[]): void {
    this.marked = tabs;
    this.changed.fire(undefined);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private decorate({ scheme, path }: vscode.Uri): vscode.FileDecoration | undefined {
    const number = scheme === 'vscode-terminal' && Number(path.split('/').at(-1));
    if (!number) return undefined;
    const newest = Math.max(0, ...vscode.window.terminals.map((tab) => this.order.get(tab) ?? 0));
    // An older row gives too low an offset, which the newest then puts right.
    if (newest > 0 && number - newest > this.offset) {
      this.offset = number - newest;
      if (this.marked.length > 0) this.changed.fire(undefined);
    }
    const isMarked = this.marked.some((tab) => this.order.get(tab)! + this.offset === number);
    return isMarked ? WAITING : undefined;
  }
}
