import type { Disposable } from '@vscode-mcp/api';

/** Runs work one piece at a time, in the order given. A failure does not stop the next piece. */
export class SerialQueue {
  private last: Promise<unknown> = Promise.resolve();

  take<T>(work: () => T | PromiseLike<T>): Promise<T> {
    const turn = this.last.then(work);
    this.last = turn.catch(() => undefined);
    return turn;
  }
}

/** Acts once for a burst of requests, `delayMs` after the first. */
export class Throttle implements Disposable {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly delayMs: number,
    private readonly act: () => void,
  ) {}

  readonly request = (): void => {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.act();
    }, this.delayMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}
