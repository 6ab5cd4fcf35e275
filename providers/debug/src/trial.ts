// For `vscode-mcp doctor --try`, which stops a program through the public tools.
import type { ToolResult } from '@vscode-mcp/api';
import { withPatches } from '@vscode-mcp/base';
import { canSetInMemory } from './internals/memory-settings';

export async function tryPatches(): Promise<ToolResult> {
  return withPatches('Its patch was tried.', { 'memory-settings': await canSetInMemory() });
}
