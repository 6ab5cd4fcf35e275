import type { HostExtension } from '@vscode-mcp/api';
import { Typing } from '@vscode-mcp/editor-kit';
import { DisposableStore, inert, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { Writer } from './files/writer';
import { History } from './workspace/history';

const MAX_NOTIFICATION = 900;

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const store = new DisposableStore();
  // The editor cannot be asked later what it reported and when, so these listen from the start.
  const history = store.add(new History());
  const typing = store.add(new Typing());
  const writer = new Writer({
    journalFolder: vscode.Uri.joinPath(context.globalStorageUri, 'edits').fsPath,
    folders: () => vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [],
    tell(message) {
      registration.log(message, 'warning');
      void vscode.window
        .showWarningMessage(inert(message, MAX_NOTIFICATION), 'Show Log')
        .then((choice) => choice && vscode.commands.executeCommand('vscode-mcp.showLogs'));
    },
  });
  const registration = store.add(
    api.registerProvider(context.extension, {
      id: 'ide',
      label: 'Language Tools',
      provideTools: async () =>
        (await import('./tools')).createTools({ history, typing, writer, store }),
    }),
  );
  const recover = (): void =>
    void writer.recover().catch((error: unknown) => registration.log(messageOf(error), 'error'));
  recover();
  store.add(vscode.workspace.onDidChangeWorkspaceFolders(recover));
  context.subscriptions.push(store);
}
