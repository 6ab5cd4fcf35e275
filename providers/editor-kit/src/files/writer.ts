import type { Disposable, LogLevel } from '@vscode-mcp/api';
import { inert, messageOf, Writer } from '@vscode-mcp/base';
import * as vscode from 'vscode';

const MAX_NOTIFICATION = 900;

/** An extension's way to the one writer. It also takes back the edits that a crash interrupted. */
export function startWriter(
  context: vscode.ExtensionContext,
  log: (message: string, level: LogLevel) => void,
): { writer: Writer } & Disposable {
  const writer = new Writer({
    // One journal for all of our extensions, since its entries are the locks.
    journalFolder: vscode.Uri.joinPath(context.globalStorageUri, '../vscode-mcp.ide/edits').fsPath,
    folders: () => vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [],
    tell(message) {
      log(message, 'warning');
      void vscode.window
        .showWarningMessage(inert(message, MAX_NOTIFICATION), 'Show Log')
        .then((choice) => choice && vscode.commands.executeCommand('vscode-mcp.showLogs'));
    },
  });
  const recover = (): void =>
    void writer.recover().catch((error: unknown) => log(messageOf(error), 'error'));
  recover();
  const listening = vscode.workspace.onDidChangeWorkspaceFolders(recover);
  return { writer, dispose: () => void listening.dispose() };
}
