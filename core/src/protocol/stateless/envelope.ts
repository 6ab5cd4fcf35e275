// Revision 2026-07-28 has no handshake: each request says who asks, and what they can do.
import { ErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Arguments, ElicitationMode } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';
import { callIdOf, LOG_LEVELS, modesOf } from '../mcp/methods';
import { clientNameOf, failure, type Failure } from '../service';

export const REVISION = '2026-07-28';
export const META = 'io.modelcontextprotocol/';
export const UNSUPPORTED_REVISION = -32022;

export interface Envelope {
  readonly clientName: string;
  readonly clientVersion: string;
  /** Codex names the conversation in each call. */
  readonly conversation: string;
  readonly modes: readonly ElicitationMode[];
  /** The index of the least level that is wanted. With none, no log message is. */
  readonly logFrom: number;
  readonly progressToken: unknown;
  readonly callId?: string;
}

/** The one place where a request's revision is decided. */
export function isStateless(message: JSONRPCMessage): boolean {
  if (!('method' in message)) return false;
  return message.method === 'server/discover' || revisionOf(message.params) !== undefined;
}

export function revisionOf(params: Arguments | undefined): unknown {
  return metaOf(params)[`${META}protocolVersion`];
}

export function readEnvelope(params: Arguments): Envelope | Failure {
  const meta = metaOf(params);
  const requested = revisionOf(params);
  if (typeof requested === 'string' && requested !== REVISION) {
    return failure(
      UNSUPPORTED_REVISION,
      `Use protocol version ${REVISION}, or send initialize for an earlier one.`,
      { supported: [REVISION], requested },
    );
  }
  const capabilities = meta[`${META}clientCapabilities`];
  if (requested !== REVISION || !isObject(capabilities)) {
    const advice = `Give ${META}protocolVersion and ${META}clientCapabilities in params._meta.`;
    return failure(ErrorCode.InvalidParams, advice);
  }
  const level = meta[`${META}logLevel`];
  if (level !== undefined && !LOG_LEVELS.includes(level))
    return failure(ErrorCode.InvalidParams, `The log level must be one of ${LOG_LEVELS}.`);

  const info = meta[`${META}clientInfo`];
  const { name, version } = isObject(info) ? info : ({} as Arguments);
  return {
    clientName: clientNameOf(name),
    clientVersion: typeof version === 'string' ? version : '',
    conversation: typeof meta.threadId === 'string' ? meta.threadId : '',
    modes: modesOf(capabilities),
    logFrom: level === undefined ? Infinity : LOG_LEVELS.indexOf(level),
    progressToken: meta.progressToken,
    callId: callIdOf(params),
  };
}

function metaOf(params: Arguments | undefined): Arguments {
  return isObject(params?._meta) ? params._meta : {};
}
