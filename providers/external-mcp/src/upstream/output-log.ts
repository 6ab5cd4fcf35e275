import { plainText } from '@vscode-mcp/base';

export const MAX_LOGGED_LINES = 200;
export const LOG_PERIOD_MS = 10_000;
export const MAX_LOGGED_LINE_LENGTH = 2000;
const LAST_WORDS_LENGTH = 2000;

/** Logs a server's output line by line, at a rate that a flood cannot raise. */
export class OutputLog {
  private unfinished = '';
  private periodStart = -Infinity;
  private linesLeft = 0;
  /** The end of what was not logged, which after a crash is the part that matters. */
  private skipped = '';

  constructor(
    private readonly log: (line: string) => void,
    private readonly now: () => number = () => performance.now(),
  ) {}

  write(text: string): void {
    if (this.now() - this.periodStart >= LOG_PERIOD_MS) {
      this.periodStart = this.now();
      this.linesLeft = MAX_LOGGED_LINES;
      this.skipped = '';
    }
    let start = 0;
    while (this.linesLeft > 0 && start < text.length) {
      const newline = text.indexOf('\n', start);
      const end = newline < 0 ? text.length : newline;
      this.unfinished = (this.unfinished + text.slice(start, end)).slice(0, MAX_LOGGED_LINE_LENGTH);
      start = end + 1;
      if (newline < 0) return;
      this.logLines(this.unfinished);
      this.unfinished = '';
      this.linesLeft--;
    }
    if (start >= text.length) return;
    if (!this.skipped) this.log('[too much output: skipping some]');
    this.skipped = (this.skipped + text.slice(start).slice(-LAST_WORDS_LENGTH)).slice(
      -LAST_WORDS_LENGTH,
    );
  }

  /** The server has ended. */
  flush(): void {
    this.logLines(this.unfinished + this.skipped);
    this.unfinished = this.skipped = '';
  }

  private logLines(text: string): void {
    for (const line of plainText(text).split('\n').slice(-MAX_LOGGED_LINES)) {
      if (line.trim()) this.log(line.trimEnd());
    }
  }
}
