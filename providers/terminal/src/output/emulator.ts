import { Terminal, type IBuffer } from '@xterm/headless';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

export interface Cell {
  readonly row: number;
  readonly column: number;
}

export interface EmulatorListener {
  /** Text that has left the screen, and can no longer change. */
  commit(text: string): void;
  /** The answer to a program's query. */
  reply(text: string): void;
}

// A terminal turns a tab into a cursor move. To give it back, its cells are filled with lone
// surrogates, which no decoded output can hold.
const TAB_START = '\udc09';
const TAB_FILL = '\udc20';
const TAB_WIDTH = 8;
const SCROLLBACK_ROWS = 200;
const MAX_REPEATS = 1000;
const COLOURS = { 10: 'cccc/cccc/cccc', 11: '1e1e/1e1e/1e1e' };

/** A synchronous xterm.js screen that reads back as unwrapped text. */
export class Emulator {
  private readonly xterm = new Terminal({
    allowProposedApi: true,
    convertEol: true,
    logLevel: 'off',
    scrollback: SCROLLBACK_ROWS,
  });
  private committedRows = 0;

  constructor(private readonly listener: EmulatorListener) {
    const { xterm } = this;
    xterm.onData((text) => text && listener.reply(text));
    xterm.onScroll(() => this.commitScrolledRows());
    xterm.buffer.onBufferChange(({ type }) => (xterm.options.convertEol = type === 'normal'));
    xterm.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
      const { cursorX, cursorY, type } = xterm.buffer.active;
      const isWhole = part === 2 || (!part && cursorX === 0 && cursorY === 0);
      if (isWhole && type === 'normal') this.commitScreen();
      // Erasing the scrollback would shift the rows that we count.
      return part === 3;
    });
    xterm.parser.registerEscHandler({ final: 'c' }, () => {
      this.commitScreen();
      this.committedRows = 0;
      return false;
    });
    // These repeat their work as often as they are told, which could freeze the extension host.
    for (const final of 'bILMSTZ') {
      xterm.parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_REPEATS);
    }
    for (const [code, colour] of Object.entries(COLOURS)) {
      xterm.parser.registerOscHandler(Number(code), (data) => {
        if (data === '?') listener.reply(`\x1b]${code};rgb:${colour}\x1b\\`);
        return true;
      });
    }
  }

  get isAlternate(): boolean {
    return this.xterm.buffer.active.type === 'alternate';
  }

  /** Some full-screen programs, such as top, only take over the keypad. */
  get isFullScreen(): boolean {
    return this.isAlternate || this.xterm.modes.applicationCursorKeysMode;
  }

  get cursor(): Cell {
    const { baseY, cursorY, cursorX } = this.xterm.buffer.active;
    return { row: baseY + cursorY, column: cursorX };
  }

  /** Whether the normal screen shows, with the cursor right after its last text. */
  get isCursorAtEnd(): boolean {
    const buffer = this.xterm.buffer.active;
    const { row, column } = this.cursor;
    if (this.isAlternate || buffer.getLine(row)?.translateToString(true).length !== column)
      return false;
    for (let below = row + 1; below < buffer.length; below++)
      if (buffer.getLine(below)?.translateToString(true)) return false;
    return true;
  }

  /** The text from a cell up to and with the one under the cursor. */
  textToCursor(from: Cell): string {
    const buffer = this.xterm.buffer.active;
    const to = this.cursor;
    let text = '';
    for (let row = Math.min(from.row, to.row); row <= to.row; row++) {
      const line = buffer.getLine(row);
      const start = row === from.row ? from.column : 0;
      if (row > from.row && !line?.isWrapped) text += '\n';
      text +=
        line?.translateToString(true, start, row === to.row ? to.column + 1 : undefined) ?? '';
    }
    return text;
  }

  write(data: string): void {
    data.split('\t').forEach((text, index) => this.parse(index === 0 ? text : this.tab() + text));
  }

  /** The normal screen, down to its last text or the cursor. */
  text(): string {
    return textOf(this.xterm.buffer.normal);
  }

  /** Whichever screen is showing. */
  screen(): string {
    return textOf(this.xterm.buffer.active);
  }

  /** Narrowing can cut off the cursor's row, so do it only under a program that redraws. */
  resize({ columns, rows }: Size): void {
    this.dropScrollback();
    this.xterm.resize(columns, rows);
  }

  reset(size: Size): void {
    // CAN ends any sequence that was left open.
    this.parse('\x18');
    this.committedRows = 0;
    this.xterm.reset();
    this.xterm.options.convertEol = true;
    this.xterm.resize(size.columns, size.rows);
  }

  dispose(): void {
    this.xterm.dispose();
  }

  private parse(data: string): void {
    // xterm.js parses on a timer, except for the first write after a key.
    this.xterm.input('');
    this.xterm.write(data);
  }

  private tab(): string {
    const { cursorX, cursorY, baseY } = this.xterm.buffer.active;
    const ahead = this.xterm.buffer.active
      .getLine(baseY + cursorY)
      ?.translateToString(true, cursorX);
    if (this.isAlternate || ahead) return '\t';
    return TAB_START + TAB_FILL.repeat(TAB_WIDTH - 1 - (cursorX % TAB_WIDTH));
  }

  private commitScrolledRows(): void {
    const { normal } = this.xterm.buffer;
    while (this.committedRows < normal.baseY) {
      this.listener.commit(rowOf(normal, this.committedRows++));
    }
    // Once the scrollback is full, baseY stops counting.
    if (normal.baseY >= SCROLLBACK_ROWS) this.dropScrollback();
  }

  private dropScrollback(): void {
    this.xterm.options.scrollback = 0;
    this.xterm.options.scrollback = SCROLLBACK_ROWS;
    this.committedRows = 0;
  }

  /** What a program wipes off the screen was still printed. */
  private commitScreen(): void {
    const text = this.text().trimEnd();
    if (text) this.listener.commit(`${text}\n`);
  }
}

function textOf(buffer: IBuffer): string {
  let last = buffer.length - 1;
  const cursorRow = buffer.baseY + buffer.cursorY;
  while (last > cursorRow && !buffer.getLine(last)?.translateToString(true)) last--;
  let text = '';
  for (let row = buffer.baseY; row <= last; row++) text += rowOf(buffer, row);
  return text.replace(/\n$/, '');
}

/** A row, with a newline unless it wraps onto the next. */
function rowOf(buffer: IBuffer, row: number): string {
  const cells = buffer.getLine(row)?.translateToString(true) ?? '';
  const wraps = buffer.getLine(row + 1)?.isWrapped;
  const text = cells
    .replace(/^\udc20+/u, (fill) => (buffer.getLine(row)?.isWrapped ? '' : fill))
    .replace(/\udc09\udc20*/gu, '\t')
    .replace(/\udc20/gu, ' ');
  return wraps ? text : `${text}\n`;
}
