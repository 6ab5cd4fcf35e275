import type { HostExtension } from '@vscode-mcp/api';
import { startWriter, Typing } from '@vscode-mcp/editor-kit';
import { DisposableStore } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { History } from './workspace/history';
import { WindowOffers } from './worktrees/window-offers';

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const store = new DisposableStore();
  // The editor cannot be asked later what it reported and when, so these listen from the start.
  const history = store.add(new History());
  const typing = store.add(new Typing());
  const { writer } = store.add(startWriter(context, (...line) => registration.log(...line)));
  const registration = store.add(
    api.registerProvider(context.extension, {
      id: 'ide',
      label: 'Language Tools',
      provideTools: async () => {
        const { guardEdits } = await import('./worktrees/guard-edits');
        const { createTools } = await import('./tools');
        return createTools({ history, typing, writer, store }).map(guardEdits);
      },
      trial: async (call) => (await import('./trial')).tryPatches(call),
    }),
  );
  store.add(new WindowOffers((items) => registration.setStatus(items)));
  context.subscriptions.push(store);
}
