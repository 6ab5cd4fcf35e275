import {
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type RequestId,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { messageOf, within } from '@vscode-mcp/base';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Credentials } from '../access/credentials';
import { GOODBYE_MS } from '../delays';
import { ServerFailure } from '../server-failure';
import { LIST_NAMES } from './catalog';
import { connectionFault, failedResponse, MAX_MESSAGE_BYTES, TOO_LARGE, Link } from './link';

/** These befall one request, while the server may be well. */
const PASSING_FAULTS = ['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_SOCKET', 'ECONNRESET'];

interface Exchange {
  readonly abort: AbortController;
  /** Where the server numbers its events, it may end the stream and answer on another. */
  lastEventId?: string;
}

/**
 * The SDK's transport, watched through its `fetch`. Alone, it leaves a call waiting when the
 * server dies, keeps a cancelled call's socket, and carries on with a session that has ended.
 */
export class HttpLink extends Link {
  override readonly hasPerRequestStream = true;
  private readonly inner: StreamableHTTPClientTransport;
  private readonly unanswered = new Map<RequestId, Exchange>();
  private hadEventStream = false;

  constructor(
    url: string,
    override readonly credentials: Credentials,
  ) {
    super();
    this.inner = new StreamableHTTPClientTransport(new URL(url), {
      fetch: (address, init = {}) => this.fetch(address, init),
    });
    this.inner.onmessage = (message) => {
      if (!('method' in message) && message.id !== undefined) this.unanswered.delete(message.id);
      this.onmessage?.(message);
    };
  }

  start(): Promise<void> {
    return this.inner.start();
  }

  override setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if ('method' in message && 'id' in message)
      return this.sendRequest(message, message.id, options);
    if ('method' in message && message.method === 'notifications/cancelled') {
      this.abandon(message.params?.requestId as RequestId);
    }
    return this.inner.send(message);
  }

  protected async end(): Promise<void> {
    const goodbye = this.failure ? undefined : this.inner.terminateSession().catch(() => undefined);
    for (const id of this.unanswered.keys()) this.abandon(id);
    await within(goodbye, GOODBYE_MS);
    await this.inner.close();
  }

  private async sendRequest(
    request: JSONRPCMessage,
    id: RequestId,
    options?: TransportSendOptions,
  ): Promise<void> {
    const exchange: Exchange = { abort: new AbortController() };
    this.unanswered.set(id, exchange);
    // In revision 2026-07-28, this is the cancellation.
    options?.requestSignal?.addEventListener('abort', () => this.abandon(id));
    try {
      await this.inner.send(request, {
        headers: options?.headers,
        onresumptiontoken: (token) => (exchange.lastEventId = token),
      });
    } catch (error) {
      this.failRequest(id, `The request failed: "${messageOf(error)}"`);
    }
  }

  private async fetch(address: string | URL, init: RequestInit): Promise<Response> {
    const sent = typeof init.body === 'string' ? JSON.parse(init.body) : {};
    const id: RequestId | undefined = sent.method ? sent.id : this.resumedBy(init);
    const exchange = id === undefined ? undefined : this.unanswered.get(id);
    if (id !== undefined && !exchange) throw new Error('cancelled');

    const signal = exchange?.abort.signal ?? init.signal;
    const response = await this.credentials
      .fetch(address, { ...init, signal })
      .catch((error: Error) => {
        const { cause, reason } = connectionFault(error);
        if (error instanceof ServerFailure) this.refused(error, id, init);
        else if (id !== undefined && PASSING_FAULTS.includes(cause)) this.failRequest(id, reason);
        else if (!signal?.aborted) this.fail(new ServerFailure(reason));
        throw error;
      });
    const failure = this.failureOf(response, init, sent.method, id);
    if (failure) this.fail(failure);
    const isGet = init.method === 'GET';
    if (isGet && response.ok && id === undefined) this.noteEventStream();
    if (id !== undefined && (response.status === 202 || (isGet && response.status >= 400))) {
      this.failRequest(id, 'It gave no answer.');
    }
    const resumedAt = isGet ? exchange?.lastEventId : undefined;
    return response.body ? new Response(this.watch(response, id, resumedAt), response) : response;
  }

  private refused(
    failure: ServerFailure,
    id: RequestId | undefined,
    { method }: RequestInit,
  ): void {
    if (id === undefined && method === 'GET' && !this.hadEventStream) return;
    if (!failure.isLocal) this.fail(failure);
    else if (id !== undefined) this.failRequest(id, failure);
  }

  /** The request whose answer this GET goes back for, if any. */
  private resumedBy({ headers }: RequestInit): RequestId | undefined {
    const eventId = new Headers(headers).get('last-event-id');
    return [...this.unanswered].find(([, { lastEventId }]) => lastEventId === eventId)?.[0];
  }

  private failureOf(
    { ok, status }: Response,
    { method }: RequestInit,
    sentMethod: string | undefined,
    id: RequestId | undefined,
  ): ServerFailure | undefined {
    if (ok || (status >= 300 && status < 400)) return undefined;
    if (method === 'GET') {
      // A server need not offer this stream. One that did, and now refuses, has lost our session.
      const isLost = id === undefined ? this.hadEventStream && status !== 409 : status === 404;
      return isLost ? new ServerFailure('It has ended our session.') : undefined;
    }
    const isFirst = sentMethod === 'initialize';
    if (isFirst && status === 403)
      return new ServerFailure('It denies access (HTTP 403). Check its "headers".', 'final');
    if (isFirst && (status === 404 || status === 405))
      return new ServerFailure(`Its URL does not serve Streamable HTTP (HTTP ${status}).`, 'sse');
    // The specification says 404; the SDK's own examples answer 400, which also refuses a notification.
    const isLost =
      this.inner.sessionId !== undefined &&
      (status === 404 || (status === 400 && id !== undefined));
    return isLost ? new ServerFailure(`It has ended our session (HTTP ${status}).`) : undefined;
  }

  /** A change announced before this stream first opened is lost, so look again. */
  private noteEventStream(): void {
    if (this.hadEventStream) return;
    this.hadEventStream = true;
    for (const name of LIST_NAMES)
      this.onmessage?.({ jsonrpc: '2.0', method: `notifications/${name}/list_changed` });
  }

  /** The body, bounded. If it was to carry the answer to `id` and does not, that request fails. */
  private watch(
    response: Response,
    id: RequestId | undefined,
    resumedAt?: string,
  ): ReadableStream<Uint8Array> {
    const isEvents = response.headers.get('content-type')?.includes('text/event-stream');
    const reader = response.body!.getReader();
    let size = 0;
    return new ReadableStream({
      start(controller) {
        // The SDK forgets where it was unless the new stream has an event of its own.
        if (resumedAt) controller.enqueue(Buffer.from(`id: ${resumedAt}\ndata:\n\n`));
      },
      cancel: (reason) => reader.cancel(reason),
      pull: async (controller) => {
        const chunk = await reader.read().catch(() => undefined);
        if (chunk && !chunk.done) {
          size = (isEvents && chunk.value.includes(0x0a) ? 0 : size) + chunk.value.length;
          if (size <= MAX_MESSAGE_BYTES) return controller.enqueue(chunk.value);
          return this.fail(new ServerFailure(TOO_LARGE));
        }
        if (!isEvents || id === undefined) return controller.close();
        // By then the SDK has parsed what came before.
        await nextTurn();
        // It tries to resume a stream that ends, even after an error response, so only this one does.
        if (this.unanswered.get(id)?.lastEventId) return controller.close();
        this.failRequest(id, 'The connection ended before it answered.');
      },
    });
  }

  private failRequest(id: RequestId, reason: string | ServerFailure): void {
    if (this.abandon(id)) this.onmessage?.(failedResponse(id, reason));
  }

  private abandon(id: RequestId): boolean {
    this.unanswered.get(id)?.abort.abort();
    return this.unanswered.delete(id);
  }
}
