import type { Disposable, StatusTarget } from '@vscode-mcp/api';
import { DisposableStore, inert, SerialQueue, visible } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { STALE_ROW_MS } from '../delays';
import type { Row } from './row';

/** The editor knows a row by this object, so it stays while its `row` is replaced. */
export interface Node extends StatusTarget {
  readonly id: string;
  row: Row;
  /** Once the editor has asked for them. */
  children?: Node[];
  /** What a click on it runs, once it has been drawn. */
  command?: Disposable & { readonly id: string };
}

/**
 * Shows rows in a tree view. The editor loses a click on a row that it is redrawing, so this
 * redraws only the rows that have changed.
 */
export class RowTree extends DisposableStore implements vscode.TreeDataProvider<Node> {
  private readonly changed = this.add(new vscode.EventEmitter<Node[] | undefined>());
  private readonly updates = new SerialQueue();
  private readonly root: Node;

  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Node>;

  /** @param ignoresClicks Whether a click now would be the rest of a double click. */
  constructor(
    viewId: string,
    rows: () => Row[],
    private readonly ignoresClicks = (): boolean => false,
  ) {
    super();
    this.root = { id: '', row: { label: '', children: rows } };
    this.defer(() => release(this.root));
    this.view = this.add(
      vscode.window.createTreeView(viewId, {
        treeDataProvider: this,
        manageCheckboxStateManually: true,
      }),
    );
  }

  async getChildren(parent = this.root): Promise<Node[]> {
    const fresh = parent.children ?? (await childrenOf(parent));
    return (parent.children ??= fresh);
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { label, description, tooltip, icon, onClick, children, isOpen, toggle } = node.row;
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    const color = icon?.[1] === undefined ? undefined : new vscode.ThemeColor(icon[1]);
    return {
      id: node.id,
      label: inert(String(label)),
      description: description && inert(description),
      // A string is shown as plain text, never as Markdown.
      tooltip: tooltip && visible(tooltip.slice(0, 2000)),
      iconPath: icon && new vscode.ThemeIcon(icon[0], color),
      command: onClick ? { command: commandOf(node, this.ignoresClicks), title: '' } : undefined,
      contextValue: contextOf(node.row),
      collapsibleState: children ? (isOpen ? Expanded : Collapsed) : None,
      checkboxState: toggle && (toggle.isOn ? Checked : Unchecked),
    };
  }

  update(): Promise<void> {
    return this.updates.take(async () => {
      const stale = await refresh(this.root);
      if (stale.length > 0) this.changed.fire(stale[0] === this.root ? undefined : stale);
    });
  }
}

/** The editor forgets a command's arguments while it redraws the row, so each row has a command with none. */
function commandOf(node: Node, ignoresClicks: () => boolean): string {
  if (node.command) return node.command.id;
  const id = `_vscode-mcp.row.${randomUUID()}`;
  const registration = vscode.commands.registerCommand(id, () => ignoresClicks() || click(node));
  // The row is still on the screen for a moment, and a click on it would show an error.
  const dispose = (): void =>
    void setTimeout(() => void registration.dispose(), STALE_ROW_MS).unref();
  node.command = { id, dispose };
  return id;
}

function release({ command, children = [] }: Node): void {
  command?.dispose();
  children.forEach(release);
}

function click({ row: { onClick }, statusId }: Node): unknown {
  if (typeof onClick !== 'string') return onClick?.();
  return vscode.commands.executeCommand(onClick, ...(statusId === undefined ? [] : [{ statusId }]));
}

function contextOf({ subject }: Row): string | undefined {
  return subject?.kind === 'status'
    ? ['status', subject.item.tags ?? []].flat().join(' ')
    : subject?.kind;
}

async function childrenOf(parent: Node): Promise<Node[]> {
  const seen = new Map<string, number>();
  return ((await parent.row.children?.()) ?? []).map((row) => {
    const key = row.key ?? row.label;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const statusId = row.subject?.kind === 'status' ? row.subject.item.id : undefined;
    return { row, statusId, id: `${parent.id}/${key}#${seen.get(key)}` };
  });
}

/** Brings what is under a node up to date, and gives the topmost nodes that must be redrawn. */
async function refresh(parent: Node): Promise<Node[]> {
  const earlier = parent.children;
  if (!earlier) return [];
  const stale: Node[] = [];
  const nodes: Node[] = [];
  for (const fresh of await childrenOf(parent)) {
    const node = earlier.find(({ id }) => id === fresh.id) ?? fresh;
    const looksSame = lookOf(node.row) === lookOf(fresh.row);
    node.row = fresh.row;
    const below = await refresh(node);
    stale.push(...(looksSame ? below : [node]));
    nodes.push(node);
  }
  parent.children = nodes;
  earlier.filter((node) => !nodes.includes(node)).forEach(release);
  const isSameList =
    nodes.length === earlier.length && nodes.every((node, at) => node === earlier[at]);
  return isSameList ? stale : [parent];
}

function lookOf(row: Row): string {
  const { label, description, tooltip, icon, children, toggle } = row;
  return JSON.stringify([
    label,
    description,
    tooltip,
    icon,
    !children,
    toggle?.isOn,
    contextOf(row),
  ]);
}
