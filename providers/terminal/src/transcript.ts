import type { EmulatorListener } from './output/emulator';
import { endLine } from './output/lines';
import { Renderer } from './output/renderer';
import { Scrollback } from './output/scrollback';
import { subtract } from './output/unread';
import type { Run } from './run';

/** A terminal's text. It goes to the buffer, and to the run that printed it, if any. */
export class Transcript {
  readonly renderer: Renderer;
  /** Grows with every write. */
  version = 0;
  /** Whether the screen holds only a prompt or the echo of our own typing, which is not output. */
  private isMuted = false;
  private run?: Run;
  private readonly scrollback: Scrollback;
  /** Live text that was cleared from the buffer, but stays on the screen. */
  private cleared = '';

  constructor(maxLines: () => number, reply: EmulatorListener['reply']) {
    this.scrollback = new Scrollback(maxLines);
    this.renderer = new Renderer({ commit: (text) => this.commit(text), reply });
  }

  write(text: string): void {
    this.version++;
    this.renderer.write(text);
    this.run?.output.fire('');
  }

  /** Ends the present stretch of text, and starts one on an empty screen. */
  turnTo(next: Run | 'background' | 'muted'): void {
    const live = this.renderer.clear();
    // Outside a run, blank text is a shell's padding.
    if (this.run || live.trim()) this.commit(live);
    if (!this.isMuted && live.trim() && endLine(live) !== live) this.scrollback.append('\n');
    this.cleared = '';
    this.isMuted = next === 'muted';
    this.run = typeof next === 'string' ? undefined : next;
  }

  /** The text of this run that may still change. */
  liveOf(run: Run): string {
    return run === this.run ? this.renderer.live() : '';
  }

  read(): string {
    const live = this.isMuted ? '' : subtract(this.renderer.live(), this.cleared).fresh;
    const text = this.scrollback.read(live);
    const screen = this.renderer.alternateScreen();
    return screen === undefined ? text : endLine(text) + screen;
  }

  clear(): void {
    this.scrollback.clear();
    this.cleared = this.renderer.live();
  }

  private commit(text: string): void {
    if (this.isMuted) return;
    const { fresh, rest } = subtract(text, this.cleared);
    this.cleared = rest;
    this.scrollback.append(fresh);
    this.run?.output.fire(this.run.unread.append(text));
  }
}
