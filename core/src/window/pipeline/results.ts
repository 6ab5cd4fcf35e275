import type { ToolResult } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/base';
import { capText, STATUS_ALLOWANCE_BYTES } from '../../protocol/mcp/cap-text';
import { resultProblem } from '../../protocol/mcp/shapes';
import type { ToolListing } from '../../protocol/service';
import { capResources, capStructured } from './cap-data';

/** What cannot be cut, such as images, must still fit in one message between windows. */
export const MAX_RESULT_BYTES = 60 * 1024 * 1024;

/**
 * A result that can be sent, with its text, its resources and its data each cut to `maxBytes`.
 * @throws If the result is malformed or too large.
 */
export function finishResult(
  { name: toolName, outputSchema }: ToolListing,
  result: ToolResult,
  maxBytes: number,
): ToolResult {
  const malformed = (problem: string): Error =>
    new Error(`${toolName} ran, but returned a malformed result (${problem}). Tell its author.`);
  const problem = resultProblem(result);
  if (problem) throw malformed(problem);

  const advice = 'Ask for less, or raise vscode-mcp.maxOutputBytes.';
  let capped: ToolResult = { ...result, content: capText(result.content ?? [], maxBytes, advice) };
  if (isSmallText(capped, MAX_RESULT_BYTES)) return capped;
  let size: number;
  try {
    const cap = { maxBytes, slackBytes: STATUS_ALLOWANCE_BYTES, advice };
    const content = capResources(capped.content, cap);
    capped = capStructured({ ...capped, content }, cap, outputSchema !== undefined);
    size = Buffer.byteLength(JSON.stringify(capped));
  } catch (error) {
    throw malformed(messageOf(error));
  }
  if (size > MAX_RESULT_BYTES) {
    throw new Error(`${toolName} ran, but its result is over the limit of 60 MiB. Ask for less.`);
  }
  return capped;
}

/** Most results need not be serialised twice. An escape makes at most six bytes of a character. */
export function isSmallText(
  { content, isError, ...others }: ToolResult,
  maxBytes: number,
): boolean {
  const [block] = content;
  return (
    content.length === 1 &&
    block?.type === 'text' &&
    Object.keys(others).length === 0 &&
    Object.keys(block).length === 2 &&
    6 * block.text.length < maxBytes - STATUS_ALLOWANCE_BYTES
  );
}
