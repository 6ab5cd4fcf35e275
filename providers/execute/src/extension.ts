import type { HostExtension } from '@vscode-mcp/api';
import { followTerminalLocale } from '@vscode-mcp/base';
import * as vscode from 'vscode';

export function activate(context: vscode.ExtensionContext): void {
  followTerminalLocale(vscode);
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  context.subscriptions.push(
    api.registerProvider(context.extension, {
      id: 'execute',
      label: 'Execute',
      provideTools: async () => [(await import('./execute-tool')).executeTool],
    }),
  );
}
