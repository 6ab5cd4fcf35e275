import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import type { ToolResult } from '@vscode-mcp/api';
import { errorResult } from '@vscode-mcp/kit';
import { capText, isSmallText } from '../pipeline/results';
import { failure, type Reply } from '../service';

/** The SDK's stdio client hangs up for good on a line over 10 MiB. This leaves room for the rest of it. */
export const MAX_STDIO_RESULT_BYTES = 10 * 1024 * 1024 - 128 * 1024;
const SMALLEST_CUT_BYTES = 64 * 1024;

/** The result, with its text cut as far as it must be to pass over stdio. */
export function fitForStdio(toolName: string, result: ToolResult): ToolResult {
  if (isSmallText(result, MAX_STDIO_RESULT_BYTES)) return result;
  let fitted = result;
  // Escapes can make a text six times its size, so the budget shrinks until it fits.
  for (let budget = MAX_STDIO_RESULT_BYTES * 0.75; budget >= SMALLEST_CUT_BYTES; budget /= 2) {
    if (Buffer.byteLength(JSON.stringify(fitted)) <= MAX_STDIO_RESULT_BYTES) return fitted;
    const advice = 'The bridge carries at most 10 MiB of JSON. Ask for less.';
    fitted = { ...result, content: capText(result.content, Math.floor(budget), advice) };
  }
  return errorResult(
    `${toolName} ran, but its result is over the 10 MiB that a client of the bridge takes. Ask for less, or connect by URL.`,
  );
}

/** A resource or a prompt is never cut: a part would pass for the whole. */
export function fitReplyForStdio(reply: Reply): Reply {
  if (Buffer.byteLength(JSON.stringify(reply)) <= MAX_STDIO_RESULT_BYTES) return reply;
  const advice = 'The answer is over the 10 MiB that a client of the bridge takes. Connect by URL.';
  return failure(ErrorCode.InternalError, advice);
}
