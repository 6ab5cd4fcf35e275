import {
  ErrorCode,
  JSONRPCMessageSchema,
  type JSONRPCMessage,
} from '@modelcontextprotocol/sdk/types.js';
import type { IncomingMessage } from 'node:http';
import { isTooDeep, TOO_DEEP } from '../mcp/nesting';
import { MAX_REQUEST_BYTES, REQUEST_TOO_LARGE } from '../service';
import { HttpError } from './http-error';

const MAX_BATCH = 100;

export interface Body {
  readonly messages: readonly JSONRPCMessage[];
  readonly isBatch: boolean;
}

/** @throws {HttpError} Unless the body is JSON-RPC within the limit. */
export async function readBody(request: IncomingMessage): Promise<Body> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new HttpError(415, 'Send the body as Content-Type: application/json.');
  }
  const bytes = await readBytes(request);
  if (isTooDeep(bytes)) throw new HttpError(400, TOO_DEEP, { code: ErrorCode.InvalidRequest });
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString());
  } catch {
    throw new HttpError(400, 'The body is not valid JSON.', { code: ErrorCode.ParseError });
  }
  const messages: unknown[] = Array.isArray(value) ? value : [value];
  const isValid =
    messages.length > 0 &&
    messages.length <= MAX_BATCH &&
    messages.every((message) => JSONRPCMessageSchema.safeParse(message).success);
  if (!isValid) {
    throw new HttpError(400, `Send one JSON-RPC 2.0 message, or a batch of at most ${MAX_BATCH}.`, {
      code: ErrorCode.InvalidRequest,
    });
  }
  return { messages: messages as JSONRPCMessage[], isBatch: Array.isArray(value) };
}

function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // The rest is read and dropped: a client that is cut off mid-upload never sees the answer.
    const refuse = (): void => {
      chunks.length = 0;
      request.off('data', collect).resume();
      reject(new HttpError(413, REQUEST_TOO_LARGE));
    };
    const collect = (chunk: Buffer): void => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_REQUEST_BYTES) refuse();
    };
    request.on('data', collect).on('error', reject);
    request.on('end', () => resolve(Buffer.concat(chunks)));
    if (Number(request.headers['content-length']) > MAX_REQUEST_BYTES) refuse();
  });
}
