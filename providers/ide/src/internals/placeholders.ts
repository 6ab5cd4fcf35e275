// When `vscode-languageclient` cancels a request for diagnostics, it reports "no problems", and asks
// again in the same turn. Only the token that it takes for that tells such a report from a real one.
import type { Disposable } from '@vscode-mcp/api';
import * as vscode from 'vscode';

const TOKENS = vscode.CancellationTokenSource.prototype;
/** The client's method that asks. */
const ASKING = 'pullAsync';

/** Only listens. Where the editor or the client is built otherwise, every report counts as real. */
export class Placeholders implements Disposable {
  private readonly original = Object.getOwnPropertyDescriptor(TOKENS, 'token');
  private takeBack?: () => void;

  constructor() {
    const read = this.original?.get;
    if (!read) return;
    const notice = (): void => this.noticeToken();
    Reflect.defineProperty(TOKENS, 'token', {
      get(this: vscode.CancellationTokenSource): unknown {
        notice();
        return read.call(this);
      },
    });
  }

  /** For an empty report that was just made: calls `takeBack` in this turn if it is a placeholder. */
  watchFor(takeBack: () => void): void {
    this.takeBack = takeBack;
    queueMicrotask(() => (this.takeBack = undefined));
  }

  dispose(): void {
    if (this.original) Reflect.defineProperty(TOKENS, 'token', this.original);
  }

  private noticeToken(): void {
    const { takeBack } = this;
    if (!takeBack || !new Error().stack?.includes(ASKING)) return;
    this.takeBack = undefined;
    takeBack();
  }
}
