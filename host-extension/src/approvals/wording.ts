import type { ApprovalRequest } from '@vscode-mcp/core';
import { counted, inert, visible } from '@vscode-mcp/kit';

const MAX_INLINE = 200;
const PREVIEW = 60;

export interface Wording {
  readonly message: string;
  /** The whole request, where a notification would cut, flatten or link part of it. */
  readonly document?: string;
}

export function wordApproval(
  { clientName, toolName, summary }: ApprovalRequest,
  number: number,
): Wording {
  const who = `"${inert(clientName, 60)}" wants to use ${toolName}`;
  // The editor merges notifications with the same text, and one answer must not serve two calls.
  const tag = `(request ${number})`;
  // A notification also folds a run of spaces into one.
  if (inert(summary, MAX_INLINE) === summary && !summary.includes('  ')) {
    return { message: `${who} ${tag}: ${summary}` };
  }
  const size = `${counted(summary.split('\n').length, 'line')}, ${summary.length} characters`;
  return {
    message: `${who} ${tag}. Read all of it in the open document. It starts: ${inert(summary, PREVIEW)}`,
    document: `${who} ${tag}: ${size}.\n\n${visible(summary)}\n`,
  };
}
