import type { Call, Disposable } from '@vscode-mcp/api';
import { Emitter, messageOf, until } from '@vscode-mcp/base';
import type { Typing } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { sourcesAround } from '../dependents/dependents';
import type { Sources } from '../dependents/source-index';
import { byFamily, directServerFor, familyOf } from '../languages/families';
import type { Languages } from '../languages/languages';
import { stampOf } from '../workspace/stamp';
import { RANK, type Change } from './change';
import type { Checker } from './checker';
import type { KnownProblems, Verdict } from './known-problems';
import { DiagnosticsRun, type FileResult } from './run';

export interface Services {
  readonly languages: Languages;
  readonly checker: Checker;
  readonly known: KnownProblems;
  readonly typing: Typing;
}

interface Job {
  readonly rank: number;
  /** Those that the agent has not been told the outcome of. None, to learn the file's old problems. */
  readonly changes: readonly Change[];
  outcome?: Verdict & Pick<FileResult, 'gaps'>;
}

export type Outcome = NonNullable<Job['outcome']> &
  Pick<Job, 'rank' | 'changes'> & { file: string };

/** Of a file that is checked only so that its old problems are known. */
const LAST_RANK = RANK.imports + 1;
/** Beyond these, a file's earlier changes count as one. */
const MAX_CHANGES = 20;

/** The files that one agent's changes have reached in one checkout. It checks them, nearest first. */
export class CheckQueue implements Disposable {
  /** The markers of the checks so far that concern no single file. */
  readonly caveats: DiagnosticsRun['result']['caveats'] = [];

  private readonly jobs = new Map<string, Job>();
  private readonly progressed = new Emitter();
  private readonly woken = new Emitter();
  private call?: Call;
  private pass?: AbortController;
  private isWorking = false;
  private isInBackground = false;
  /** For each hook that waits, up to which rank. */
  private readonly waiters = new Set<{ rank: number }>();
  private wantedUntil = 0;

  constructor(private readonly services: Services) {}

  /** What was found and not yet told is checked again, for the change may have mended it. */
  add(change: Change): void {
    for (const [file, { rank, changes, outcome }] of this.jobs) {
      const later = changes.length > 0 ? Math.max(rank, RANK.infers) : LAST_RANK;
      const isOwn = changes.length > 0 && rank === RANK.edited;
      this.jobs.set(file, { rank: isOwn ? rank : outcome ? RANK.mentions : later, changes });
    }
    for (const [file, rank] of change.reach) {
      const { changes = [], rank: earlier = rank } = this.jobs.get(file) ?? {};
      const all = changes.length < MAX_CHANGES ? changes : changes.toSpliced(1, 1);
      this.jobs.set(file, { rank: Math.min(rank, earlier), changes: [...all, change] });
    }
    this.pass?.abort();
  }

  /** Has these files checked so that their problems are known. False if changes have queued them all. */
  learn(files: readonly string[], rank: number): boolean {
    const unqueued = files.filter((file) => !this.jobs.get(file)?.changes.length);
    for (const file of unqueued) this.jobs.set(file, { rank, changes: [] });
    if (unqueued.length > 0) this.pass?.abort();
    return unqueued.length > 0;
  }

  /** The files up to this rank that are still to be checked. */
  pending(rank: number): string[] {
    return [...this.jobs].flatMap(([file, job]) => (!job.outcome && job.rank <= rank ? file : []));
  }

  /** Works until all up to this rank is checked, or the time is up, and then goes on alone. */
  async work(call: Call, rank: number, ms: number): Promise<void> {
    this.call = call;
    this.wantedUntil = Date.now() + DELAY_MS.background.atMost;
    const waiter = { rank };
    this.waiters.add(waiter);
    if (this.isInBackground && this.pending(rank).length > 0) this.pass?.abort();
    this.woken.fire();
    if (!this.isWorking) void this.run();
    const isDone = (): boolean => this.pending(rank).length === 0;
    await until(this.progressed.event, isDone, ms, call.signal).finally(() =>
      this.waiters.delete(waiter),
    );
  }

  /** Gives what has been found, once. */
  collect(): Outcome[] {
    return [...this.jobs].flatMap(([file, { outcome, rank, changes }]) => {
      if (outcome) this.jobs.delete(file);
      return outcome ? { ...outcome, file, rank, changes } : [];
    });
  }

  dispose(): void {
    this.wantedUntil = 0;
    this.pass?.abort();
  }

  private async run(): Promise<void> {
    this.isWorking = true;
    const isWanted = (): boolean =>
      [...this.waiters].some(({ rank }) => this.pending(rank).length > 0);
    while (this.pending(LAST_RANK).length > 0 && Date.now() < this.wantedUntil) {
      // In the pause, the hook that was just answered ends, and the next edit's may begin.
      await until(this.woken.event, isWanted, DELAY_MS.background.pause);
      if (isWanted() || !this.services.typing.isAtWork) await this.checkNearest();
    }
    this.isWorking = false;
    // A queue is kept long after its agent has gone, and a call holds its whole request.
    this.call = this.pass = undefined;
  }

  /** One pass, over the files that a hook waits for or else over the rest. A write ends it. */
  private async checkNearest(): Promise<void> {
    const { languages, checker, typing } = this.services;
    const pass = (this.pass = new AbortController());
    for (const file of this.jobs.keys()) if (!stampOf(file)) this.jobs.delete(file);
    const urgent = this.pending(Math.max(...[...this.waiters].map(({ rank }) => rank)));
    this.isInBackground = urgent.length === 0;
    const jobs = new Map(
      (urgent.length > 0 ? urgent : this.pending(LAST_RANK))
        .map((file) => [file, this.jobs.get(file)!] as const)
        .sort(([, a], [, b]) => a.rank - b.rank),
    );
    const call = { ...this.call!, signal: pass.signal, progress: () => undefined };
    const run = new DiagnosticsRun(call, languages, checker, vscode.DiagnosticSeverity.Warning);
    const sources = new Map<string, Sources | undefined>();
    // A build's output is in no list of sources.
    const isSource = (file: string): boolean =>
      jobs.has(file) || [...sources.values()].some((it) => it?.files.has(file));
    const watch = languages.freshness.onDidWrite((file) => isSource(file) && pass.abort());
    const settle = (file: string, outcome: Job['outcome']): void => {
      const job = jobs.get(file)!;
      if (pass.signal.aborted || this.jobs.get(file) !== job) return;
      const isNews = job.changes.length > 0 && Object.values(outcome!).some((it) => it.length > 0);
      if (isNews) job.outcome = outcome;
      else this.jobs.delete(file);
      if (job.changes.length > 0) this.caveats.push(...run.takeCaveats());
      this.progressed.fire();
    };
    try {
      for (const [family, [file]] of byFamily([...jobs.keys()]))
        sources.set(family.name, await sourcesAround(run.result, family, file!));
      await run.checkEach([...jobs.keys()], {
        isLinted: (file) => jobs.get(file)!.rank === RANK.edited || !directServerFor(file),
        isInBackground: this.isInBackground,
        isEnough: () =>
          this.waiters.size === 0 &&
          (urgent.length > 0 || typing.isAtWork || Date.now() > this.wantedUntil),
        onChecked: async (file, found) => {
          const { problems, gaps, withLinters } = found;
          const { known } = this.services;
          const present = sources.get(familyOf(file).name);
          const verdict = await known.judge(
            run.result,
            file,
            found,
            jobs.get(file)!.changes,
            present,
          );
          if (gaps.length === 0 && !pass.signal.aborted)
            await known.remember(file, problems, present, withLinters);
          settle(file, { ...verdict, gaps });
        },
      });
    } catch (error) {
      const failure = { caused: [], doubtful: [], gaps: [{ reason: messageOf(error) }] };
      for (const [file, job] of jobs) if (!job.outcome) settle(file, failure);
    } finally {
      watch.dispose();
      this.progressed.fire();
    }
  }
}
