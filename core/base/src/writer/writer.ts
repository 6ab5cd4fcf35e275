import path from 'node:path';
import { setTimeout as elapse } from 'node:timers/promises';
import { Deadline } from '../../../kit/src/deadline';
import { counted } from '../../../kit/src/display-text';
import { errorCode, messageOf } from '../../../kit/src/errors';
import { RecentMap } from '../data';
import { named } from '../named';
import { Journal, LEASE_MS, type JournalEntry } from './journal';
import {
  ConcurrentWrite,
  inverse,
  isDue,
  perform,
  removeDrafts,
  requireDue,
  type Step,
} from './steps';

export interface WriterOptions {
  /** Shared by all windows. */
  readonly journalFolder: string;
  folders(): readonly string[];
  /** Tells the person that an interrupted edit was taken back. */
  tell(message: string): void;
}

type DisplayPath = (file: string) => string;

const MAX_TOLD_CLIENTS = 1000;
/** Another window's edit of the same files, and the longest pause between looks at it. */
const LOCK_MS = { timeout: 20_000, retry: 50 };

/** The one place where files are written: all of an edit or none, whatever fails and whoever else writes. */
export class Writer {
  private readonly journal: Journal;
  private readonly running = new Set<Promise<unknown>>();
  private readonly notices: string[] = [];
  /** For each client, how many of the notices it has had. */
  private readonly told = new RecentMap<string, number>(MAX_TOLD_CLIENTS);

  constructor(private readonly options: WriterOptions) {
    this.journal = new Journal(options.journalFolder);
  }

  /** @throws With every file as it was, if one has changed meanwhile or cannot be written. */
  commit(steps: readonly Step[], displayPath: DisplayPath): Promise<void> {
    return this.track(async () => {
      if (steps.length === 0) return;
      const entry = await this.lock(steps);
      let done = 0;
      try {
        await this.renewing(entry, async () => {
          for (const step of steps) {
            await requireDue(step);
            await perform(step);
            done++;
          }
        });
      } catch (error) {
        const reason = `Cannot change ${displayPath(steps[done]!.path)}: ${reasonOf(error)}.`;
        const { failed } = await this.takeBack(entry, steps.slice(0, done));
        const outcome =
          failed.length === 0
            ? 'Nothing was changed.'
            : `These could not be restored yet, and will be at the next edit or start: ${named(failed.map(displayPath))}.`;
        const Failure =
          error instanceof ConcurrentWrite && failed.length === 0 ? ConcurrentWrite : Error;
        throw new Failure(`${outcome} ${reason}`, { cause: error });
      }
      await this.journal.remove(entry);
    });
  }

  /** Takes back the edits in this workspace that a killed extension host left half made. */
  recover(): Promise<void> {
    return this.track(async () => {
      const here = this.options.folders();
      for (const entry of await this.journal.others()) {
        const isHere = entry.folders.some((folder) => here.includes(folder));
        if (entry.isAbandoned && (isHere || entry.folders.length === 0)) await this.mend(entry);
      }
    });
  }

  async idle(): Promise<void> {
    while (this.running.size > 0) await Promise.allSettled(this.running);
  }

  /** What this client has not yet been told of interrupted edits. */
  noticesFor(client: string): string[] {
    const untold = this.notices.slice(this.told.get(client));
    if (untold.length > 0) this.told.set(client, this.notices.length);
    return untold;
  }

  /** Each announces its files and then looks for rivals, so of two that overlap one sees the other. */
  private async lock(steps: readonly Step[]): Promise<JournalEntry> {
    const deadline = new Deadline(LOCK_MS.timeout);
    for (;;) {
      const entry = await this.journal.add(steps, this.options.folders()).catch((error) => {
        const problem = `The old texts cannot be kept in ${this.options.journalFolder}`;
        throw new Error(`Nothing was changed. ${problem}: ${reasonOf(error)}.`, { cause: error });
      });
      const rivals = (await this.journal.others(entry)).filter((other) => overlap(entry, other));
      if (rivals.length === 0) return entry;
      await this.journal.remove(entry);
      for (const rival of rivals) if (rival.isAbandoned) await this.mend(rival);
      if (deadline.isOver) {
        throw new Error('Nothing was changed: another edit is writing the same files. Try again.');
      }
      // No event crosses windows. At random, so that two who saw each other do not meet again.
      await elapse(Math.random() * LOCK_MS.retry);
    }
  }

  private async mend(abandoned: JournalEntry): Promise<void> {
    const entry = await this.journal.adopt(abandoned);
    if (!entry) return;
    const { restored, newer, failed } = await this.takeBack(entry, entry.steps);
    const folder = entry.folders[0];
    const names = (files: string[]): string =>
      named(files.map((file) => (folder ? path.relative(folder, file) : file)));
    const message = [
      `An agent's edit of ${counted(entry.claims.length, 'file')} was interrupted, and has been taken back`,
      restored.length > 0 ? `Restored: ${names(restored)}` : 'None of it had been written',
      newer.length > 0 && `Left, because they have changed since: ${names(newer)}`,
      failed.length > 0 && `Could not be restored: ${names(failed)}`,
    ]
      .filter(Boolean)
      .join('. ');
    if (this.notices.includes(message) && failed.length > 0) return;
    this.notices.push(message);
    this.options.tell(`${message}.`);
  }

  /** Last first, which needs no more room on the disk than the writing did. Newer text is left. */
  private async takeBack(
    entry: JournalEntry,
    steps: readonly Step[],
  ): Promise<Record<'restored' | 'newer' | 'failed', string[]>> {
    const outcome = { restored: [] as string[], newer: [] as string[], failed: [] as string[] };
    await this.renewing(entry, async () => {
      for (const step of [...steps].reverse()) {
        try {
          if (entry.isAbandoned && step.kind === 'write') await removeDrafts(step);
          if (await isDue(inverse(step))) {
            await perform(inverse(step));
            if (step.kind !== 'make folder') outcome.restored.unshift(inverse(step).path);
          } else if (!(await isDue(step))) {
            outcome.newer.unshift(step.path);
          }
        } catch {
          outcome.failed.unshift(step.path);
        }
      }
    });
    if (outcome.failed.length > 0) this.journal.abandon(entry);
    else await this.journal.remove(entry);
    return outcome;
  }

  private async renewing(entry: JournalEntry, work: () => Promise<void>): Promise<void> {
    const timer = setInterval(() => void this.journal.touch(entry), LEASE_MS / 4);
    await work().finally(() => clearInterval(timer));
  }

  private track(work: () => Promise<void>): Promise<void> {
    const running = work().finally(() => this.running.delete(running));
    this.running.add(running);
    return running;
  }
}

function overlap(a: JournalEntry, b: JournalEntry): boolean {
  const reaches = (inner: JournalEntry, outer: JournalEntry): boolean => {
    const claimed = new Set(outer.claims);
    const isClaimed = (file: string): boolean =>
      claimed.has(file) || (path.dirname(file) !== file && isClaimed(path.dirname(file)));
    return inner.claims.some(isClaimed);
  };
  return reaches(a, b) || reaches(b, a);
}

function reasonOf(error: unknown): string {
  const known: Record<string, string> = {
    ENOSPC: 'the disk is full',
    EDQUOT: 'the disk quota is used up',
    EROFS: 'the disk is read-only',
    EXDEV: 'it is on another disk',
  };
  return known[errorCode(error) ?? ''] ?? messageOf(error);
}
