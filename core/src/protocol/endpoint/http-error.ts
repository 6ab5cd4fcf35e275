import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** A refusal, sent as an HTTP status with a JSON-RPC error for a body. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    private readonly details: { code?: number; headers?: OutgoingHttpHeaders } = {},
  ) {
    super(message);
  }

  send(response: ServerResponse): void {
    const { code = -32000, headers } = this.details;
    sendJson(
      response,
      this.status,
      { jsonrpc: '2.0', id: null, error: { code, message: this.message } },
      headers,
    );
  }
}

export function sendJson(
  response: ServerResponse,
  status: number,
  value: unknown,
  headers?: OutgoingHttpHeaders,
): void {
  const body = Buffer.from(JSON.stringify(value));
  response
    .writeHead(status, {
      ...headers,
      'Content-Type': 'application/json',
      'Content-Length': body.length,
    })
    .end(body);
}
