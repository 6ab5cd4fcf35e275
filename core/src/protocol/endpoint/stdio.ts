import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import { OutputBuffer } from '@vscode-mcp/base';
import { Transform } from 'node:stream';
import { isTooDeep, TOO_DEEP } from '../mcp/nesting';
import { MAX_REQUEST_BYTES, REQUEST_TOO_LARGE, type AbortReason, type Caller } from '../service';
import { isStateless } from '../stateless/envelope';
import type { StatelessServer } from '../stateless/stateless-server';
import { lineOf } from './stdio-results';

const NEWLINE = 10;
const ENDS_BYTES = 512;

/** Serves the stateless requests on standard input. The transport that it returns has the rest. */
export function serveStdio(
  server: StatelessServer,
  caller: (clientName: string) => Caller,
): Transport {
  const transport = stdioTransport();
  const running = new Map<unknown, AbortController>();
  const rest: Transport = {
    start: () => transport.start(),
    send: (message, options) => transport.send(message, options),
    close: () => transport.close(),
  };

  const serve = async (request: JSONRPCRequest): Promise<void> => {
    const controller = new AbortController();
    const { signal } = controller;
    const send = (message: object): void => {
      if (!signal.aborted) void transport.send({ jsonrpc: '2.0', ...message } as JSONRPCMessage);
    };
    running.set(request.id, controller);
    const reply = await server.serve(request, {
      signal,
      caller: ({ clientName }) => caller(clientName),
      notify: send,
    });
    if (running.get(request.id) === controller) running.delete(request.id);
    send({ id: request.id, ...reply });
  };

  transport.onmessage = (message, extra) => {
    if ('method' in message && 'id' in message && isStateless(message)) return void serve(message);
    if ('method' in message && message.method === 'notifications/cancelled')
      running.get(message.params?.requestId)?.abort('cancelled' satisfies AbortReason);
    rest.onmessage?.(message, extra);
  };
  transport.onclose = () => {
    for (const call of running.values()) call.abort('disconnected' satisfies AbortReason);
    rest.onclose?.();
  };
  return rest;
}

/** The SDK's transport closes for good on one long line, so it gets whole lines within our limit. */
function stdioTransport(): Transport {
  const lines = wholeLines(MAX_REQUEST_BYTES, (ends, message) => {
    const error = { code: ErrorCode.InvalidRequest, message };
    void transport.send({ jsonrpc: '2.0', id: requestIdIn(ends), error });
  });
  const transport = new StdioServerTransport(process.stdin.pipe(lines), process.stdout, {
    maxBufferSize: Infinity,
  });
  transport.send = (message) =>
    new Promise((resolve) => process.stdout.write(lineOf(message), () => resolve()));
  // With no answer at all, the sender of a batch would wait for ever.
  transport.onerror = (cause) => {
    if (cause.name !== 'ZodError') return;
    const message = 'Send one JSON-RPC 2.0 message per line. The bridge takes no batches.';
    void transport.send({ jsonrpc: '2.0', error: { code: ErrorCode.InvalidRequest, message } });
  };
  return transport;
}

/** Passes on one line per chunk. Of a line that is too long or too deep, it reports the two ends instead. */
export function wholeLines(
  maxBytes: number,
  onRefused: (ends: [string, string], why: string) => void,
): Transform {
  let parts: Buffer[] = [];
  let line = new OutputBuffer(ENDS_BYTES);
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length;) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        const part = chunk.subarray(start, end);
        start = end;
        line.append(part);
        const fits = line.totalBytes <= maxBytes + 1;
        if (fits) parts.push(part);
        if (part.at(-1) !== NEWLINE) continue;

        const whole = fits && Buffer.concat(parts);
        if (whole && !isTooDeep(whole)) this.push(whole);
        else {
          const { head, tail = head } = line.read(ENDS_BYTES);
          onRefused([head.toString(), tail.toString()], fits ? TOO_DEEP : REQUEST_TOO_LARGE);
        }
        parts = [];
        line = new OutputBuffer(ENDS_BYTES);
      }
      done();
    },
  });
}

/** Clients put the id before or after `params`, outside any nested object. */
export function requestIdIn([head, tail]: [string, string]): string | number | undefined {
  const id = String.raw`"id"\s*:\s*(-?\d[\d.e+-]*|"[^"\\]*")(?=\s*[,}])`;
  const match =
    new RegExp(String.raw`^\s*\{[^{]*?${id}`).exec(head) ??
    new RegExp(String.raw`${id}[^{}]*\}\s*$`).exec(tail);
  const found = match?.[1];
  return found?.startsWith('"') ? found.slice(1, -1) : found && Number(found);
}
