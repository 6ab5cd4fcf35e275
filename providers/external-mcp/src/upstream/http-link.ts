import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';
import { errorCode, messageOf, within } from '@vscode-mcp/kit';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { HttpTarget } from '../config/entry';
import { failedResponse, MAX_MESSAGE_BYTES, ServerFailure, TOO_LARGE, type Link } from './link';

const GOODBYE_MS = 1000;

interface Exchange {
  readonly abort: AbortController;
  /** The server has numbered its events, so it may end the stream and answer on another. */
  resumable: boolean;
}

/**
 * The SDK's transport, watched through its `fetch`. Alone, it leaves a call waiting when the
 * server dies, keeps a cancelled call's socket, and carries on with a session that has ended.
 */
export class HttpLink implements Link {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  failure?: ServerFailure;
  private readonly inner: StreamableHTTPClientTransport;
  private readonly unanswered = new Map<RequestId, Exchange>();
  private hadEventStream = false;
  private closing?: Promise<void>;

  constructor({ url, headers }: HttpTarget) {
    this.inner = new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers },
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

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion(version);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('method' in message && 'id' in message) return this.sendRequest(message, message.id);
    if ('method' in message && message.method === 'notifications/cancelled') {
      this.abandon(message.params?.requestId as RequestId);
    }
    return this.inner.send(message);
  }

  close(): Promise<void> {
    if (this.closing) return this.closing;
    const goodbye = this.failure ? undefined : this.inner.terminateSession().catch(() => undefined);
    this.closing = within(goodbye, GOODBYE_MS).then(() => this.inner.close());
    for (const id of this.unanswered.keys()) this.abandon(id);
    this.onclose?.();
    return this.closing;
  }

  private async sendRequest(request: JSONRPCMessage, id: RequestId): Promise<void> {
    const exchange: Exchange = { abort: new AbortController(), resumable: false };
    this.unanswered.set(id, exchange);
    try {
      await this.inner.send(request, { onresumptiontoken: () => (exchange.resumable = true) });
    } catch (error) {
      this.failRequest(id, `The request failed: "${messageOf(error)}"`);
    }
  }

  private async fetch(address: string | URL, init: RequestInit): Promise<Response> {
    const sent = typeof init.body === 'string' ? JSON.parse(init.body) : {};
    const id: RequestId | undefined = sent.method ? sent.id : undefined;
    const exchange = id === undefined ? undefined : this.unanswered.get(id);
    if (id !== undefined && !exchange) throw new Error('cancelled');

    const signal = exchange?.abort.signal ?? init.signal;
    const response = await fetch(address, { ...init, signal }).catch((error: Error) => {
      if (!signal?.aborted) this.fail(unreachable(error));
      throw error;
    });
    const failure = this.failureOf(response, init, sent.method === 'initialize');
    if (failure) this.fail(failure);
    if (init.method === 'GET' && response.ok) this.noteEventStream();
    if (response.status === 202 && id !== undefined) this.failRequest(id, 'It gave no answer.');
    return response.body ? new Response(this.watch(response, id), response) : response;
  }

  private failureOf(
    { ok, status }: Response,
    { method, headers }: RequestInit,
    isFirst: boolean,
  ): ServerFailure | undefined {
    if (ok || (status >= 300 && status < 400)) return undefined;
    if (method === 'GET') {
      // A server need not offer this stream. One that did, and now refuses, has lost our session.
      const isLost = this.hadEventStream && status !== 409;
      const cannotResume = new Headers(headers).has('last-event-id') && this.unanswered.size > 0;
      return isLost || cannotResume ? new ServerFailure('It has ended our session.') : undefined;
    }
    if (status === 401 || (isFirst && status === 403)) {
      return new ServerFailure(
        `It asks for authorization (HTTP ${status}). OAuth sign-in is not supported: put a valid token in its "headers".`,
        'final',
      );
    }
    if (isFirst && (status === 404 || status === 405)) {
      return new ServerFailure(
        `Its URL does not serve Streamable HTTP (HTTP ${status}). Check the path. The old "sse" transport is not supported.`,
        'final',
      );
    }
    // The specification says 404; the SDK's own examples answer 400.
    const isLost = this.inner.sessionId !== undefined && (status === 404 || status === 400);
    return isLost ? new ServerFailure(`It has ended our session (HTTP ${status}).`) : undefined;
  }

  /** A change announced before this stream first opened is lost, so look again. */
  private noteEventStream(): void {
    if (this.hadEventStream) return;
    this.hadEventStream = true;
    this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
  }

  /** The body, bounded. If it was to carry the answer to `id` and does not, that request fails. */
  private watch(response: Response, id: RequestId | undefined): ReadableStream<Uint8Array> {
    const isEvents = response.headers.get('content-type')?.includes('text/event-stream');
    const reader = response.body!.getReader();
    let size = 0;
    return new ReadableStream({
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
        if (chunk && this.unanswered.get(id)?.resumable) return controller.close();
        this.failRequest(id, 'The connection ended before it answered.');
      },
    });
  }

  private failRequest(id: RequestId, reason: string): void {
    if (this.abandon(id)) this.onmessage?.(failedResponse(id, reason));
  }

  private abandon(id: RequestId): boolean {
    this.unanswered.get(id)?.abort.abort();
    return this.unanswered.delete(id);
  }

  private fail(failure: ServerFailure): void {
    if (this.closing) return;
    this.failure = failure;
    void this.close();
  }
}

function unreachable(error: Error): ServerFailure {
  const cause = error.cause ?? error;
  return new ServerFailure(`The connection failed (${errorCode(cause) ?? messageOf(cause)}).`);
}
