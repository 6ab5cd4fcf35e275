import type { Disposable } from '@vscode-mcp/api';
import { processHasEnded, removeAtExit, SerialQueue, writeFileAtomic } from '@vscode-mcp/base';
import { lstat, mkdir, readdir, readFile, rm, utimes } from 'node:fs/promises';
import path from 'node:path';
import { DISCOVERY_MS } from '../delays';
import { watchPlace } from './watch-place';

/** A window on another machine may share the folder and the port. Two must not take turns for ever. */
const MAX_OVERWRITES = 3;

interface Options {
  /** For a folder that has to be made. */
  readonly folderMode?: number;
  /** Hears why the file could not be put back. */
  readonly warn?: (error: unknown) => void;
  readonly delays?: typeof DISCOVERY_MS;
}

/**
 * A private JSON file that tells an agent where to connect. It comes back if it is removed or
 * changed, and ends with this process.
 */
export class DiscoveryFile implements Disposable {
  private readonly removal: Disposable;
  private readonly writes = new SerialQueue();
  private readonly delays: typeof DISCOVERY_MS;
  private watcher?: Disposable;
  private timer?: NodeJS.Timeout;
  private text = '';
  private announcedAt = new Date();
  private overwrites = { count: 0, lastAt: 0 };
  private isFailing = false;
  private disposed = false;

  constructor(
    private readonly file: string,
    private readonly options: Options = {},
  ) {
    this.delays = options.delays ?? DISCOVERY_MS;
    this.removal = removeAtExit(file);
  }

  write(content: object): Promise<void> {
    return this.writes.take(async () => {
      this.text = JSON.stringify(content);
      this.announcedAt = new Date();
      await this.put();
    });
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.watcher?.dispose();
    this.removal.dispose();
  }

  private async put(): Promise<void> {
    if (this.disposed) return;
    await mkdir(path.dirname(this.file), { recursive: true, mode: this.options.folderMode });
    this.watch();
    await writeFileAtomic(this.file, this.text);
    // Clients prefer the newest file, and being put back must not make a window the newest.
    await utimes(this.file, this.announcedAt, this.announcedAt).catch(() => undefined);
    if (this.disposed) await rm(this.file, { force: true });
  }

  /** Afresh each time, since a watcher stays with a folder that was moved or removed. */
  private watch(): void {
    if (this.disposed) return;
    this.watcher?.dispose();
    this.watcher = watchPlace(this.file, () => this.checkIn(this.delays.settle));
    if (!this.watcher) this.checkIn(this.delays.retry);
  }

  private checkIn(ms: number): void {
    clearTimeout(this.timer);
    if (!this.disposed) this.timer = setTimeout(() => void this.check(), ms).unref();
  }

  private async check(): Promise<void> {
    try {
      await this.writes.take(() => this.restore());
      this.isFailing = false;
    } catch (error) {
      if (!this.isFailing && !this.disposed) this.options.warn?.(error);
      this.isFailing = true;
      this.checkIn(this.delays.retry);
    }
  }

  private async restore(): Promise<void> {
    this.watch();
    const found = await lstat(this.file).catch(() => undefined);
    const text = found?.isFile() ? await readFile(this.file, 'utf8').catch(() => '') : '';
    if (text !== this.text && (text === '' || this.mayOverwrite())) await this.put();
  }

  private mayOverwrite(): boolean {
    const { count, lastAt } = this.overwrites;
    const now = performance.now();
    this.overwrites = { count: now - lastAt < this.delays.contest ? count + 1 : 1, lastAt: now };
    return this.overwrites.count <= MAX_OVERWRITES;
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
