import type { Registration } from '@vscode-mcp/api';
import { inert, named } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { turnState, type Turn } from '../store/turn';
import type { Turns } from '../store/turns';
import { wholeTurn, type Action, type Choice } from '../undo/choices';
import { Refused, type Reviewer } from '../undo/reviewer';
import type { Direction } from '../undo/rework';
import { isReviewOf, showObstacles } from './diffs';

export type Scope = 'turn' | 'file' | 'hunk';

const MAX_NOTIFICATION = 900;

/** Carries out what the person has clicked, and tells them how it went. No message waits for an answer. */
export class Verdicts {
  constructor(
    private readonly turns: Turns,
    private readonly reviewer: Reviewer,
    private readonly record: Registration['recordAction'],
  ) {}

  async give(action: Action, turn: Turn, choice: Choice, scope: Scope): Promise<void> {
    if (action === 'keep') await this.reviewer.keep(turn, choice);
    else await this.rewrite(action, turn, choice, scope);
    const settled = this.turns.all.find((it) => it.id === turn.id && turnState(it) !== 'open');
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const reviews = tabs.filter((tab) => settled && !tab.isDirty && isReviewOf(settled, tab));
    if (reviews.length > 0) await vscode.window.tabGroups.close(reviews, true);
  }

  private async rewrite(
    direction: Direction,
    turn: Turn,
    choice: Choice,
    scope: Scope,
  ): Promise<void> {
    try {
      const { edits, message, same } = await this.reviewer.rewrite(turn, choice, direction);
      if (edits.length > 0) this.record({ name: direction, summary: message, edits });
      if (scope === 'hunk') return;
      const buttons = direction === 'undo' && edits.length > 0 ? ['Restore'] : [];
      void vscode.window
        .showInformationMessage(inert(message, MAX_NOTIFICATION), ...buttons)
        .then((clicked) => (clicked ? this.give('redo', turn, same, scope) : undefined));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      void this.explain(error, direction, turn, scope);
    }
  }

  private async explain(
    { obstacles }: Refused,
    direction: Direction,
    turn: Turn,
    scope: Scope,
  ): Promise<void> {
    const paths = obstacles.map(({ path }) => path);
    const rest = wholeTurn(paths);
    const others = `${direction === 'undo' ? 'Undo' : 'Restore'} the Other Files`;
    const hasOthers = scope === 'turn' && rest(turn, direction).length > 0;
    const message = `Nothing was changed, because of ${named(obstacles.map(({ path, why }) => `${path} (${why})`))}.`;
    const clicked = await vscode.window.showWarningMessage(
      inert(message, MAX_NOTIFICATION),
      'Open Diff',
      ...(hasOthers ? [others] : []),
    );
    if (clicked === others) await this.give(direction, turn, rest, scope);
    else if (clicked) await showObstacles(turn, paths);
  }
}
