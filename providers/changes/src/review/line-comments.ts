import { DisposableStore, firstChars, inert } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { nameIn, pathOf, type LineComment, type Turn } from '../store/turn';
import type { Turns } from '../store/turns';
import type { Store } from '../store/store';
import { markAt, marksIn } from './marks';
import { openIn } from './target';

const MAX_QUOTE = 120;

/** The person's comments on a turn's lines. Each shows until its agent has had it. */
export class LineComments extends DisposableStore {
  private readonly controller = this.add(
    vscode.comments.createCommentController('vscode-mcp', 'Tell the Agent'),
  );
  private readonly threads = new Map<string, vscode.CommentThread>();
  private readonly turns: Turns;

  constructor(private readonly store: Store) {
    super();
    this.turns = store.turns;
    this.controller.options = {
      prompt: 'Tell the agent',
      placeHolder: 'The agent gets this with your next prompt.',
    };
    this.add(this.turns.onDidChange(() => this.update()));
  }

  async addComment({ thread, text }: vscode.CommentReply): Promise<void> {
    const { uri, range } = thread;
    const line = range?.start.line ?? 0;
    const turn =
      markAt(marksIn(this.store, uri.fsPath), line)?.turn ??
      this.turns.all.find((it) => it.files.some((file) => pathOf(it, file) === uri.fsPath));
    if (!turn) throw new Error('No turn has changed this file, so there is no agent to tell.');
    const document = await vscode.workspace.openTextDocument(uri);
    const lineText = firstChars(
      document.lineAt(Math.min(line, document.lineCount - 1)).text.trim(),
      MAX_QUOTE,
    );
    const comment = {
      id: randomUUID(),
      path: nameIn(turn, uri.fsPath),
      line: line + 1,
      lineText,
      text,
    };
    await this.turns.update(turn, ({ comments }) => comments.push(comment));
    thread.dispose();
  }

  async deleteComment(thread: vscode.CommentThread): Promise<void> {
    const [id] = [...this.threads].find(([, it]) => it === thread) ?? [];
    const turn = this.turns.all.find(({ comments }) => comments.some((it) => it.id === id));
    if (turn)
      await this.turns.update(
        turn,
        (it) => (it.comments = it.comments.filter((each) => each.id !== id)),
      );
    else thread.dispose();
  }

  private update(): void {
    const waiting = new Map(
      this.turns.all.flatMap((turn) =>
        turn.comments
          .filter(({ isSent }) => !isSent)
          .map((comment) => [comment.id, { turn, comment }] as const),
      ),
    );
    for (const [id, thread] of this.threads)
      if (!waiting.has(id) && this.threads.delete(id)) thread.dispose();
    for (const [id, { turn, comment }] of waiting)
      if (!this.threads.has(id)) this.threads.set(id, this.show(turn, comment));
    // Setting it makes the editor ask again.
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        uri.scheme === 'file' && openIn(this.turns.all, uri.fsPath).length > 0
          ? [new vscode.Range(0, 0, lineCount - 1, 0)]
          : [],
    };
  }

  private show(turn: Turn, comment: LineComment): vscode.CommentThread {
    const range = new vscode.Range(comment.line - 1, 0, comment.line - 1, 0);
    // A string, unlike Markdown, is shown as it was typed.
    const shown = { body: comment.text, author: { name: 'You' }, mode: vscode.CommentMode.Preview };
    const thread = this.controller.createCommentThread(
      vscode.Uri.file(pathOf(turn, comment)),
      range,
      [shown],
    );
    thread.label = `${inert(turn.client, 30)} gets this with your next prompt`;
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}
