import { Emitter, messageOf } from '@vscode-mcp/base';
import {
  CancellationToken,
  createMessageConnection,
  Event,
  RAL,
  ResponseError,
  type DataCallback,
} from 'vscode-jsonrpc';
import type { WebSocket } from 'ws';
import { parseStep, type Step, type StepType } from './handshake';
import {
  parseMessage,
  RESULTS,
  type Method,
  type ParamsOf,
  type RequestMethod,
  type ResultOf,
} from './messages';
import { assertFits } from './validate';

export const MAX_FRAME_BYTES = 64 * 1024 * 1024;
/** The JSON-RPC error that comes in place of a result over that limit. */
export const RESULT_TOO_LARGE = 1;
const MAX_BACKLOG_BYTES = 4 * MAX_FRAME_BYTES;
const POLICY_VIOLATION = 1008;
const CLOSE_GRACE_MS = 500;

// The library would take one message a turn from a queue without a bound. A call would then start
// before the cancel behind it was read, and the last messages before a close would be lost.
RAL.install({
  console,
  timer: { setImmediate: (next: () => void) => void next() },
} as unknown as RAL);

type StepHandlers = { readonly [T in StepType]?: (step: Step<T>) => void };
type Handlers = {
  readonly [M in Method]?: (
    params: ParamsOf<M>,
    token: CancellationToken,
  ) => M extends RequestMethod ? Promise<ResultOf<M>> : void;
};

/** One WebSocket: a handshake, then JSON-RPC. A malformed or unexpected message closes it. */
export class Channel {
  private readonly closed = new Emitter<string>();
  private readonly accepted = new Set<string>(['$/cancelRequest']);
  private deliver!: DataCallback;
  private steps?: StepHandlers;
  private isClosed = false;

  private readonly rpc = createMessageConnection(
    {
      ...NO_EVENTS,
      listen: (deliver) => {
        this.deliver = deliver;
        return NO_EVENTS;
      },
    },
    { ...NO_EVENTS, write: async (message) => this.write(message) },
  );

  /** With the reason. */
  readonly onDidClose = this.closed.event;

  constructor(readonly socket: WebSocket) {
    this.rpc.listen();
    socket.on('message', (data) => this.orClose(() => this.receive((data as Buffer).toString())));
    socket.on('error', (error) => this.close(error.message));
    socket.on('close', () => this.close('the other side closed the link'));
  }

  get isOpen(): boolean {
    return !this.isClosed && this.socket.readyState === this.socket.OPEN;
  }

  /** Accepts these steps of the handshake, and nothing else. */
  expect(steps: StepHandlers): void {
    this.steps = steps;
  }

  sendStep(step: Step): void {
    this.write(step);
  }

  endHandshake(): void {
    this.steps = undefined;
  }

  /** Adds to the methods that are accepted. */
  handle(handlers: Handlers): void {
    if (this.isClosed) return;
    for (const [method, handler] of Object.entries(handlers) as [
      string,
      (params: unknown) => void,
    ][]) {
      this.accepted.add(method);
      if (method in RESULTS) this.rpc.onRequest(method, handler);
      else this.rpc.onNotification(method, (params) => this.orClose(() => handler(params)));
    }
  }

  /** @throws If it was not sent, or no valid result came. A `ResponseError`'s code says which. */
  async request<M extends RequestMethod>(
    method: M,
    params: ParamsOf<M>,
    token = CancellationToken.None,
  ): Promise<ResultOf<M>> {
    const result = await this.rpc.sendRequest<ResultOf<M>>(method, params, token);
    assertFits(RESULTS[method], result, method);
    return result;
  }

  /** It is dropped if the link is closed, or it is over the limit. */
  notify<M extends Exclude<Method, RequestMethod>>(method: M, params: ParamsOf<M>): void {
    if (this.isOpen) this.rpc.sendNotification(method, params).catch(() => undefined);
  }

  close(reason: string): void {
    if (this.isClosed) return;
    this.isClosed = true;
    // A close frame holds 123 bytes of reason.
    this.socket.close(POLICY_VIOLATION, reason.replace(/[^ -~]/g, '?').slice(0, 123));
    setTimeout(() => this.socket.terminate(), CLOSE_GRACE_MS).unref();
    this.rpc.dispose();
    this.closed.fire(reason);
  }

  private write(message: object): void {
    if (this.socket.bufferedAmount > MAX_BACKLOG_BYTES) this.close('the other side is not reading');
    if (!this.isOpen) return;
    const frame = Buffer.from(JSON.stringify(message));
    if (frame.length > MAX_FRAME_BYTES)
      throw new ResponseError(RESULT_TOO_LARGE, 'it is over the limit of 64 MiB');
    this.socket.send(frame, { binary: false });
  }

  private receive(text: string): void {
    if (this.isClosed) return;
    if (this.steps) {
      const step = parseStep(text);
      const handler = this.steps[step.type] as ((step: Step) => void) | undefined;
      if (!handler) throw notAllowed(step.type);
      return handler(step);
    }
    const message = parseMessage(text);
    if (message.method && !this.accepted.has(message.method)) throw notAllowed(message.method);
    this.deliver(message);
  }

  private orClose(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.close(messageOf(error));
    }
  }
}

/** The channel watches the socket itself, so the library's reader and writer have nothing to tell. */
const NO_EVENTS = {
  onError: Event.None,
  onClose: Event.None,
  onPartialMessage: Event.None,
  end: () => undefined,
  dispose: () => undefined,
};

function notAllowed(name: string): Error {
  return new Error(`a "${name}" message is not allowed here`);
}
