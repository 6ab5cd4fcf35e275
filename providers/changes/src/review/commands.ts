// What each command is about: the row or link that was clicked, else the cursor, else the latest turn.
import * as vscode from 'vscode';
import type { Store } from '../store/store';
import { hunksOf, pathOf, turnState, type Turn } from '../store/turn';
import { oneFile, someHunks, wholeTurn, type Action } from '../undo/choices';
import { isReviewOf, showFile, showTurn } from './diffs';
import { markAt, marksIn, type Mark } from './marks';
import { isOpen, openIn, type Target } from './target';
import type { Verdicts } from './verdicts';

type Clicked = { readonly target?: Target } | vscode.Uri | undefined;
/** From a code lens; or from the gutter's peek, with an index after it. */
type Where = { line: number; turnId: string } | { modifiedStartLineNumber: number }[] | undefined;

const NO_TURN: Record<Action | 'review', string> = {
  review: 'No agent has changed files here.',
  keep: 'No turn awaits review.',
  undo: 'There is no turn to undo.',
  redo: 'Nothing has been undone.',
};

export function reviewCommands(
  store: Store,
  verdicts: Verdicts,
): Record<string, (...args: never[]) => Promise<unknown>> {
  const tell = (message: string): void => void vscode.window.showInformationMessage(message);
  const targetOf = (clicked: Clicked): Target | undefined =>
    clicked && 'target' in clicked ? clicked.target : undefined;
  const fileOf = (clicked: Clicked): string | undefined =>
    (clicked instanceof vscode.Uri && clicked.scheme === 'file'
      ? clicked
      : vscode.window.activeTextEditor?.document.uri
    )?.fsPath;

  function turnFor(clicked: Clicked, action: Action | 'review'): Turn | undefined {
    const { all } = store.turns.refresh();
    const id = targetOf(clicked)?.turnId;
    if (id) return all.find((turn) => turn.id === id);
    const isDue = (turn: Turn): boolean => {
      if (action === 'redo') return hunksOf(turn.files).some(({ state }) => state === 'undone');
      return action === 'undo'
        ? turn.files.length > 0 && turnState(turn) !== 'undone'
        : turnState(turn) === 'open';
    };
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    if (action === 'review') return all.find(isDue) ?? all[0];
    return all.find((turn) => isReviewOf(turn, activeTab)) ?? all.find(isDue);
  }

  const onTurn = (action: Action) => async (clicked: Clicked) => {
    const turn = turnFor(clicked, action);
    return turn ? verdicts.give(action, turn, wholeTurn(), 'turn') : tell(NO_TURN[action]);
  };

  const onFile =
    (action: Action) =>
    async (...clicked: Clicked[]) => {
      const targets = clicked.flatMap((it) => targetOf(it) ?? []);
      const [latest] =
        targets.length > 0 ? [] : openIn(store.turns.refresh().all, fileOf(clicked[0]) ?? '');
      if (latest) targets.push({ turnId: latest.turn.id, path: latest.file.path });
      if (targets.length === 0) tell('This file has no changes that await review.');
      for (const target of targets) {
        const turn = turnFor({ target }, action);
        if (turn) await verdicts.give(action, turn, oneFile(target.path!), 'file');
      }
    };

  function lineOf(where: Where, index: number | undefined): number {
    const peeked = Array.isArray(where) && where[index ?? -1];
    if (peeked) return Math.max(peeked.modifiedStartLineNumber - 1, 0);
    return where && 'line' in where
      ? where.line
      : (vscode.window.activeTextEditor?.selection.active.line ?? 0);
  }

  const onHunk = (action: Action) => async (clicked: Clicked, where: Where, index?: number) => {
    const isMeant = ({ turn }: Mark): boolean =>
      !where || !('turnId' in where) || where.turnId === turn.id;
    const mark = markAt(
      marksIn(store, fileOf(clicked) ?? '').filter(isMeant),
      lineOf(where, index),
    );
    if (!mark)
      return tell('No change at the cursor awaits review. Go to Next Agent Change finds one.');
    await verdicts.give(action, mark.turn, someHunks(mark.path, mark.indexes), 'hunk');
  };

  /** Down this file, then through the other files, and round again. */
  async function nextHunk(clicked: Clicked, where: Where): Promise<void> {
    const [here = '', line] = [fileOf(clicked), lineOf(where, undefined)];
    const all = store.turns
      .refresh()
      .all.flatMap((turn) => turn.files.filter(isOpen).map((file) => pathOf(turn, file)));
    const files = [...new Set(all)].sort();
    const round = [here, ...files.filter((it) => it > here), ...files.filter((it) => it <= here)];
    for (const [at, file] of round.entries()) {
      const editor = at === 0 ? vscode.window.activeTextEditor : undefined;
      const last = (editor?.document.lineCount ?? Infinity) - 1;
      const mark = marksIn(store, file).find(({ start }) => at > 0 || Math.min(start, last) > line);
      if (!mark) continue;
      const selection = new vscode.Selection(mark.start, 0, mark.start, 0);
      if (editor?.document.fileName !== file)
        return void (await vscode.window.showTextDocument(vscode.Uri.file(file), { selection }));
      editor.selection = selection;
      return editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
    // What is left has no lines to go to, such as a deleted file.
    const turn = turnFor(undefined, 'keep');
    return turn ? showTurn(turn) : tell(NO_TURN.keep);
  }

  return {
    async reviewTurn(clicked: Clicked) {
      const turn = turnFor(clicked, 'review');
      return turn ? showTurn(turn) : tell(NO_TURN.review);
    },
    async keepAllTurns() {
      for (const turn of store.turns.refresh().all.filter((it) => turnState(it) === 'open'))
        await verdicts.give('keep', turn, wholeTurn(), 'turn');
    },
    async reviewFile(clicked: Clicked) {
      const turn = turnFor(clicked, 'review');
      const file = turn?.files.find(({ path }) => path === targetOf(clicked)?.path);
      if (turn && file) await showFile(turn, file);
    },
    ...{ keepTurn: onTurn('keep'), undoTurn: onTurn('undo'), redoTurn: onTurn('redo') },
    ...{ keepFile: onFile('keep'), undoFile: onFile('undo'), redoFile: onFile('redo') },
    ...{ keepHunk: onHunk('keep'), undoHunk: onHunk('undo'), nextHunk },
  };
}
