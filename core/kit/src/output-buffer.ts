import { headOf, tailOf } from './cut-text';

/** Keeps the start and the end of a byte stream of any length, in bounded memory. */
export class OutputBuffer {
  private readonly head: Buffer[] = [];
  private readonly sideBytes: number;
  /** A ring, made once the head is full. Copying into it lets the stream's chunks die young. */
  private ring?: Buffer;
  private total = 0;

  /** @param capacity The most that `read` will be asked for. */
  constructor(capacity: number) {
    // The extra bytes show whether a cut falls inside a character.
    this.sideBytes = Math.ceil(capacity / 2) + 4;
  }

  get totalBytes(): number {
    return this.total;
  }

  append(chunk: Buffer): void {
    const room = Math.max(this.sideBytes - this.total, 0);
    if (room > 0) this.head.push(Buffer.from(chunk.subarray(0, room)));
    this.total += chunk.length;
    if (chunk.length <= room) return;

    const ring = (this.ring ??= Buffer.allocUnsafe(this.sideBytes));
    const kept = chunk.subarray(Math.max(room, chunk.length - ring.length));
    const copied = kept.copy(ring, (this.total - kept.length) % ring.length);
    kept.copy(ring, 0, copied);
  }

  /** All of it as `head` if it fits in `maxBytes`; else both ends, cut between characters. */
  read(maxBytes: number): { head: Buffer; tail?: Buffer } {
    const kept = Buffer.concat([...this.head, ...this.ringInOrder()]);
    if (this.total <= maxBytes) return { head: kept };
    const half = Math.floor(maxBytes / 2);
    return { head: headOf(kept, half), tail: tailOf(kept, half) };
  }

  private ringInOrder(): Buffer[] {
    if (!this.ring) return [];
    const end = this.total % this.ring.length;
    const hasWrapped = this.total >= 2 * this.sideBytes;
    return [...(hasWrapped ? [this.ring.subarray(end)] : []), this.ring.subarray(0, end)];
  }
}
