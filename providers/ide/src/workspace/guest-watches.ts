import type { Disposable } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import type { DiskChange } from './disk-watcher';
import { guests } from './guests';

/** Has the editor announce the changes in worktrees outside the workspace, as it does those inside. */
export class GuestWatches implements Disposable {
  private readonly watchers = new Map<string, Disposable>();

  constructor(private readonly notice: (uri: vscode.Uri, kind: DiskChange['kind']) => void) {}

  /** Gives the folders that are now watched. */
  update(): string[] {
    const { folders } = guests;
    for (const [folder, watcher] of this.watchers) {
      if (folders.includes(folder)) continue;
      watcher.dispose();
      this.watchers.delete(folder);
    }
    for (const folder of folders.filter((it) => !this.watchers.has(it))) {
      const pattern = new vscode.RelativePattern(vscode.Uri.file(folder), '**/*');
      const watcher = vscode.workspace.createFileSystemWatcher(pattern);
      watcher.onDidCreate((uri) => this.notice(uri, 'created'));
      watcher.onDidChange((uri) => this.notice(uri, 'modified'));
      watcher.onDidDelete((uri) => this.notice(uri, 'deleted'));
      this.watchers.set(folder, watcher);
    }
    return folders;
  }

  dispose(): void {
    for (const watcher of this.watchers.values()) watcher.dispose();
  }
}
