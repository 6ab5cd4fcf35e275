import type { Disposable } from '@vscode-mcp/api';
import { attempt, errorCode } from '@vscode-mcp/base';
import { statfsSync, watch, type FSWatcher } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** ext, XFS, Btrfs, tmpfs, overlay, ZFS and F2FS, where Linux hears of every write. */
const LOCAL_DISKS = [
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010,
];
/** Linux drops events without a word once 16,384 wait, some of which may be other watchers'. */
const MAX_EVENTS = 4000;

/** Only Linux has told of a write by the time that the writer ends. Elsewhere we must look. */
export function canWatch(folder: string, platform = process.platform): boolean {
  return platform === 'linux' && LOCAL_DISKS.includes(attempt(() => statfsSync(folder).type) ?? 0);
}

/** Which paths may have changed, so that a tool that changes nothing costs nothing. */
export class Watches implements Disposable {
  private readonly watchers = new Map<string, FSWatcher>();
  private touched = new Set<string>();
  private events = 0;

  constructor(private isReliable: boolean) {}

  add(folder: string): void {
    if (!this.isReliable) return;
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => {
        if (++this.events <= MAX_EVENTS && name) this.touched.add(path.join(folder, name));
      }).on('error', () => this.dispose());
      this.remove(folder);
      this.watchers.set(folder, watcher);
    } catch (error) {
      // Otherwise it is the system's limit on watches, which other programs need too.
      if (!/^E(NOENT|ACCES|NOTDIR)$/.test(errorCode(error) ?? '')) this.dispose();
    }
  }

  remove(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }

  /** The paths touched since this was last asked, or nothing if it may be any. */
  async take(): Promise<Set<string> | undefined> {
    // The first turn may end before the event loop polls again; the second cannot.
    await nextTurn();
    await nextTurn();
    const touched = this.isReliable && this.events <= MAX_EVENTS ? this.touched : undefined;
    [this.touched, this.events] = [new Set(), 0];
    return touched;
  }

  dispose(): void {
    this.isReliable = false;
    for (const folder of this.watchers.keys()) this.remove(folder);
  }
}
