import {
  isJSONRPCErrorResponse,
  isJSONRPCResultResponse,
  type JSONRPCMessage,
  type RequestId,
} from '@modelcontextprotocol/client';
import { attempt, isObject } from '@vscode-mcp/base';
import { ServerFailure } from '../server-failure';
import { failedResponse, MAX_MESSAGE_BYTES, TOO_LARGE } from './link';

/** Splits a server's stdout into messages and, as strings, the lines that are something else. */
export class StdoutReader {
  private parts: Buffer[] = [];
  private size = 0;

  /** @throws If a line is over the limit. */
  *read(chunk: Buffer): Generator<JSONRPCMessage | string> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf('\n', start);
      const end = newline < 0 ? chunk.length : newline;
      this.parts.push(chunk.subarray(start, end));
      this.size += end - start;
      if (this.size > MAX_MESSAGE_BYTES) throw new ServerFailure(TOO_LARGE);
      if (newline < 0) return;

      const line = Buffer.concat(this.parts).toString();
      this.parts = [];
      this.size = 0;
      start = end + 1;
      yield toMessage(line) ?? line;
    }
  }
}

function toMessage(line: string): JSONRPCMessage | undefined {
  if (!line.includes('"jsonrpc"')) return undefined;
  // Noise with no newline of its own, such as a progress bar, ends up in front of a message.
  const message =
    parse(line) ?? parse(line.slice(line.search(/\{\s*"(jsonrpc|id|result|method)"/)));
  if (!isObject(message) || message.jsonrpc !== '2.0') return undefined;
  if ('method' in message) return message as JSONRPCMessage;
  if (typeof message.id !== 'number' && typeof message.id !== 'string') return undefined;

  // The SDK drops a response with a stray field, such as `"error": null`, and the call hangs.
  const { jsonrpc, result, error } = message;
  const id: RequestId = message.id;
  const response = error ? { jsonrpc, id, error } : { jsonrpc, id, result };
  return isJSONRPCResultResponse(response) || isJSONRPCErrorResponse(response)
    ? response
    : failedResponse(id, 'Its answer was not a valid MCP response.');
}

function parse(text: string): unknown {
  return attempt(() => JSON.parse(text));
}
