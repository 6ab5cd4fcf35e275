import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';

export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
export const TOO_LARGE = 'It sent a message over the limit of 32 MiB.';

/** Why a server cannot be used, in our words. */
export class ServerFailure extends Error {
  /** @param outlook `retry` where another try may help, `skip` where nothing is wrong. */
  constructor(
    message: string,
    readonly outlook: 'retry' | 'final' | 'skip' = 'retry',
  ) {
    super(message);
  }
}

/** A transport that notices at once when its server is gone. `close` resolves when nothing is left. */
export interface Link extends Transport {
  /** Set before `onclose`, unless we closed it. */
  readonly failure?: ServerFailure;
}

/**
 * Ends a request that would otherwise wait for an answer that is not coming. No server can send
 * an instance, so `data` tells our words from a server's.
 */
export function failedResponse(id: RequestId, reason: string): JSONRPCMessage {
  const data = new ServerFailure(reason);
  return { jsonrpc: '2.0', id, error: { code: ErrorCode.InternalError, message: reason, data } };
}
