import type { HostExtension } from '@vscode-mcp/api';
import { preload } from '@vscode-mcp/core/preload';
import { inSteps } from '@vscode-mcp/kit';
import type * as vscode from 'vscode';

export async function activate(context: vscode.ExtensionContext): Promise<HostExtension> {
  const { startHost } = await inSteps(preload, () => import('./host'));
  return startHost(context);
}
