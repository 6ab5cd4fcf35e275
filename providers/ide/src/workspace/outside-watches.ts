import { DisposableStore, isInside } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { guests } from './guests';

const { workspace } = vscode;

/**
 * Has the editor reload the documents outside the workspace. By itself it watches only those that
 * are on screen, and we cannot force a reload in every encoding, or on VS Code 1.99.
 */
export class OutsideWatches extends DisposableStore {
  private readonly watchers = new Map<vscode.TextDocument, vscode.Disposable>();

  constructor() {
    super();
    for (const document of workspace.textDocuments) this.watch(document);
    this.add(workspace.onDidOpenTextDocument((document) => this.watch(document)));
    this.add(
      workspace.onDidCloseTextDocument((document) => {
        this.watchers.get(document)?.dispose();
        this.watchers.delete(document);
      }),
    );
    this.defer(() => this.watchers.forEach((watcher) => void watcher.dispose()));
  }

  private watch(document: vscode.TextDocument): void {
    const { uri, fileName } = document;
    if (uri.scheme !== 'file' || workspace.getWorkspaceFolder(uri)) return;
    if (guests.folders.some((folder) => isInside(fileName, folder))) return;
    // A file's own name might read as a pattern.
    const beside = new vscode.RelativePattern(path.dirname(fileName), '*');
    this.watchers.set(document, workspace.createFileSystemWatcher(beside));
  }
}
