import { deferred, type Deferred } from '@vscode-mcp/kit';

/** A spell of typing, which ends when no key has come for a while. */
export class Typing {
  private spell?: { readonly end: Deferred<void>; readonly timer: NodeJS.Timeout };

  constructor(
    private readonly pauseMs: number,
    private readonly onPause?: () => void,
  ) {}

  /** Nothing while the person is not typing. */
  get pause(): Promise<void> | undefined {
    return this.spell?.end.promise;
  }

  noteKey(): void {
    if (this.spell) this.spell.timer.refresh();
    else this.spell = { end: deferred(), timer: setTimeout(() => this.stop(), this.pauseMs) };
  }

  stop(): void {
    const { spell } = this;
    if (!spell) return;
    this.spell = undefined;
    clearTimeout(spell.timer);
    spell.end.resolve();
    this.onPause?.();
  }
}
