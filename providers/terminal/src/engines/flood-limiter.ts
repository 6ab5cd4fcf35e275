import type { Disposable } from '@vscode-mcp/api';

export const CHARS_PER_PERIOD = 128_000;
const PERIOD_MS = 200;
const SKIPPED = '\x18\r\n\x1b[0;2m[output too fast to show was skipped]\x1b[0m\r\n';

/**
 * Nothing slows an extension that writes to a tab, and a flood would freeze the window. Past a
 * rate, only the end of each period's output is passed on.
 */
export class FloodLimiter implements Disposable {
  /** Nothing may be written to a tab before it opens. */
  private allowance = 0;
  private backlog: string[] = [];
  private backlogChars = 0;
  private hasSkipped = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly pass: (text: string) => void) {}

  open(): void {
    const text = (this.hasSkipped ? SKIPPED : '') + this.backlog.join('');
    this.backlog = [];
    this.backlogChars = 0;
    this.hasSkipped = false;
    this.timer = undefined;
    this.allowance = CHARS_PER_PERIOD;
    if (text) this.write(text);
  }

  write(text: string): void {
    if (this.allowance > 0) {
      this.allowance -= text.length;
      this.timer ??= setTimeout(() => this.open(), PERIOD_MS);
      return this.pass(text);
    }
    this.backlog.push(text);
    this.backlogChars += text.length;
    while (this.backlogChars > CHARS_PER_PERIOD && this.backlog.length > 1) {
      this.backlogChars -= this.backlog.shift()!.length;
      this.hasSkipped = true;
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.allowance = 0;
  }
}
