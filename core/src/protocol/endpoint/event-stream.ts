import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** How soon a client dials again. The SDK's tries twice, so this spans a slow failover. */
const RETRY_MS = 1500;
/** Past this, the client is not reading. */
const MAX_BACKLOG_BYTES = 128 * 1024 * 1024;

/** A response of server-sent events, kept open through silence by comments. */
export class EventStream {
  constructor(
    private readonly response: ServerResponse,
    heartbeatMs: number,
    headers?: OutgoingHttpHeaders,
  ) {
    response.writeHead(200, {
      ...headers,
      'Content-Type': 'text/event-stream',
      'Cache-Control': 'no-cache',
    });
    response.write(`retry: ${RETRY_MS}\n\n`);
    // No close event would come to end the heartbeat.
    if (response.destroyed) return;
    const heartbeat = setInterval(() => this.write(':\n\n'), heartbeatMs);
    response.once('close', () => clearInterval(heartbeat));
  }

  send(message: unknown): void {
    this.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  }

  /** If the stream breaks, the client comes back with this as its Last-Event-ID. */
  mark(eventId: string): void {
    this.write(`id: ${eventId}\ndata: \n\n`);
  }

  end(): void {
    this.response.end();
  }

  private write(text: string): void {
    if (this.response.writableLength > MAX_BACKLOG_BYTES) this.response.destroy();
    else if (!this.response.writableEnded) this.response.write(text);
  }
}
