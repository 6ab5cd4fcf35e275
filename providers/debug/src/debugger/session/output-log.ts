import { stripVTControlCharacters } from 'node:util';

export type Stream = 'stdout' | 'stderr' | 'debugger';

export const MAX_CHARACTERS = 1_000_000;
export const MAX_PIECES = 20_000;
/** Small writes to one stream are joined up to this size, so that they use few pieces. */
const PIECE_CHARACTERS = 1024;

export interface OutputPiece {
  readonly stream: Stream;
  text: string;
}

export interface OutputExcerpt {
  readonly pieces: readonly OutputPiece[];
  /** Characters of the span asked for that the log no longer holds. */
  readonly dropped: number;
}

/** The latest output of a program, in the order that it came. Positions count characters. */
export class OutputLog {
  private pieces: OutputPiece[] = [];
  private first = 0;
  private clearedAt = 0;
  /** The position after the last character. */
  end = 0;

  append(stream: Stream, text: string): void {
    if (text === '') return;
    this.end += text.length;
    const last = this.pieces.at(-1);
    if (last?.stream === stream && last.text.length < PIECE_CHARACTERS) last.text += text;
    else this.pieces.push({ stream, text });

    while (this.pieces.length > MAX_PIECES || this.end - this.first > MAX_CHARACTERS) {
      const oldest = this.pieces[0]!;
      if (this.pieces.length > 1 && oldest.text.length <= MAX_CHARACTERS / 10) {
        this.first += this.pieces.shift()!.text.length;
        continue;
      }
      // A large piece goes by tenths. The copy frees the string that a slice would keep alive.
      const excess = Math.max(this.end - this.first - MAX_CHARACTERS, MAX_CHARACTERS / 10);
      const cut = Math.min(excess, oldest.text.length);
      oldest.text = Buffer.from(oldest.text.slice(cut)).toString();
      this.first += cut;
    }
  }

  clear(): void {
    this.pieces = [];
    this.first = this.clearedAt = this.end;
  }

  since(position = 0): OutputExcerpt {
    const pieces: OutputPiece[] = [];
    let wanted = this.end - Math.max(position, this.first);
    for (let index = this.pieces.length - 1; wanted > 0; index--) {
      const { stream, text } = this.pieces[index]!;
      pieces.push({ stream, text: text.slice(-wanted) });
      wanted -= text.length;
    }
    const dropped = Math.max(this.first - Math.max(position, this.clearedAt), 0);
    return { pieces: pieces.reverse(), dropped };
  }
}

/** The lines of an excerpt, without colours. A change of stream ends a line. */
export function linesOf({ pieces }: OutputExcerpt): OutputPiece[] {
  const joined: OutputPiece[] = [];
  for (const { stream, text } of pieces) {
    const last = joined.at(-1);
    if (last?.stream === stream) last.text += text;
    else joined.push({ stream, text });
  }
  return joined.flatMap(({ stream, text }) =>
    stripVTControlCharacters(text)
      .replace(/\r?\n$/, '')
      .split(/\r?\n/)
      .map((line) => ({ stream, text: line })),
  );
}
