import { processHasEnded, SerialQueue } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { DELAY_MS } from '../delays';
import { Blobs } from './blobs';
import { Turns } from './turns';

export const LIMITS = { days: 14, turns: 1000, bytes: 500 * 1024 * 1024 };

const DAY_MS = 24 * 3_600_000;

/** All that is kept, in one private folder of the editor's. */
export class Store {
  readonly blobs: Blobs;
  readonly turns: Turns;
  private readonly prunings = new SerialQueue();
  private prunedAt = -Infinity;

  constructor(
    readonly folder: string,
    workspaceFolders: () => readonly string[],
    private readonly limits = LIMITS,
  ) {
    this.blobs = new Blobs(path.join(folder, 'blobs'));
    this.turns = new Turns(path.join(folder, 'turns'), workspaceFolders);
  }

  newCopiesFolder(): string {
    return path.join(this.folder, 'present', `${process.pid}-${randomUUID()}`);
  }

  async pruneIfDue(): Promise<void> {
    const isDue =
      this.blobs.addedBytes > this.limits.bytes / 10 || this.prunedAt + DAY_MS < Date.now();
    if (isDue) await this.prune();
  }

  /** Removes the oldest turns until the rest are within the limits, and then what no turn needs. */
  prune(now = Date.now()): Promise<void> {
    [this.prunedAt, this.blobs.addedBytes] = [now, 0];
    // Only the one that removes a turn knows which bytes that has freed.
    return this.prunings.take(() => this.removeSurplus(now));
  }

  private async removeSurplus(now: number): Promise<void> {
    const blobs = new Map(
      (await filesIn(this.blobs.folder)).map((it) => [path.basename(it.file), it]),
    );
    const [needed, freed] = [new Set<string>(), new Map<string, number>()];
    let bytes = 0;
    for (const [at, { file, time }] of (await filesIn(this.turns.folder)).entries()) {
      // By their form, so that the turns of a later version keep theirs too.
      const hashes =
        (await readFile(file, 'utf8').catch(() => '')).match(/\b[\da-f]{40,64}\b/g) ?? [];
      for (const hash of new Set(hashes))
        if (!needed.has(hash)) bytes += blobs.get(hash)?.size ?? 0;
      const isOver = at >= this.limits.turns || (at > 0 && bytes > this.limits.bytes);
      if (isOver || time + this.limits.days * DAY_MS < now) {
        await rm(file, { force: true });
        for (const hash of hashes) freed.set(hash, Math.max(freed.get(hash) ?? 0, time));
      } else {
        for (const hash of hashes) needed.add(hash);
      }
    }
    for (const [hash, { file, time }] of blobs) {
      const isSpare = time <= (freed.get(hash) ?? 0) || time + DELAY_MS.unclaimed < now;
      if (isSpare && !needed.has(hash)) await rm(file, { force: true });
    }
    for (const { file } of await filesIn(path.join(this.folder, 'present'))) {
      if (processHasEnded(parseInt(path.basename(file))))
        await rm(file, { recursive: true, force: true });
    }
    this.turns.refresh();
  }
}

/** The last written first. */
async function filesIn(folder: string): Promise<{ file: string; time: number; size: number }[]> {
  const found = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const file = path.join(folder, name);
    const stats = await stat(file).catch(() => undefined);
    if (stats) found.push({ file, time: stats.mtimeMs, size: stats.size });
  }
  return found.sort((a, b) => b.time - a.time);
}
