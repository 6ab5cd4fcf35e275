// The editor rebuilds the panel's title whenever a context key changes that any view's title menu
// mentions. A filter box there leaves the page for that moment, and the keyboard is then nowhere.
// No extension can prevent it, and to answer it from here is too slow for someone who types. So our
// keybindings (filter-keys.js) catch a key in the window, and focus the box before the key lands.
import type { Registration } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/base';
import { IS_IN_FILTER_BOX } from '@vscode-mcp/editor-kit';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { FILTER_POLL_MS, REDRAW_LATEST_MS, REDRAW_MS } from '../delays';
import { panelState } from './panel-state';

const KEEPING = 'vscode-mcp.keepingFilter';

/**
 * Keeps the keyboard in the filter box that the person types in. A keyboard in a webview also seems
 * to be nowhere, so it lets go as soon as they leave the box with no redraw to explain it.
 */
export class FilterBox extends DisposableStore {
  private focusCommand?: string;
  private inBoxAt = -Infinity;
  private misses = 0;
  private webviewAtKey?: string;
  private redrawCauseAt = -Infinity;

  constructor(private readonly calls: Pick<Registration, 'followCalls'>) {
    super();
    // An extension host that died may have left it set.
    setKeeping(false);
    this.add(
      vscode.commands.registerCommand('vscode-mcp.noteFilterKey', (focusCommand: string) =>
        this.noteKey(focusCommand),
      ),
    );
    this.add(
      vscode.commands.registerCommand(IS_IN_FILTER_BOX, () => this.focusCommand !== undefined),
    );
  }

  private noteKey(focusCommand: string): void {
    const isKeeping = this.focusCommand !== undefined;
    this.focusCommand = focusCommand;
    this.webviewAtKey = activeWebview();
    this.inBoxAt = performance.now();
    // Nobody leaves so soon after a key, so that covers the causes that we do not hear of.
    this.redrawCauseAt = this.inBoxAt;
    this.misses = 0;
    // It fails only as the window closes.
    if (!isKeeping) this.keep().catch(() => undefined);
  }

  private async keep(): Promise<void> {
    const causes = this.watchCauses();
    setKeeping(true);
    try {
      do await elapse(FILTER_POLL_MS);
      while (!this.isDisposed && vscode.window.state.active && (await this.look()));
    } finally {
      this.focusCommand = undefined;
      causes.dispose();
      setKeeping(false);
    }
  }

  /** Gives the keyboard back if a redraw took it. False once the person has left the box. */
  private async look(): Promise<boolean> {
    const { isFiltering, isNowhere } = await panelState();
    const wasTaken =
      isNowhere &&
      vscode.window.state.focused &&
      [undefined, this.webviewAtKey].includes(activeWebview()) &&
      this.redrawCauseAt > this.inBoxAt - REDRAW_LATEST_MS;
    if (wasTaken) {
      // To find that out redraws the title once more.
      await elapse(REDRAW_MS);
      await vscode.commands.executeCommand(this.focusCommand!);
    }
    // The editor's context keys follow a redraw one by one, so a single look can mislead.
    if (!isFiltering && !wasTaken) return ++this.misses < 2;
    this.inBoxAt = performance.now();
    this.misses = 0;
    return true;
  }

  private watchCauses(): vscode.Disposable {
    const { window, debug, tasks } = vscode;
    const note = (): undefined => void (this.redrawCauseAt = performance.now());
    const events: vscode.Event<unknown>[] = [
      window.onDidOpenTerminal,
      window.onDidCloseTerminal,
      debug.onDidStartDebugSession,
      debug.onDidTerminateDebugSession,
      debug.onDidChangeActiveStackItem,
      debug.onDidChangeBreakpoints,
      tasks.onDidStartTask,
      tasks.onDidEndTask,
    ];
    return vscode.Disposable.from(
      ...events.map((event) => event(note)),
      window.tabGroups.onDidChangeTabGroups(({ opened, closed }) => {
        if (opened.length + closed.length > 0) note();
      }),
      // For the causes that have no event, such as a run of tests.
      this.calls.followCalls({ follow: () => (note(), note) }),
    );
  }
}

/** The label of the active tab, if the keyboard could be in it unseen. */
function activeWebview(): string | undefined {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const kinds = [vscode.TabInputWebview, vscode.TabInputCustom];
  return kinds.some((kind) => tab?.input instanceof kind) ? tab?.label : undefined;
}

function setKeeping(value: boolean): void {
  void vscode.commands.executeCommand('setContext', KEEPING, value);
}
