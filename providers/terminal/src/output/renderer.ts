import { lastChars } from '@vscode-mcp/base';
import { Emulator, type EmulatorListener, type Size } from './emulator';
import { countNewlines, lastLines } from './lines';

/* eslint-disable no-control-regex */
const COLOUR = /\x1b\[[\d;:]*m/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;
/* eslint-enable no-control-regex */
const MAX_PLAIN_CHARS = 32_768;

/**
 * Turns a terminal's byte stream into the text that a person sees: final text goes to the
 * listener, and the rest is `live`. Text that moves no cursor reads the same with or without an
 * emulator, so the emulator, which is many times slower, runs only around text that does.
 */
export class Renderer {
  size: Size = { columns: 120, rows: 30 };
  private emulator?: Emulator;
  /** The emulator, while it holds the screen. Otherwise `plain` does. */
  private active?: Emulator;
  private plain = '';
  private linesSinceControl = 0;
  /** A last carriage return, which is most often half of a line end. */
  private heldReturn = '';

  constructor(private readonly listener: EmulatorListener) {}

  get isFullScreen(): boolean {
    return this.active?.isFullScreen ?? false;
  }

  write(chunk: string): void {
    const whole = this.heldReturn + chunk;
    this.heldReturn = whole.endsWith('\r') ? '\r' : '';
    const data = this.heldReturn ? whole.slice(0, -1) : whole;
    const text = data.replace(COLOUR, '').replace(/\r\r?\n/g, '\n');
    const isPlain = !CONTROL.test(text);
    if (isPlain && !this.active) return this.writePlain(text);

    const emulator = this.active ?? this.startEmulating();
    emulator.write(data);
    this.linesSinceControl = isPlain ? this.linesSinceControl + countNewlines(text) : 0;
    if (this.linesSinceControl > this.size.rows && !emulator.isFullScreen) {
      this.plain = emulator.text();
      this.active = undefined;
    }
  }

  /** The text that may still change. It goes on from the last that was committed. */
  live(): string {
    return this.active?.text() ?? this.plain;
  }

  /** The unfinished last line, if the cursor is at its end. */
  openLine(): string | undefined {
    if (this.heldReturn || this.active?.isCursorAtEnd === false) return undefined;
    const live = this.live();
    return live.slice(live.lastIndexOf('\n') + 1);
  }

  /** What a full-screen program shows in place of `live`. */
  alternateScreen(): string | undefined {
    return this.active?.isAlternate ? this.active.screen().trimEnd() : undefined;
  }

  /** Starts again on an empty screen. */
  clear(): void {
    this.active = undefined;
    this.plain = this.heldReturn = '';
  }

  resize(size: Size): void {
    this.size = size;
    if (this.active?.isAlternate) this.active.resize(size);
  }

  dispose(): void {
    this.clear();
    this.emulator?.dispose();
  }

  private writePlain(text: string): void {
    const all = this.plain + text;
    this.plain = lastChars(lastLines(all, this.size.rows), MAX_PLAIN_CHARS);
    if (this.plain.length < all.length) {
      this.listener.commit(all.slice(0, all.length - this.plain.length));
    }
  }

  private startEmulating(): Emulator {
    const emulator = (this.emulator ??= new Emulator(this.listener));
    emulator.reset(this.size);
    emulator.write(this.plain);
    this.plain = '';
    return (this.active = emulator);
  }
}
