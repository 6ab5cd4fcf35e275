// Turns in the editor's own diff editors.
import { inert } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { pathOf, turnState, type Turn, type TurnFile } from '../store/turn';
import { shownFiles, titleOf } from '../summary';
import { isOpen } from './target';
import { sideUri } from './texts';

const MAX_TITLE = 40;

/** A file, its earlier side and its later one, as `vscode.changes` takes them. */
type Sides = [vscode.Uri, vscode.Uri | undefined, vscode.Uri | undefined];

export async function showTurn(turn: Turn): Promise<void> {
  const files = shownFiles(turn).filter((file) => turnState(turn) !== 'open' || isOpen(file));
  if (files.length === 0)
    return void vscode.window.showInformationMessage(
      'No copy was kept of the files that this turn changed.',
    );
  await vscode.commands.executeCommand(
    'vscode.changes',
    labelOf(turn),
    files.map((file) => sidesOf(turn, file)),
  );
}

export async function showFile(turn: Turn, file: TurnFile): Promise<void> {
  const [uri, earlier, later] = sidesOf(turn, file);
  const [left, right] = [
    earlier ?? sideUri(uri.fsPath, 'before', turn),
    later ?? sideUri(uri.fsPath, 'after', turn),
  ];
  await vscode.commands.executeCommand(
    'vscode.diff',
    left,
    right,
    `${path.basename(file.path)} (${inert(titleOf(turn), MAX_TITLE)})`,
  );
}

/** What an undo would have put back, beside what is there now. */
export async function showObstacles(turn: Turn, paths: readonly string[]): Promise<void> {
  const sides = paths.map((name): Sides => {
    const file = pathOf(turn, { path: name });
    return [
      vscode.Uri.file(file),
      sideUri(file, 'before', turn),
      existsSync(file) ? vscode.Uri.file(file) : undefined,
    ];
  });
  await vscode.commands.executeCommand('vscode.changes', 'Before the turn, and now', sides);
}

/** The editor tells extensions nothing of a multi-file diff but its label. */
export function isReviewOf(turn: Turn, tab: vscode.Tab | undefined): boolean {
  return tab?.label.startsWith(labelOf(turn)) === true;
}

function labelOf(turn: Turn): string {
  const time = new Date(turn.time).toTimeString().slice(0, 8);
  return `${inert(titleOf(turn), MAX_TITLE)} (${inert(turn.client, MAX_TITLE)}, ${time})`;
}

/** While it awaits review, the later side is the file itself, to edit and to comment on. */
function sidesOf(turn: Turn, file: TurnFile): Sides {
  const origin = turn.files.find(({ path }) => path === file.movedFrom) ?? file;
  const [from, to] = [pathOf(turn, origin), pathOf(turn, file)];
  const { after } = file.edits.at(-1)!;
  const isLive = isOpen(file) && after?.type === 'file' && existsSync(to);
  const earlier = sideUri(from, isLive && origin === file ? 'unreviewed' : 'before', turn);
  const later = isLive ? vscode.Uri.file(to) : sideUri(to, 'after', turn);
  return [vscode.Uri.file(to), origin.edits[0]!.before && earlier, after && later];
}
