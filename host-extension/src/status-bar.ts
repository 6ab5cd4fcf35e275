import type { Disposable } from '@vscode-mcp/api';
import type { Runtime } from '@vscode-mcp/core';
import { Coalesced, counted, DisposableStore, inert } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Approvals } from './approvals/approvals';
import { REDRAW_DELAY_MS } from './redraw';

/** Two items: what agents are doing, and how many approvals wait. */
export class StatusBar implements Disposable {
  private readonly store = new DisposableStore();
  private readonly agents = this.createItem('agents', 'MCP Agents');
  private readonly waiting = this.createItem('approvals', 'MCP Approvals');

  constructor(
    private readonly runtime: Runtime,
    private readonly approvals: Approvals,
  ) {
    this.waiting.command = 'vscode-mcp.showApprovals';
    this.waiting.tooltip = 'Show the requests that wait for your approval';
    this.waiting.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');

    const update = this.store.add(new Coalesced(REDRAW_DELAY_MS, () => this.showAgents()));
    this.store.add(runtime.activity.onDidChange(update.request));
    this.store.add(runtime.policy.onDidChange(() => this.showAgents()));
    this.store.add(approvals.onDidChange(() => this.showApprovals()));
    this.showAgents();
    this.agents.show();
  }

  dispose(): void {
    this.store.dispose();
  }

  private showAgents(): void {
    const { policy, activity } = this.runtime;
    const [first] = activity.running;
    const others = activity.running.size > 1 ? ` +${activity.running.size - 1}` : '';
    const acting =
      first && `$(sync~spin) ${inert(first.clientName, 20)}: ${inert(first.toolName, 30)}${others}`;
    const text = policy.paused ? '$(debug-pause) Agents paused' : (acting ?? '$(plug) MCP');
    if (text === this.agents.text) return;
    this.agents.text = text;
    this.agents.command = policy.paused ? 'vscode-mcp.resumeAgents' : 'vscode-mcp.pauseAgents';
    this.agents.tooltip = policy.paused
      ? 'Let agents use this window again'
      : 'Pause all agents in this window';
    this.agents.backgroundColor = policy.paused
      ? new vscode.ThemeColor('statusBarItem.errorBackground')
      : undefined;
  }

  private showApprovals(): void {
    const { size } = this.approvals.pending;
    this.waiting.text = `$(bell-dot) ${counted(size, 'approval')} pending`;
    if (size > 0) this.waiting.show();
    else this.waiting.hide();
  }

  private createItem(id: string, name: string): vscode.StatusBarItem {
    const item = this.store.add(
      vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Right),
    );
    item.name = name;
    return item;
  }
}
