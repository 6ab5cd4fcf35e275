import { counted, DisposableStore, inert } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { hunksOf, pathOf, stateOf, turnState, type Turn, type TurnFile } from '../store/turn';
import type { Turns } from '../store/turns';
import { extentOf, shownFiles, sizeOf, titleOf } from '../summary';
import { type Target } from './target';

interface Row extends vscode.TreeItem {
  readonly target?: Target;
  children?(): Row[];
}

/** Of each agent, beyond those that await review. */
const MAX_PAST = 10;
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const ICONS = { open: 'diff-multiple', kept: 'check', undone: 'discard' };

/** The side bar's list of turns under their agents, and the status bar's count. Neither ever shows itself. */
export class TurnView extends DisposableStore {
  private readonly status = this.add(
    vscode.window.createStatusBarItem('review', vscode.StatusBarAlignment.Right),
  );

  constructor(private readonly turns: Turns) {
    super();
    const changed = this.add(new vscode.EventEmitter<void>());
    const treeDataProvider: vscode.TreeDataProvider<Row> = {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children?.() : agentRows(turns.all)),
    };
    this.add(vscode.window.createTreeView('vscode-mcp.changes', { treeDataProvider }));
    Object.assign(this.status, { name: 'VS Code MCP: Review', command: 'vscode-mcp.reviewTurn' });
    this.add(turns.onDidChange(() => (changed.fire(), this.showStatus())));
  }

  private showStatus(): void {
    const { all } = this.turns;
    const open = all.filter((turn) => turnState(turn) === 'open');
    void vscode.commands.executeCommand('setContext', 'vscode-mcp.hasTurns', all.length > 0);
    if (open.length === 0) return this.status.hide();
    this.status.text = `$(diff-multiple) ${counted(open.length, 'turn')} to review`;
    this.status.tooltip = `Review "${inert(titleOf(open[0]!))}": ${sizeOf(open[0]!)}`;
    this.status.show();
  }
}

function agentRows(turns: readonly Turn[]): Row[] {
  const agents = new Map<string, Turn[]>();
  for (const turn of turns) {
    const key = `${turn.agent} ${turn.root}`;
    agents.set(key, [...(agents.get(key) ?? []), turn]);
  }
  const hasSeveralRoots = new Set(turns.map(({ root }) => root)).size > 1;
  return [...agents].map(([id, own], at) => {
    const { client, root, folder } = own[0]!;
    const shown = own.filter((turn, index) => index < MAX_PAST || turnState(turn) === 'open');
    const place =
      root !== folder ? `worktree ${path.basename(root)}` : hasSeveralRoots && path.basename(root);
    return {
      id,
      label: inert(client),
      description: [place && inert(place), `since ${timeOf(own.at(-1)!)}`]
        .filter(Boolean)
        .join(', '),
      tooltip: root,
      iconPath: new vscode.ThemeIcon('hubot'),
      collapsibleState:
        at === 0 || own.some((turn) => turnState(turn) === 'open') ? Expanded : Collapsed,
      children: () => shown.map(turnRow),
    };
  });
}

function turnRow(turn: Turn): Row {
  const state = turnState(turn);
  const at = (file: { path: string; line: number }): vscode.Command => ({
    title: 'Open',
    command: 'vscode.open',
    arguments: [
      vscode.Uri.file(path.resolve(turn.root, file.path)),
      { selection: new vscode.Range(file.line - 1, 0, file.line - 1, 0) },
    ],
  });
  const problems = state === 'undone' ? [] : turn.problems;
  return {
    // A turn that is settled folds up.
    id: `${turn.id} ${state}`,
    target: { turnId: turn.id },
    label: inert(titleOf(turn)),
    description: [state !== 'open' && state, sizeOf({ ...turn, problems }), timeOf(turn)]
      .filter(Boolean)
      .join(', '),
    tooltip: `${titleOf(turn)}\n${sizeOf({ ...turn, problems })}\n${new Date(turn.time).toLocaleString()}, id ${turn.id}`,
    iconPath: new vscode.ThemeIcon(ICONS[state]),
    contextValue: `turn ${statesOf(turn.files) || state}`,
    collapsibleState: state === 'open' ? Expanded : Collapsed,
    children: () => [
      ...shownFiles(turn).map((file) => fileRow(turn, file)),
      ...turn.unkept.map(({ path, why }) => ({
        label: inert(path),
        description: `not kept: ${why}`,
        tooltip: `${path} changed in this turn. No copy was kept (${why}), so it cannot be undone.`,
        iconPath: new vscode.ThemeIcon('circle-slash'),
      })),
      ...problems.map((problem) => ({
        label: `${inert(path.basename(problem.path))}:${problem.line}`,
        description: inert(problem.message),
        tooltip: problem.message,
        iconPath:
          problem.severity === 'error'
            ? new vscode.ThemeIcon('error', new vscode.ThemeColor('problemsErrorIcon.foreground'))
            : new vscode.ThemeIcon(
                'warning',
                new vscode.ThemeColor('problemsWarningIcon.foreground'),
              ),
        command: at(problem),
      })),
      ...turn.comments.map((comment) => ({
        label: inert(comment.text),
        description: comment.isSent ? 'sent' : 'goes with your next prompt',
        tooltip: `${comment.path}:${comment.line}\n${comment.text}`,
        iconPath: new vscode.ThemeIcon('comment'),
        command: at(comment),
      })),
    ],
  };
}

function fileRow(turn: Turn, file: TurnFile): Row {
  const state = stateOf(hunksOf([file]));
  const target = { turnId: turn.id, path: file.path };
  const isUnsure = file.edits.some((edit) => edit.isUnsure);
  const folder = path.posix.dirname(file.path);
  const facts = [state !== 'open' && state, extentOf(file), isUnsure && "may be someone else's"]
    .filter(Boolean)
    .join(', ');
  return {
    target,
    label: inert(path.posix.basename(file.path)),
    // With the file's own scheme, git's letter would stand beside it.
    resourceUri: vscode.Uri.file(pathOf(turn, file)).with({ scheme: 'vscode-mcp-row' }),
    description: inert(folder === '.' ? facts : `${facts} · ${folder}`),
    tooltip: `${file.path}\n${facts}`,
    contextValue: `file ${statesOf([file])}`,
    command: { title: 'Review', command: 'vscode-mcp.reviewFile', arguments: [{ target }] },
  };
}

function statesOf(files: readonly TurnFile[]): string {
  return [...new Set(hunksOf(files).map(({ state }) => state))].join(' ');
}

function timeOf({ time }: Turn): string {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString()
    ? date.toTimeString().slice(0, 5)
    : date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}
