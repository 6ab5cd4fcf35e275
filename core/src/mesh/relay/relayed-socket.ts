import { EventEmitter } from 'node:events';
import type { Frame, Outbox } from './frames';

/** As much of a WebSocket as a link uses, over the relay. */
export class RelayedSocket extends EventEmitter {
  readonly OPEN = 1;
  readyState: number = this.OPEN;

  constructor(private readonly outbox: Outbox) {
    super();
  }

  get bufferedAmount(): number {
    return this.outbox.size;
  }

  send(data: Buffer): void {
    this.outbox.send(['message', data.toString()]);
  }

  ping(): void {
    this.outbox.send(['ping']);
  }

  close(): void {
    if (this.readyState !== this.OPEN) return;
    this.readyState = 0;
    this.outbox.send(['close']);
    this.emit('close');
  }

  terminate(): void {
    this.close();
  }

  receive([kind, text]: Frame): void {
    if (kind === 'close') return this.close();
    if (kind === 'ping') this.outbox.send(['pong']);
    this.emit(kind, text);
  }
}
