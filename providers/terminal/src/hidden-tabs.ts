import { DisposableStore, inert } from '@vscode-mcp/base';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { HIDDEN_POLL_MS } from './delays';
import { panelState } from './internals/panel-state';
import type { Terminal } from './terminal';

const SHOW_COMMAND = 'vscode-mcp.showHiddenTerminals';

/**
 * The terminals that opened while the person typed in a filter box, and so have no tab. Each
 * gets one when the keyboard has left the box, or at a click in the status bar.
 */
export class HiddenTabs extends DisposableStore {
  private readonly item = this.add(
    vscode.window.createStatusBarItem('vscode-mcp.hiddenTabs', vscode.StatusBarAlignment.Right),
  );
  private terminals: Terminal[] = [];

  constructor() {
    super();
    this.item.name = 'VS Code MCP: Hidden Terminals';
    this.item.tooltip = 'Opened out of sight, as you were typing in the panel. Click to show.';
    this.item.command = SHOW_COMMAND;
    this.add(
      vscode.commands.registerCommand(SHOW_COMMAND, () => {
        for (const { engine } of this.terminals) engine.show();
        this.update();
      }),
    );
  }

  async watch(terminal: Terminal): Promise<void> {
    const { engine } = terminal;
    if (engine.tab) return;
    this.terminals.push(terminal);
    this.update();
    while (this.terminals.includes(terminal) && !this.isDisposed) {
      await Promise.race([terminal.closed, elapse(HIDDEN_POLL_MS, undefined, { ref: false })]);
      const panel = await panelState();
      if (!panel.isFiltering && !terminal.isClosed) engine.join?.(panel);
      this.update();
    }
  }

  private update(): void {
    this.terminals = this.terminals.filter(({ engine, isClosed }) => !engine.tab && !isClosed);
    if (this.isDisposed) return;
    const [first, second] = this.terminals;
    if (!first) return this.item.hide();
    const what = second ? `${this.terminals.length} terminals` : inert(first.name, 40);
    this.item.text = `$(terminal) Show ${what}`;
    this.item.show();
  }
}
