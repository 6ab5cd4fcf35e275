import type { Disposable } from '@vscode-mcp/api';
import { processHasEnded, removeAtExit, SerialQueue, writeFileAtomic } from '@vscode-mcp/base';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';

/** A private JSON file that tells an agent where to connect. It ends with this process. */
export class DiscoveryFile implements Disposable {
  private readonly removal: Disposable;
  private readonly writes = new SerialQueue();
  private disposed = false;

  /** @param folderMode For a folder that has to be made. */
  constructor(
    private readonly file: string,
    private readonly folderMode?: number,
  ) {
    this.removal = removeAtExit(file);
  }

  write(content: object): Promise<void> {
    return this.writes.take(async () => {
      if (this.disposed) return;
      await mkdir(path.dirname(this.file), { recursive: true, mode: this.folderMode });
      await writeFileAtomic(this.file, JSON.stringify(content));
      if (this.disposed) await rm(this.file, { force: true });
    });
  }

  dispose(): void {
    this.disposed = true;
    this.removal.dispose();
  }
}

/**
 * Clears up after a power cut, or after a crash on Windows.
 * @param pattern Matches a file's name, and captures the id of the process that it belongs to.
 */
export async function removeStaleFiles(folder: string, pattern: RegExp): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = pattern.exec(name)?.[1];
    // In a shared folder, another user's file cannot be removed.
    if (pid && processHasEnded(Number(pid)))
      await rm(path.join(folder, name)).catch(() => undefined);
  }
}
