import { cutNotice, headOf, OutputBuffer, plainText, tailOf } from '@vscode-mcp/base';

/** A line that grows past this is taken in pieces. */
const MAX_LINE_CHARS = 65_536;
/** Keeps the gap in the buffer clear of the ends that are read, whatever characters lie there. */
const MARGIN_BYTES = 16;

/** A terminal's output as plain text, of any length. It is cut once, so that the count is true. */
export class PrintedText {
  private readonly buffer: OutputBuffer;
  private open = '';
  /** Blank space counts only once text follows it. */
  private blank = '';

  /** @param capacity The most bytes that `read` gives. */
  constructor(private readonly capacity: number) {
    this.buffer = new OutputBuffer(capacity + MARGIN_BYTES);
  }

  /** The line that is still being written. */
  get openLine(): string {
    return plainText(this.open).trimEnd();
  }

  /** @returns The lines that this completes. */
  append(data: string): string[] {
    const raw = this.open + data;
    const lineEnd = raw.lastIndexOf('\n') + 1;
    const end = raw.length - lineEnd > MAX_LINE_CHARS ? raw.length : lineEnd;
    this.open = raw.slice(end);
    const text = plainText(raw.slice(0, end));
    const all = this.blank + text;
    const kept = all.length > MAX_LINE_CHARS && !text.trim() ? all : all.trimEnd();
    this.blank = all.slice(kept.length);
    this.buffer.append(Buffer.from(kept));
    return text.split('\n').slice(0, -1);
  }

  /** Its start and its end, around a notice of what is between them. */
  read(maxBytes = this.capacity): string {
    const last = this.openLine && this.blank + this.openLine;
    const limit = Math.min(maxBytes, this.capacity);
    const { head, tail } = this.buffer.read(this.capacity + MARGIN_BYTES);
    const dropped = this.buffer.totalBytes - head.length - (tail?.length ?? 0);
    const kept = Buffer.concat([head, tail ?? Buffer.alloc(0), Buffer.from(last)]);
    if (kept.length + dropped <= limit) return kept.toString();
    const half = Math.floor(limit / 2);
    const [start, end] = [headOf(kept, half), tailOf(kept, half)];
    return `${start}\n${cutNotice(kept.length + dropped - start.length - end.length)}\n${end}`;
  }
}
