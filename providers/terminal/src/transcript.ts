import { endLine } from '@vscode-mcp/base';
import type { EmulatorListener } from './output/emulator';
import { Renderer } from './output/renderer';
import { Scrollback } from './output/scrollback';
import { subtract } from './output/unread';
import type { Run } from './run';

/**
 * What the terminal is printing:
 * - a run's output, or that of `background` jobs at the prompt;
 * - `muted`: a prompt, or the echo of our own typing, which are not output;
 * - `mixed`: a prompt while background jobs may print, of which the finished lines are kept.
 */
export type TextOrigin = Run | 'background' | 'muted' | 'mixed';

const PASTE_MODE = '\x1b[?2004';

/** A terminal's text. It goes to the buffer, and to the run that printed it, if any. */
export class Transcript {
  readonly renderer: Renderer;
  /** Grows with every write. */
  version = 0;
  private isInPasteMode = false;
  private stretch: TextOrigin = 'background';
  private readonly scrollback: Scrollback;
  /** Live text that was cleared from the buffer, but stays on the screen. */
  private cleared = '';

  constructor(maxLines: () => number, reply: EmulatorListener['reply']) {
    this.scrollback = new Scrollback(maxLines);
    this.renderer = new Renderer({ commit: (text) => this.commit(text), reply });
  }

  /** Whether the program has asked for pastes to be marked. To a full-screen one, letters are commands. */
  get wantsPastes(): boolean {
    return this.isInPasteMode && this.renderer.alternateScreen() === undefined;
  }

  write(text: string): void {
    this.version++;
    const mode = text.lastIndexOf(PASTE_MODE);
    if (mode >= 0) this.isInPasteMode = text[mode + PASTE_MODE.length] === 'h';
    this.renderer.write(text);
    this.run?.output.fire('');
  }

  /** Ends the present stretch of text, and starts one on an empty screen. */
  turnTo(next: TextOrigin): void {
    const live = this.live();
    this.renderer.clear();
    // Outside a run, blank text is a shell's padding.
    if (this.run || live.trim()) this.commit(live);
    if (live.trim() && endLine(live) !== live) this.scrollback.append('\n');
    this.cleared = '';
    this.stretch = next;
  }

  /** The text of this run that may still change. */
  liveOf(run: Run): string {
    return run === this.run ? this.renderer.live() : '';
  }

  read(): string {
    const text = this.scrollback.read(subtract(this.live(), this.cleared).fresh);
    const screen = this.renderer.alternateScreen();
    return screen === undefined ? text : endLine(text) + screen;
  }

  clear(): void {
    this.scrollback.clear();
    this.cleared = this.live();
  }

  private get run(): Run | undefined {
    return typeof this.stretch === 'string' ? undefined : this.stretch;
  }

  private live(): string {
    if (this.stretch === 'muted') return '';
    const live = this.renderer.live();
    return this.stretch === 'mixed' ? live.slice(0, live.lastIndexOf('\n') + 1) : live;
  }

  private commit(text: string): void {
    if (this.stretch === 'muted') return;
    const { fresh, rest } = subtract(text, this.cleared);
    this.cleared = rest;
    this.scrollback.append(fresh);
    this.run?.append(text);
  }
}
