import { ErrorCode, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { EventStream } from './event-stream';
import { sendJson } from './http-error';

/** An answer that comes sooner goes as plain JSON, which costs both sides less. */
const STREAM_AFTER_MS = 50;
/** Earlier clients fail on an event with no data. */
const FIRST_RESUMABLE_REVISION = '2025-11-25';

/** One POST, from its requests to its last answer. */
export class Exchange {
  private readonly answers: JSONRPCMessage[] = [];
  private readonly streamTimer: NodeJS.Timeout;
  private stream?: EventStream;
  /** The Last-Event-ID that the client holds, if any. */
  eventId?: string;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    readonly pending: Set<RequestId>,
    private readonly options: {
      isBatch: boolean;
      isCall: boolean;
      /** Revision 2026-07-28 resumes no stream, and has a status for a method that it lacks. */
      isStateless?: boolean;
      heartbeatMs: number;
      headers?: OutgoingHttpHeaders;
    },
  ) {
    this.streamTimer = setTimeout(() => this.startStream(), STREAM_AFTER_MS);
  }

  /** False where the client takes no stream, or has had its answers. */
  notify(message: JSONRPCMessage): boolean {
    const stream = this.pending.size > 0 ? this.startStream() : undefined;
    stream?.send(message);
    return stream !== undefined;
  }

  /** With no answer, the request was cancelled. */
  settle(id: RequestId, answer?: JSONRPCMessage): void {
    this.pending.delete(id);
    if (answer && this.stream) this.stream.send(answer);
    else if (answer) this.answers.push(answer);
    if (this.pending.size > 0) return;

    clearTimeout(this.streamTimer);
    const { isBatch, heartbeatMs, headers } = this.options;
    if (this.stream) this.stream.end();
    else if (this.answers.length === 0) new EventStream(this.response, heartbeatMs, headers).end();
    else sendJson(this.response, this.status(), isBatch ? this.answers : this.answers[0], headers);
  }

  private status(): number {
    const [answer] = this.answers;
    const isUnknown = 'error' in answer! && answer.error.code === ErrorCode.MethodNotFound;
    return isUnknown && this.options.isStateless ? 404 : 200;
  }

  private startStream(): EventStream | undefined {
    const { accept = '*/*', 'mcp-protocol-version': revision = '' } = this.request.headers;
    if (this.stream || !/text\/event-stream|\*\/\*/.test(accept)) return this.stream;

    this.stream = new EventStream(this.response, this.options.heartbeatMs, this.options.headers);
    const { isBatch, isStateless } = this.options;
    if (String(revision) >= FIRST_RESUMABLE_REVISION && !isBatch && !isStateless) {
      this.eventId = eventIdOf({ id: [...this.pending][0]!, isCall: this.options.isCall });
      this.stream.mark(this.eventId);
    }
    for (const answer of this.answers) this.stream.send(answer);
    return this.stream;
  }
}

export interface OpenRequest {
  readonly id: RequestId;
  readonly isCall: boolean;
}

/** It spells out the request, so that whichever server the client comes back to can end it. */
function eventIdOf({ id, isCall }: OpenRequest): string {
  return `${isCall ? 'request' : 'query'}.${Buffer.from(JSON.stringify(id)).toString('base64url')}`;
}

export function requestOf(eventId: string): OpenRequest | undefined {
  try {
    const [, kind, encoded = ''] = /^(request|query)\.(.+)$/.exec(eventId) ?? [];
    const id: unknown = JSON.parse(Buffer.from(encoded, 'base64url').toString());
    if (typeof id !== 'string' && typeof id !== 'number') return undefined;
    return { id, isCall: kind === 'request' };
  } catch {
    return undefined;
  }
}
