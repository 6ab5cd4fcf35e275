import { ErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Arguments, Content } from '@vscode-mcp/api';
import { capText } from '../mcp/cap-text';
import { CallError, failure, resultOfError, type Reply } from '../service';

/** The SDK's stdio client hangs up for good on a line over 10 MiB. This leaves room for the rest of it. */
export const MAX_STDIO_RESULT_BYTES = 10 * 1024 * 1024 - 128 * 1024;
const SMALLEST_CUT_BYTES = 64 * 1024;

const OVER_LIMIT = 'over the 10 MiB that a client of the bridge takes';

/** The message as a line, with its result cut as far as it must be to pass over stdio. */
export function lineOf(message: JSONRPCMessage): string {
  const json = JSON.stringify(message);
  if (fits(json) || !('result' in message)) return `${json}\n`;
  const { result, ...envelope } = message;
  return `${JSON.stringify({ ...envelope, ...fitted(result) })}\n`;
}

function fitted(result: Arguments): Reply {
  if (fits(JSON.stringify(result))) return { result };
  // Only a tool's result is cut. A part of a resource or a prompt would pass for the whole.
  if (!Array.isArray(result.content))
    return failure(ErrorCode.InternalError, `The answer is ${OVER_LIMIT}. Connect by URL.`);
  // Escapes can make a text six times its size, so the budget shrinks until it fits.
  for (let budget = MAX_STDIO_RESULT_BYTES * 0.75; budget >= SMALLEST_CUT_BYTES; budget /= 2) {
    const advice = 'The bridge carries at most 10 MiB of JSON. Ask for less.';
    const content = capText(result.content as Content[], Math.floor(budget), advice);
    if (fits(JSON.stringify({ ...result, content }))) return { result: { ...result, content } };
  }
  const why = `The tool ran, but its result is ${OVER_LIMIT}. Ask for less, or connect by URL.`;
  return {
    result: { resultType: result.resultType, ...resultOfError(new CallError('bad-result', why)) },
  };
}

function fits(json: string): boolean {
  return Buffer.byteLength(json) <= MAX_STDIO_RESULT_BYTES;
}
