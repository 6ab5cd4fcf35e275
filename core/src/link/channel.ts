import { Emitter, messageOf } from '@vscode-mcp/kit';
import type { WebSocket } from 'ws';
import { parseMessage, type Message, type MessageType } from './messages';

export const MAX_FRAME_BYTES = 64 * 1024 * 1024;
const MAX_BACKLOG_BYTES = 4 * MAX_FRAME_BYTES;
const POLICY_VIOLATION = 1008;
const CLOSE_GRACE_MS = 500;

type Handlers = { readonly [T in MessageType]?: (message: Message<T>) => void };

/** Validated messages over one WebSocket. A malformed or unexpected one closes it. One of an unknown
 * type is ignored, where its sender is a version that names features. */
export class Channel {
  private readonly closed = new Emitter<string>();
  private handlers: Handlers = {};
  private reason?: string;

  /** What the other side has named, once it has proved itself. */
  features?: readonly string[];
  /** With the reason, where it was we who closed it. */
  readonly onDidClose = this.closed.event;

  constructor(readonly socket: WebSocket) {
    socket.on('message', (data) => this.receive((data as Buffer).toString()));
    socket.on('error', (error) => this.close(error.message));
    socket.on('close', () => this.close('the other side closed the link'));
  }

  get isOpen(): boolean {
    return this.reason === undefined;
  }

  /** Adds to the messages that are accepted. */
  handle(handlers: Handlers): void {
    this.handlers = { ...this.handlers, ...handlers };
  }

  /** Accepts these messages and no others, for a step of the handshake. */
  expect(handlers: Handlers): void {
    this.handlers = handlers;
  }

  /** False if nothing was sent: the link is closed, or the message is over the limit. */
  send(message: Message): boolean {
    if (this.socket.bufferedAmount > MAX_BACKLOG_BYTES) this.close('the other side is not reading');
    if (!this.isOpen || this.socket.readyState !== this.socket.OPEN) return false;
    const frame = Buffer.from(JSON.stringify(message));
    if (frame.length > MAX_FRAME_BYTES) return false;
    this.socket.send(frame, { binary: false });
    return true;
  }

  close(reason: string): void {
    if (!this.isOpen) return;
    this.reason = reason;
    // A close frame holds 123 bytes of reason.
    this.socket.close(POLICY_VIOLATION, reason.replace(/[^ -~]/g, '?').slice(0, 123));
    setTimeout(() => this.socket.terminate(), CLOSE_GRACE_MS).unref();
    this.closed.fire(reason);
  }

  private receive(text: string): void {
    if (!this.isOpen) return;
    try {
      const message = parseMessage(text);
      if (!message && this.features?.length) return;
      if (!message) throw new Error('a message has no known type');
      const handler = this.handlers[message.type] as ((message: Message) => void) | undefined;
      if (!handler) throw new Error(`a "${message.type}" message is not allowed here`);
      handler(message);
    } catch (error) {
      this.close(messageOf(error));
    }
  }
}
