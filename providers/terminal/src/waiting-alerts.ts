import { DisposableStore, inert } from '@vscode-mcp/base';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { ALERT_POLL_MS } from './delays';
import { InputWatch } from './input-watch';
import type { Run } from './run';
import { TabBadges } from './tab-badges';
import type { Terminal } from './terminal';

const SHOW_COMMAND = 'vscode-mcp.showWaitingTerminal';

/** Tells the person of the agents' commands that wait for input: on the tab, and in the status bar. */
export class WaitingAlerts extends DisposableStore {
  private readonly item = this.add(
    vscode.window.createStatusBarItem('vscode-mcp.terminal', vscode.StatusBarAlignment.Right),
  );
  private readonly badges = this.add(new TabBadges());
  /** In the order in which clicks go to them. */
  private readonly waiting = new Set<Terminal>();

  constructor() {
    super();
    this.item.name = 'VS Code MCP: Terminals That Wait for Input';
    this.item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
    this.item.command = SHOW_COMMAND;
    this.add(vscode.commands.registerCommand(SHOW_COMMAND, () => this.showNext()));
  }

  watch(terminal: Terminal): void {
    terminal.onDidStartRun((run) => void (run.isPersons || this.watchRun(terminal, run)));
  }

  /** It looks by itself, since the agent may have stopped waiting for the command. */
  private async watchRun(terminal: Terminal, run: Run): Promise<void> {
    const watch = new InputWatch(terminal);
    void run.ended.then(() => this.mark(terminal, false));
    for (;;) {
      await Promise.race([run.ended, elapse(ALERT_POLL_MS, undefined, { ref: false })]);
      const isWaiting = !run.ending && (await watch.isWaiting(true));
      if (run.ending) return;
      this.mark(terminal, isWaiting);
      if (isWaiting) await terminal.redraw.check();
    }
  }

  private mark(terminal: Terminal, isWaiting: boolean): void {
    if (this.waiting.has(terminal) === isWaiting || this.isDisposed) return;
    if (isWaiting) this.waiting.add(terminal);
    else this.waiting.delete(terminal);
    terminal.setWaiting(isWaiting);
    this.badges.mark([...this.waiting].flatMap(({ engine }) => engine.tab ?? []));

    const [first, second] = this.waiting;
    if (!first) return this.item.hide();
    this.item.text = second
      ? `$(terminal) ${this.waiting.size} terminals wait for input`
      : `$(terminal) ${inert(first.name, 40)} waits for input`;
    this.item.tooltip = [...this.waiting]
      .map(({ name, active }) => `${inert(name)}: ${inert(active?.command ?? '')}`)
      .join('\n');
    this.item.show();
  }

  private showNext(): void {
    const [next] = this.waiting;
    if (!next) return;
    this.waiting.delete(next);
    this.waiting.add(next);
    next.engine.show();
  }
}
