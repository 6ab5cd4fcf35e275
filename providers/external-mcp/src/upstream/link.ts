import {
  INTERNAL_ERROR,
  ProtocolError,
  UrlElicitationRequiredError,
  type JSONRPCMessage,
  type RequestId,
  type StandardSchemaV1,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { errorCode, messageOf } from '@vscode-mcp/base';
import type { Credentials } from '../access/credentials';
import type { JsonObject } from '../json';
import { ServerFailure } from '../server-failure';
import type { LastLines } from './last-lines';

export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
export const TOO_LARGE = 'It sent a message over the limit of 32 MiB.';

/** The SDK always sets a timer. Ours say better what went wrong. */
export const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };
/** The SDK's own schemas would drop the fields that they do not know. */
export const ANY_RESULT: StandardSchemaV1<unknown, JsonObject> = {
  '~standard': {
    version: 1,
    vendor: 'vscode-mcp',
    validate: (value) => ({ value: value as JsonObject }),
  },
};

/** A transport that notices at once when its server is gone. */
export abstract class Link implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Set before `onclose`, unless we closed it. */
  failure?: ServerFailure;
  readonly hasPerRequestStream?: boolean;
  readonly credentials?: Credentials;
  /** Of a process's stderr. */
  readonly lastLines?: LastLines;
  protected closing?: Promise<void>;

  abstract start(): Promise<void>;
  abstract send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void>;
  setProtocolVersion?(version: string): void;
  /** Called once. Resolves when nothing is left. */
  protected abstract end(): Promise<void>;

  close(): Promise<void> {
    if (this.closing) return this.closing;
    this.closing = this.end();
    this.onclose?.();
    return this.closing;
  }

  protected fail(failure: ServerFailure): void {
    if (this.closing) return;
    this.failure = failure;
    void this.close();
  }
}

/**
 * Ends a request that would otherwise wait for an answer that is not coming. No server can send
 * an instance, so `data` tells our words from a server's.
 */
export function failedResponse(id: RequestId, reason: string | ServerFailure): JSONRPCMessage {
  const data = typeof reason === 'string' ? new ServerFailure(reason) : reason;
  return { jsonrpc: '2.0', id, error: { code: INTERNAL_ERROR, message: data.message, data } };
}

export function toFailure(error: unknown): ServerFailure {
  if (error instanceof ServerFailure) return error;
  if (!(error instanceof ProtocolError))
    return new ServerFailure(`The error was "${messageOf(error)}".`);
  if (error.data instanceof ServerFailure) return error.data;
  const pages = error instanceof UrlElicitationRequiredError ? [error.elicitations].flat() : [];
  const advice = pages.map((page) => ` Ask the user to open ${page?.url}, then call again.`);
  return new ServerFailure(`It answered: "${error.message}"${advice.join('')}`, 'retry', {
    code: error.code,
  });
}

/** For an error of `fetch`. */
export function connectionFault(error: Error): { cause: string; reason: string } {
  const cause = errorCode(error.cause) ?? messageOf(error.cause ?? error);
  return { cause, reason: `The connection failed (${cause}).` };
}
