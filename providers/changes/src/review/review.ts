import type { Registration } from '@vscode-mcp/api';
import { DisposableStore, inert, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { Store } from '../store/store';
import type { Reviewer } from '../undo/reviewer';
import { reviewCommands } from './commands';
import { isReviewOf } from './diffs';
import { LineComments } from './line-comments';
import { Marks } from './marks';
import { SourceControl } from './source-control';
import { Texts } from './texts';
import { TurnView } from './turn-view';
import { Verdicts } from './verdicts';

interface Parts {
  readonly store: Store;
  readonly reviewer: Reviewer;
  readonly record: Registration['recordAction'];
}

const MAX_NOTIFICATION = 900;

/** All that the person sees of turns. Each part draws itself whenever the stored turns change. */
export function startReview({ store, reviewer, record }: Parts): DisposableStore {
  const { turns } = store;
  const all = new DisposableStore();
  for (const part of [
    new Texts(store),
    new Marks(store),
    new SourceControl(turns),
    new TurnView(turns),
  ])
    all.add(part);
  const comments = all.add(new LineComments(store));
  const commands = {
    ...reviewCommands(store, new Verdicts(turns, reviewer, record)),
    addComment: comments.addComment.bind(comments),
    deleteComment: comments.deleteComment.bind(comments),
  };
  for (const [name, run] of Object.entries<(...args: never[]) => Promise<unknown>>(commands)) {
    const fail = (error: unknown): void =>
      void vscode.window.showWarningMessage(inert(messageOf(error), MAX_NOTIFICATION));
    all.add(
      vscode.commands.registerCommand(`vscode-mcp.${name}`, (...args: never[]) =>
        run(...args).catch(fail),
      ),
    );
  }

  const { tabGroups } = vscode.window;
  let wasReviewing = false;
  const noteTab = (): void => {
    const isReviewing = turns.all.some((turn) =>
      isReviewOf(turn, tabGroups.activeTabGroup.activeTab),
    );
    if (isReviewing !== wasReviewing)
      void vscode.commands.executeCommand('setContext', 'vscode-mcp.isReviewing', isReviewing);
    wasReviewing = isReviewing;
  };
  all.add(tabGroups.onDidChangeTabs(noteTab));
  all.add(tabGroups.onDidChangeTabGroups(noteTab));
  // Another window may have the same folder.
  all.add(vscode.window.onDidChangeWindowState(({ focused }) => focused && turns.refresh()));
  all.add(vscode.workspace.onDidChangeWorkspaceFolders(() => turns.refresh()));
  turns.refresh();
  noteTab();
  return all;
}
