import { counted } from '@vscode-mcp/base';
import * as vscode from 'vscode';

export const NEXT_COMMAND = 'vscode-mcp.nextDiff';

/** How many proposals wait, in the status bar. A click goes to the next. */
export class WaitingItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'vscode-mcp.proposals',
    vscode.StatusBarAlignment.Right,
  );

  constructor() {
    this.item.name = 'VS Code MCP: Proposals';
    this.item.command = NEXT_COMMAND;
    this.item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  }

  show(titles: readonly string[]): void {
    const { length } = titles;
    void vscode.commands.executeCommand('setContext', 'vscode-mcp.waitingDiffs', length);
    if (length === 0) return this.item.hide();
    this.item.text = `$(diff) ${counted(length, 'proposal')}`;
    this.item.tooltip = [...titles, '', 'Click to go to the next.'].join('\n');
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
