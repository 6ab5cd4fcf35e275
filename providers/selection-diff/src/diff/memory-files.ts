import * as vscode from 'vscode';
import { hasTab, urisOf } from '../tabs';

export const DIFF_SCHEME = 'vscode-mcp-diff';

interface MemoryFile {
  bytes: Uint8Array;
  mtime: number;
  readonly writable: boolean;
}

/** Both sides of every diff live here, so no save of any kind can reach the disk. */
export class MemoryFiles implements vscode.FileSystemProvider {
  private readonly files = new Map<string, MemoryFile>();

  /** A file is gone with its last tab, which takes it off the person's list of closed editors. */
  readonly onDidChangeFile: vscode.Event<vscode.FileChangeEvent[]> = (listener) =>
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      const gone = closed
        .flatMap(urisOf)
        .filter((uri) => uri.scheme === DIFF_SCHEME && !hasTab(uri));
      if (gone.length > 0)
        listener(gone.map((uri) => ({ uri, type: vscode.FileChangeType.Deleted })));
    });
  readonly watch = (): vscode.Disposable => vscode.Disposable.from();
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  add(uri: vscode.Uri, bytes: Uint8Array, writable: boolean): vscode.Disposable {
    this.files.set(uri.toString(), { bytes, mtime: Date.now(), writable });
    return { dispose: () => this.files.delete(uri.toString()) };
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { bytes, mtime, writable } = this.get(uri);
    const permissions = writable ? undefined : vscode.FilePermission.Readonly;
    return { type: vscode.FileType.File, ctime: 0, mtime, size: bytes.length, permissions };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.get(uri).bytes;
  }

  writeFile(uri: vscode.Uri, bytes: Uint8Array): void {
    const file = this.get(uri);
    if (!file.writable) refuse(uri);
    file.bytes = bytes;
    file.mtime++;
  }

  readDirectory(): [] {
    return [];
  }

  private get(uri: vscode.Uri): MemoryFile {
    const file = this.files.get(uri.toString());
    if (file) return file;
    // A tab restored after a reload is about to be closed, and must be able to save until then.
    if (hasTab(uri)) return { bytes: new Uint8Array(), mtime: 0, writable: true };
    throw vscode.FileSystemError.FileNotFound(uri);
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
