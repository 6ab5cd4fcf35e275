import type { HostExtension } from '@vscode-mcp/api';
import { DisposableStore } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { History } from './workspace/history';

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const store = new DisposableStore();
  // The editor cannot be asked later what it reported and when, so this listens from the start.
  const history = store.add(new History());
  store.add(
    api.registerProvider(context.extension, {
      id: 'ide',
      label: 'Language Tools',
      provideTools: async () => (await import('./tools')).createTools(history, store),
    }),
  );
  context.subscriptions.push(store);
}
