import type { Disposable } from '@vscode-mcp/api';

const DELAY_MS = 150;

/** Redraws once for a burst of changes, so that a quick call never pays for the display. */
export class Coalesced implements Disposable {
  private timer?: NodeJS.Timeout;

  constructor(private readonly redraw: () => void) {}

  readonly request = (): void => {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.redraw();
    }, DELAY_MS);
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}
