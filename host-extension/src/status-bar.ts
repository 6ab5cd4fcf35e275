import type { Runtime, Settings, Watched } from '@vscode-mcp/core';
import { Throttle, counted, DisposableStore, inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { Approvals } from './approvals/approvals';
import { ClickGuard } from './approvals/click-guard';
import { REDRAW_DELAY_MS } from './delays';

const TOGGLE_PAUSE = '_vscode-mcp.togglePause';

/** Two items: what agents are doing, and how many approvals wait. */
export class StatusBar extends DisposableStore {
  private readonly agents = this.createItem('agents', 'VS Code MCP');
  private readonly waiting = this.createItem('approvals', 'VS Code MCP: Approvals');
  private showsPaused = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly approvals: Approvals,
    private readonly settings: Watched<Settings>,
  ) {
    super();
    // Whoever wants agents stopped in a hurry clicks twice.
    const clicks = new ClickGuard();
    this.add(
      vscode.commands.registerCommand(
        TOGGLE_PAUSE,
        () => clicks.isRepeat() || runtime.pause.set(!this.showsPaused),
      ),
    );
    this.agents.command = TOGGLE_PAUSE;
    this.waiting.command = 'vscode-mcp.showApprovals';
    this.waiting.tooltip = 'Show the requests that wait for your approval';
    this.waiting.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');

    const update = this.add(new Throttle(REDRAW_DELAY_MS, () => this.showAgents()));
    this.add(runtime.activity.onDidChange(update.request));
    this.add(runtime.pause.onDidChange(() => this.showAgents()));
    this.add(settings.onDidChange(() => this.showAgents()));
    this.add(approvals.onDidChange(() => this.showApprovals()));
    this.showAgents();
    this.agents.show();
  }

  private showAgents(): void {
    const isPaused = (this.showsPaused = this.runtime.pause.isOn);
    const { approvalMode } = this.settings.value;
    const [first, ...others] = [...this.runtime.activity.open].filter(
      ({ outcome }) => outcome === 'running',
    );
    const more = others.length > 0 ? ` +${others.length}` : '';
    const doing = first
      ? `$(sync~spin) ${inert(first.clientName, 20)}: ${inert(first.toolName, 30)}${more}`
      : `$(${approvalMode === 'auto' ? 'unlock' : 'plug'}) VS Code MCP`;
    const mode = approvalMode === 'ask' ? '' : ` · ${approvalMode}`;
    const text = isPaused ? '$(debug-pause) Agents paused' : doing + mode;
    if (text === this.agents.text) return;
    this.agents.text = text;
    const unasked =
      approvalMode === 'auto' ? 'Agents run commands and edit files without asking. ' : '';
    this.agents.tooltip = isPaused
      ? 'Resume agents in all windows'
      : `${unasked}Click to pause agents in all windows.`;
    const color = isPaused ? 'error' : approvalMode === 'auto' ? 'warning' : undefined;
    this.agents.backgroundColor =
      color && new vscode.ThemeColor(`statusBarItem.${color}Background`);
    void vscode.commands.executeCommand('setContext', 'vscode-mcp.paused', isPaused);
  }

  private showApprovals(): void {
    const { size } = this.approvals.pending;
    this.waiting.text = `$(bell-dot) ${counted(size, 'approval')} pending`;
    if (size > 0) this.waiting.show();
    else this.waiting.hide();
  }

  private createItem(id: string, name: string): vscode.StatusBarItem {
    const item = this.add(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Right));
    item.name = name;
    return item;
  }
}
