import type { Disposable } from '@vscode-mcp/api';
import { watchWindows, type Runtime, type StateFolder } from '@vscode-mcp/core';
import { Coalesced, DisposableStore, inert, messageOf, visible } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Approvals } from '../approvals/approvals';
import { REDRAW_DELAY_MS } from '../redraw';
import { sections, type Row } from './rows';
import { switchTools } from './switch-tools';

type Node = Row & { readonly id: string };

/** The side bar view. While it is hidden it listens to nothing but the approvals. */
export class SideBar implements Disposable, vscode.TreeDataProvider<Node> {
  private readonly store = new DisposableStore();
  private readonly changed = this.store.add(new vscode.EventEmitter<void>());
  /** A click that falls within a redraw is lost, so there are as few as can be. */
  private readonly redraw = this.store.add(
    new Coalesced(REDRAW_DELAY_MS, () => this.changed.fire()),
  );
  private whileVisible?: Disposable;

  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    private readonly runtime: Runtime,
    private readonly approvals: Approvals,
    private readonly state: StateFolder,
  ) {
    const view = this.store.add(
      vscode.window.createTreeView('vscode-mcp.overview', {
        treeDataProvider: this,
        manageCheckboxStateManually: true,
      }),
    );
    this.store.add(view.onDidChangeVisibility(() => this.follow(view.visible)));
    this.store.add(view.onDidChangeCheckboxState(({ items }) => void this.toggle(items)));
    this.store.add(
      approvals.onDidChange(
        () => (view.badge = { value: approvals.pending.size, tooltip: 'Pending approvals' }),
      ),
    );
    this.store.defer(() => this.whileVisible?.dispose());
    if (view.visible) this.follow(true);
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    const rows = parent
      ? ((await parent.children?.()) ?? [])
      : sections(this.runtime, this.approvals);
    const seen = new Map<string, number>();
    return rows.map((row) => {
      const key = row.key ?? row.label;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return { ...row, id: `${parent?.id ?? ''}/${key}#${seen.get(key)}` };
    });
  }

  getTreeItem({
    id,
    label,
    description,
    tooltip,
    icon,
    command,
    children,
    isOpen,
    toggle,
  }: Node): vscode.TreeItem {
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    return {
      id,
      label: inert(String(label)),
      description: description && inert(description),
      // A string is shown as plain text, never as Markdown.
      tooltip: tooltip && visible(tooltip.slice(0, 2000)),
      iconPath: icon && new vscode.ThemeIcon(icon),
      command: command ? { command, title: '' } : undefined,
      collapsibleState: children ? (isOpen ? Expanded : Collapsed) : None,
      checkboxState: toggle && (toggle.isOn ? Checked : Unchecked),
    };
  }

  dispose(): void {
    this.store.dispose();
  }

  private follow(isVisible: boolean): void {
    this.whileVisible?.dispose();
    if (!isVisible) return;
    const store = (this.whileVisible = new DisposableStore());
    const { request } = this.redraw;
    const { activity, api, clients, mesh, policy, registry } = this.runtime;
    for (const source of [activity, clients, mesh, policy, this.approvals])
      store.add(source.onDidChange(request));
    store.add(api.onDidChangeStatus(request));
    store.add(registry.onDidChangeTools(request));
    store.add(vscode.workspace.onDidChangeConfiguration(request));
    store.add(watchWindows(this.state, request));
    request();
  }

  private async toggle(items: vscode.TreeCheckboxChangeEvent<Node>['items']): Promise<void> {
    try {
      for (const [{ toggle }, checkbox] of items) {
        const isOn = checkbox === vscode.TreeItemCheckboxState.Checked;
        if (toggle) await switchTools(await toggle.toolNames(), isOn, this.runtime.policy);
      }
    } catch (error) {
      void vscode.window.showWarningMessage(inert(messageOf(error), 900));
      // A change that worked redraws through the settings.
      this.redraw.request();
    }
  }
}
