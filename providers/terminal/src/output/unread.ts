import { cutNotice, endLine, headOf, OutputBuffer, tailOf } from '@vscode-mcp/base';
import { countNewlines, firstLine, firstLines, lastLines } from './lines';

export interface Limits {
  readonly bytes: number;
  readonly lines: number;
}

/** The part of a command's output that no call has returned yet. */
export class UnreadOutput {
  private buffer: OutputBuffer;
  private newlines = 0;
  /** Text that was returned while it was still live, and has yet to be committed. */
  private returned = '';

  /** @param capacity The most bytes that one `take` can give. */
  constructor(private readonly capacity: number) {
    this.buffer = new OutputBuffer(capacity);
  }

  /** Adds committed text, and returns the part of it that is new. */
  append(text: string): string {
    const { fresh, rest } = subtract(text, this.returned);
    this.returned = rest;
    this.store(fresh);
    return fresh;
  }

  /** The part of the live text that is new. */
  freshIn(live: string): string {
    return subtract(live, this.returned).fresh;
  }

  /** The committed text that is held, without taking it. */
  peek(): string {
    const { head, tail } = this.buffer.read(this.capacity);
    return tail ? `${head}\n${tail}` : head.toString();
  }

  /** All that is new, or its start and end around a line that says what was cut. */
  take(live: string, limits: Limits): string {
    this.store(this.freshIn(live));
    const text = this.cut({ ...limits, bytes: Math.min(limits.bytes, this.capacity) });
    this.buffer = new OutputBuffer(this.capacity);
    this.newlines = 0;
    this.returned = live;
    return text;
  }

  private store(text: string): void {
    this.buffer.append(Buffer.from(text));
    this.newlines += countNewlines(text);
  }

  private cut({ bytes, lines }: Limits): string {
    const { head, tail } = this.buffer.read(bytes);
    const start = head.toString();
    if (!tail && firstLines(start, lines) === start) return start;

    const half = Math.floor(bytes / 2);
    const first = wholeLinesAtStart(
      firstLines(headOf(head, half).toString(), Math.floor(lines / 2)),
    );
    const ending = tailOf(tail ?? head, half);
    const kept = lastLines(ending.toString(), Math.ceil(lines / 2));
    const last = Buffer.byteLength(kept) === ending.length ? wholeLinesAtEnd(kept) : kept;
    const cutLines = this.newlines - countNewlines(first + last);
    const cutBytes = this.buffer.totalBytes - Buffer.byteLength(first + last);
    const notice = cutNotice(`${cutLines} lines (${cutBytes} bytes)`);
    return `${endLine(first)}${notice}\n${last}`;
  }
}

/** Drops a broken last line, unless it is long enough to be worth having. */
function wholeLinesAtStart(text: string): string {
  const end = text.lastIndexOf('\n') + 1;
  return end > text.length / 2 ? text.slice(0, end) : text;
}

function wholeLinesAtEnd(text: string): string {
  const start = text.indexOf('\n') + 1;
  return start < text.length / 2 ? text.slice(start) : text;
}

/**
 * Takes what was returned off the start of `text`, line by line. A line that has grown gives its
 * new part, and one that was redrawn is new as a whole.
 */
export function subtract(text: string, returned: string): { fresh: string; rest: string } {
  let fresh = '';
  while (text && returned) {
    const now = firstLine(text);
    const before = firstLine(returned);
    // A long line is committed in pieces.
    const isPiece = before.startsWith(now);
    // An unfinished line was returned with a newline already.
    if (!isPiece && now !== `${before}\n`) {
      fresh += now.startsWith(before) ? now.slice(before.length) : now;
    }
    text = text.slice(now.length);
    returned = returned.slice(isPiece ? now.length : before.length);
  }
  return { fresh: fresh + text, rest: returned };
}
