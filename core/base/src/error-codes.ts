// Why a call failed, for our own code. It reads this, and never the sentence beside it.
import type { ToolResult } from '@vscode-mcp/api';
import { errorResult } from '@vscode-mcp/kit';

const ERROR_KEY = 'vscode-mcp/error';

export function codedError(code: string, text: string): ToolResult {
  return { ...errorResult(text), _meta: { [ERROR_KEY]: { code } } };
}

export function codeOfResult({ isError, _meta }: ToolResult): string | undefined {
  return isError ? (_meta?.[ERROR_KEY] as { code?: string } | undefined)?.code : undefined;
}

/** The tool's provider is missing or switched off, or agents are paused. */
export function isUnwanted(result: ToolResult): boolean {
  return ['unknown-tool', 'disabled', 'paused'].includes(codeOfResult(result) ?? '');
}
