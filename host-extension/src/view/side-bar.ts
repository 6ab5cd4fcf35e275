import type { Disposable, Event } from '@vscode-mcp/api';
import { watchWindows, type Settings, type StateFolder, type Watched } from '@vscode-mcp/core';
import { counted, Throttle, DisposableStore, inert, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DOUBLE_CLICK_MS, REDRAW_DELAY_MS } from '../delays';
import { overviewRows, waitingCount, type RowSources } from './overview-rows';
import { RowTree, type Node } from './row-tree';
import { setupRows } from './setup-rows';
import { switchTools } from './switch-tools';

/** The two views. While one is hidden it listens only to what its badge counts. */
export class SideBar extends DisposableStore {
  /** Clicks on check boxes that are not yet settings, or that another may still follow. */
  private switching = 0;

  constructor(
    private readonly sources: RowSources & { readonly settings: Watched<Settings> },
    state: StateFolder,
  ) {
    super();
    const { runtime, approvals, settings } = sources;
    const { activity, api, clients, mesh, pause, policy, registry } = runtime;
    const overview = this.add(
      new RowTree(
        'vscode-mcp.overview',
        () => overviewRows(sources),
        () => approvals.viewClicks.remainingMs() > 0,
      ),
    );
    const shared = [settings.onDidChange, api.onDidChangeStatus, registry.onDidChangeTools];
    this.follow(overview, [
      ...shared,
      ...[activity, activity.undos, approvals, clients, pause, policy].map(
        (each) => each.onDidChange,
      ),
    ]);
    const showBadge = (): void => {
      const value = waitingCount(sources);
      if (value !== (overview.view.badge?.value ?? 0))
        overview.view.badge = { value, tooltip: `${counted(value, 'thing')} to look at` };
    };
    for (const event of [approvals.onDidChange, activity.onDidChange, ...shared])
      this.add(event(showBadge));

    const setup = this.add(new RowTree('vscode-mcp.setup', () => setupRows(runtime)));
    const windows: Event<void> = (listener) => watchWindows(state, listener);
    const redraw = this.follow(
      setup,
      [...shared, mesh.onDidChange, windows],
      () => this.switching > 0,
    );
    this.add(
      setup.view.onDidChangeCheckboxState(({ items }) => {
        for (const [node, checkbox] of items)
          void this.toggle(node, checkbox === vscode.TreeItemCheckboxState.Checked, redraw);
      }),
    );
  }

  /** Returns the function that asks for a redraw. */
  private follow(tree: RowTree, events: Event<void>[], isHeld = () => false): () => void {
    const { request } = this.add(
      new Throttle(REDRAW_DELAY_MS, () => void (isHeld() || tree.update())),
    );
    let whileVisible: Disposable | undefined;
    const listen = (): void => {
      whileVisible?.dispose();
      if (!tree.view.visible) return;
      whileVisible = vscode.Disposable.from(...events.map((event) => event(request)));
      void tree.update();
    };
    this.add(tree.view.onDidChangeVisibility(listen));
    this.defer(() => whileVisible?.dispose());
    listen();
    return request;
  }

  /** A redraw in the midst of several clicks would lose one, or show the settings of before it. */
  private async toggle(node: Node, isOn: boolean, redraw: () => void): Promise<void> {
    const { toggle } = node.row;
    if (!toggle) return;
    // The editor has drawn the new state already.
    node.row = { ...node.row, toggle: { ...toggle, isOn } };
    this.switching++;
    try {
      await switchTools(toggle.toolNames, isOn, this.sources.runtime.policy);
    } catch (error) {
      void vscode.window.showWarningMessage(inert(messageOf(error), 900));
    }
    setTimeout(() => --this.switching === 0 && !this.isDisposed && redraw(), DOUBLE_CLICK_MS);
  }
}
