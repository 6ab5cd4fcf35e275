import { sha256 } from '@vscode-mcp/base';
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import {
  failure,
  mayHaveRun,
  resultOfError,
  type AbortReason,
  type Caller,
  type Failure,
} from '../service';
import { readEnvelope, revisionOf, type Envelope } from '../stateless/envelope';
import { stamp, StatelessServer } from '../stateless/stateless-server';
import { Exchange } from './exchange';
import { HttpError, sendJson } from './http-error';
import type { Body } from './request-body';
import { placeIn, queryOf, type SessionOptions } from './session';

const HEADER_MISMATCH = -32020;
const NAMED_BY: Partial<Record<string, string>> = {
  'tools/call': 'name',
  'prompts/get': 'name',
  'resources/read': 'uri',
};

/** Streamable HTTP in revision 2026-07-28: each POST stands alone. */
export class StatelessPosts {
  private readonly server: StatelessServer;
  private readonly lastWords = new Set<() => void>();

  constructor(private readonly options: SessionOptions) {
    this.server = new StatelessServer(options);
  }

  async post(http: IncomingMessage, response: ServerResponse, body: Body): Promise<void> {
    const [request] = body.messages;
    if (body.isBatch || !('method' in request!)) {
      const code = ErrorCode.InvalidRequest;
      throw new HttpError(400, 'In this revision, send one request at a time.', { code });
    }
    if (!('id' in request)) return void response.writeHead(202).end();
    const { id, method } = request;
    const refusal = refusalOf(request, http.headers);
    if (refusal) return sendJson(response, 400, { jsonrpc: '2.0', id, ...refusal });

    const exchange = new Exchange(http, response, new Set([id]), {
      isBatch: false,
      isStateless: true,
      isCall: method === 'tools/call',
      heartbeatMs: this.options.heartbeatMs,
    });
    const controller = new AbortController();
    const end = (reply?: object, reason?: AbortReason): void => {
      if (!this.lastWords.delete(close)) return;
      exchange.settle(id, reply && ({ jsonrpc: '2.0', id, ...reply } as JSONRPCMessage));
      if (reason) controller.abort(reason);
    };
    // A stream that ends with no answer makes its client try again, which suits all but a call.
    const close = (): void => {
      const cause = 'The editor window that served this connection has closed.';
      const result = stamp(method, { ...resultOfError(mayHaveRun(cause)) });
      end(method === 'tools/call' ? { result } : undefined, 'disconnected');
    };
    this.lastWords.add(close);
    // The revision has no other way to cancel.
    response.once('close', () => end(undefined, 'cancelled'));
    const reply = await this.server.serve(request, {
      signal: controller.signal,
      caller: (envelope) => callerOf(envelope, queryOf(http)),
      notify: (message) => exchange.notify({ jsonrpc: '2.0', ...message }),
    });
    end(reply);
  }

  dispose(): void {
    for (const close of this.lastWords) close();
    this.server.dispose();
  }
}

/** With no session, a client is all that it says of itself, and its URL, at any of our servers. */
function callerOf(
  { clientName: name, clientVersion, conversation }: Envelope,
  query: string,
): Caller {
  const id = sha256(JSON.stringify([name, clientVersion, conversation, query])).slice(0, 32);
  return { id, name, ...placeIn(new URLSearchParams(query)) };
}

function refusalOf(
  { method, params = {} }: JSONRPCRequest,
  headers: IncomingHttpHeaders,
): Failure | undefined {
  const mismatch = (header: string, expected: unknown): Failure | undefined =>
    typeof expected !== 'string' || decode(headers[header.toLowerCase()]) === expected
      ? undefined
      : failure(HEADER_MISMATCH, `Send the header ${header}, with the same value as the body has.`);
  const envelope = readEnvelope(params);
  return (
    mismatch('MCP-Protocol-Version', revisionOf(params)) ??
    ('error' in envelope ? envelope : undefined) ??
    mismatch('Mcp-Method', method) ??
    mismatch('Mcp-Name', params[NAMED_BY[method] ?? ''])
  );
}

function decode(header: unknown): unknown {
  const encoded = /^=\?base64\?(.*)\?=$/.exec(String(header))?.[1];
  return encoded === undefined ? header : Buffer.from(encoded, 'base64').toString();
}
