import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { RecentMap } from '@vscode-mcp/base';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { mayHaveRun, resultOfError } from '../service';
import { EventStream } from './event-stream';
import { Exchange, requestOf, type OpenRequest } from './exchange';
import { HttpError } from './http-error';
import type { Body } from './request-body';

const CALL = 'tools/call';

/**
 * Streamable HTTP for one session. The SDK's own transport does not notice a dropped call, and
 * cannot take up a session or end a call that another process began.
 */
export class HttpTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;

  private readonly open = new Map<RequestId, { exchange: Exchange; isCall: boolean }>();
  /** Streams that ended with no result, which the SDK's client takes for broken. */
  private readonly endedStreams = new RecentMap<string, true>(100);
  private standalone?: EventStream;

  constructor(
    readonly sessionId: string,
    private readonly heartbeatMs: number,
  ) {}

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    if (!('method' in message)) this.settle(message.id!, message);
    else if (options?.relatedRequestId === undefined) this.standalone?.send(message);
    else if (!this.open.get(options.relatedRequestId)?.exchange.notify(message) && 'id' in message)
      throw new Error('The client has no stream for a question.');
  }

  async close(): Promise<void> {
    const cause = 'The editor window that served this connection has closed.';
    for (const [id, { isCall }] of this.open) this.settle(id, interrupted({ id, isCall }, cause));
    this.standalone?.end();
    this.onclose?.();
  }

  post(request: IncomingMessage, response: ServerResponse, { messages, isBatch }: Body): void {
    const requests = messages.filter((message) => 'method' in message && 'id' in message);
    const ids = new Set(requests.map(({ id }) => id));
    if (ids.size < requests.length || requests.some(({ id }) => this.open.has(id))) {
      throw new HttpError(400, 'That request id is in use. Give each request its own.');
    }

    if (requests.length === 0) {
      response.writeHead(202).end();
    } else {
      const headers = { 'Mcp-Session-Id': this.sessionId };
      const exchange = new Exchange(request, response, ids, {
        isBatch,
        isCall: requests[0]!.method === CALL,
        heartbeatMs: this.heartbeatMs,
        headers,
      });
      for (const { id, method } of requests)
        this.open.set(id, { exchange, isCall: method === CALL });
      response.once('close', () => {
        for (const requestId of exchange.pending) {
          const params = { requestId, reason: 'disconnected' };
          this.deliver({ jsonrpc: '2.0', method: 'notifications/cancelled', params });
        }
      });
    }
    for (const message of messages) this.deliver(message);
  }

  /** Opens the stream for notifications, in place of any earlier one. */
  listen(response: ServerResponse): void {
    this.standalone?.end();
    const stream = (this.standalone = new EventStream(response, this.heartbeatMs));
    response.once('close', () => {
      if (this.standalone === stream) this.standalone = undefined;
    });
  }

  /** A client whose call's stream broke would otherwise wait for its whole timeout. */
  resume(response: ServerResponse, eventId: string): void {
    const request = requestOf(eventId);
    if (!request) throw new HttpError(400, 'That Last-Event-ID is not one of ours.');
    if (this.endedStreams.has(eventId)) return void response.writeHead(204).end();
    const stream = new EventStream(response, this.heartbeatMs);
    stream.send(interrupted(request, 'The connection to the editor was lost.'));
    stream.end();
  }

  private deliver(message: JSONRPCMessage): void {
    this.onmessage?.(message);
    if ('method' in message && message.method === 'notifications/cancelled') {
      this.settle(
        message.params?.requestId as RequestId,
        undefined,
        message.params?.reason !== 'disconnected',
      );
    }
  }

  private settle(id: RequestId, answer?: JSONRPCMessage, clientKnows = true): void {
    const exchange = this.open.get(id)?.exchange;
    if (!exchange) return;
    this.open.delete(id);
    const hasResult = answer !== undefined && 'result' in answer;
    if (exchange.eventId && clientKnows && !hasResult)
      this.endedStreams.set(exchange.eventId, true);
    exchange.settle(id, answer);
  }
}

function interrupted({ id, isCall }: OpenRequest, cause: string): JSONRPCMessage {
  return isCall
    ? { jsonrpc: '2.0', id, result: { ...resultOfError(mayHaveRun(cause)) } }
    : { jsonrpc: '2.0', id, error: { code: ErrorCode.ConnectionClosed, message: cause } };
}
