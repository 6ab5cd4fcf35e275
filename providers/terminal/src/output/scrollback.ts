import { countNewlines, lastLines } from './lines';

export const MAX_SCROLLBACK_CHARS = 4_000_000;
const BLOCK_CHARS = 16_384;

/** The last lines of a terminal's text. */
export class Scrollback {
  private blocks: { text: string; lines: number }[] = [];
  private lines = 0;
  private chars = 0;

  constructor(private readonly maxLines: () => number) {}

  append(text: string): void {
    let last = this.blocks.at(-1);
    if (!last || last.text.length >= BLOCK_CHARS) this.blocks.push((last = { text: '', lines: 0 }));
    const lines = countNewlines(text);
    last.text += text;
    last.lines += lines;
    this.lines += lines;
    this.chars += text.length;

    for (let first = this.blocks[0]!; first !== last; first = this.blocks[0]!) {
      if (this.lines - first.lines <= this.maxLines() && this.chars <= MAX_SCROLLBACK_CHARS) break;
      this.blocks.shift();
      this.lines -= first.lines;
      this.chars -= first.text.length;
    }
  }

  /** @param live What follows the appended text. */
  read(live: string): string {
    return lastLines(this.blocks.map(({ text }) => text).join('') + live, this.maxLines());
  }

  clear(): void {
    this.blocks = [];
    this.lines = this.chars = 0;
  }
}
