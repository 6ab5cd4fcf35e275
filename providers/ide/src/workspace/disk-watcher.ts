import type { Disposable } from '@vscode-mcp/api';
import { attempt, isInside, realPath } from '@vscode-mcp/base';
import { lstatSync, watch, type FSWatcher, type Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DELAY_MS } from '../delays';

export interface DiskChange {
  readonly file: string;
  readonly kind: 'created' | 'modified' | 'deleted';
  readonly isFolder: boolean;
  readonly at: number;
  /** It happened before the watching began, so its kind is a guess. */
  readonly isEarlier?: boolean;
  /** It came with its folder. */
  readonly isInNewFolder?: boolean;
}

interface Folder {
  readonly watcher?: FSWatcher;
  /** Tells it from a later folder of the same name, to which its watcher would be deaf. */
  readonly identity?: string;
  readonly files: Set<string>;
}

export const LIMITS = { folders: 4000, filesPerFolder: 2000 };

const SKIPPED = /^(\.git|\.hg|\.svn|node_modules|__pycache__|site-packages)$/;

/**
 * Learns of a write as it happens. The editor's own watcher, on which language servers rely,
 * holds its events back for some hundred milliseconds, and an agent asks sooner than that.
 */
export class DiskWatcher implements Disposable {
  /** False once a folder is out of sight: past the limit, behind a link, or refused by the system. */
  seesAll = true;

  private readonly folders = new Map<string, Folder>();
  private walking: Promise<void>;
  private isDisposed = false;

  /**
   * @param isRecursive One watch for the whole tree. Linux has no such thing, and on Windows a
   *   watch on each folder would keep folders from being renamed.
   */
  constructor(
    private readonly root: string,
    private readonly report: (change: DiskChange) => void,
    private readonly limits = LIMITS,
    private readonly isRecursive = process.platform !== 'linux',
  ) {
    const since = Date.now() - DELAY_MS.earlierWrite;
    this.walking = this.walk(root, (file) => {
      const stats = statsOf(file);
      if (!stats || stats.ctimeMs < since) return;
      const kind = stats.birthtimeMs < since ? 'modified' : 'created';
      const at = Math.min(stats.ctimeMs, Date.now());
      report({ file, kind, isFolder: false, at, isEarlier: true });
    });
  }

  sees(file: string): boolean {
    const folder = this.folders.get(path.dirname(file));
    return folder !== undefined && (this.isRecursive || folder.watcher !== undefined);
  }

  /** Resolves once every change made before the call has been reported. */
  async drain(): Promise<void> {
    // The first turn may end before the event loop polls again; the second cannot.
    await nextTurn();
    await nextTurn();
    await this.walking;
  }

  dispose(): void {
    this.isDisposed = true;
    for (const { watcher } of this.folders.values()) watcher?.close();
    this.folders.clear();
  }

  /** Breadth first, so that the limit cuts off the deepest folders. */
  private async walk(top: string, found: (file: string) => void): Promise<void> {
    const queue = [top];
    for (const folder of queue) {
      if (this.isDisposed) return;
      if (this.folders.size >= this.limits.folders) return void (this.seesAll = false);
      if (this.folders.has(folder)) continue;
      const files = new Set<string>();
      const identity = identityOf(statsOf(folder));
      this.folders.set(folder, { watcher: this.watch(folder), identity, files });
      const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
      // A build tool marks its own folder so. What comes and goes there, the editor never announces.
      const isCache = folder !== this.root && entries.some(({ name }) => name === 'CACHEDIR.TAG');
      if (isCache) this.forget(folder);
      for (const entry of isCache ? [] : entries) {
        const file = path.join(folder, entry.name);
        if (entry.isDirectory()) {
          if (!SKIPPED.test(entry.name)) queue.push(file);
        } else if (files.size < this.limits.filesPerFolder) {
          files.add(entry.name);
          found(file);
        }
        if (entry.isSymbolicLink()) this.noteLink(file);
      }
    }
  }

  private watch(folder: string): FSWatcher | undefined {
    if (this.isRecursive && folder !== this.root) return undefined;
    try {
      const options = { recursive: this.isRecursive, persistent: false };
      return watch(folder, options, (_event, name) => {
        if (name) this.examine(path.join(folder, name));
      }).on('error', () => this.forget(folder));
    } catch {
      // It is gone, unreadable, or past the system's limit on watches: the editor's pace applies.
      this.seesAll &&= !statsOf(folder);
      return undefined;
    }
  }

  private examine(file: string): void {
    const siblings = this.folders.get(path.dirname(file))?.files;
    if (!siblings) return;
    const name = path.basename(file);
    const stats = statsOf(file);
    const change = { file, isFolder: false, at: Date.now() };

    const known = this.folders.get(file);
    if (known && known.identity === identityOf(stats)) return;
    if (known) {
      this.forget(file);
      if (!stats) return this.report({ ...change, kind: 'deleted', isFolder: true });
    }

    if (stats?.isDirectory()) {
      if (SKIPPED.test(name)) return;
      const found = (file: string): void =>
        this.report({ ...change, file, kind: 'created', isInNewFolder: true });
      this.walking = this.walking.then(() => this.walk(file, found));
    } else if (stats) {
      if (stats.isSymbolicLink()) this.noteLink(file);
      this.report({ ...change, kind: siblings.has(name) ? 'modified' : 'created' });
      if (siblings.size < this.limits.filesPerFolder) siblings.add(name);
    } else if (siblings.delete(name) || siblings.size >= this.limits.filesPerFolder) {
      this.report({ ...change, kind: 'deleted' });
    }
  }

  private noteLink(link: string): void {
    if (SKIPPED.test(path.basename(link))) return;
    this.seesAll &&= isInside(realPath(link), realPath(this.root));
  }

  private forget(top: string): void {
    for (const [folder, { watcher }] of this.folders) {
      if (folder !== top && !folder.startsWith(top + path.sep)) continue;
      watcher?.close();
      this.folders.delete(folder);
    }
  }
}

function identityOf(stats: Stats | undefined): string | undefined {
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

function statsOf(file: string): Stats | undefined {
  return attempt(() => lstatSync(file, { throwIfNoEntry: false }));
}
