// What the hooks around an agent's edit ask for.
import type { Disposable } from '@vscode-mcp/api';
import { checkoutOf, counted, Deadline, RecentMap, TIMED_OUT, within } from '@vscode-mcp/base';
import { DELAY_MS } from '../delays';
import { dependentsOf, sourcesAround } from '../dependents/dependents';
import { byFamily, directServerFor } from '../languages/families';
import { stampOf } from '../workspace/stamp';
import { Change, RANK, textsAt } from './change';
import { CheckQueue, type Services } from './queue';
import type { DiagnosticsRun } from './run';

const MAX_QUEUES = 50;
const MAX_TEXTS = 200;
/** Where an edit reaches more files than these through inferred types, the agent does not wait for them. */
const MAX_INFERRED = 10;
/** Before an edit, no more dependents than these hold the agent up. */
const MAX_LEARNT = 100;

export class EditChecks implements Disposable {
  private readonly queues = new RecentMap<string, CheckQueue>(MAX_QUEUES);
  /** By agent and file, its text before the edit that is being made. */
  private readonly texts = new RecentMap<string, string | undefined>(MAX_TEXTS);

  constructor(private readonly services: Services) {}

  /** Notes the files' texts. It checks only those near them whose problems are not yet known. */
  async before(run: DiagnosticsRun, agent: string, files: string[], ms: number): Promise<void> {
    const { result } = run;
    const deadline = new Deadline(ms);
    for (const [file, text] of await textsAt(files)) this.texts.set(`${agent}\0${file}`, text);
    const queue = this.queueOf(agent, files[0]!);
    const learn = async (): Promise<void> => {
      const dependents = await dependentsOf(result, this.services.languages, files);
      // A direct server can tell afterwards what a file's problems were.
      const others = [...byFamily(dependents)].flatMap(([{ checkProject }, own]) => {
        if (directServerFor(own[0]!)?.canLookBack([own[0]!, ...files])) return [];
        return checkProject ? own : own.slice(0, MAX_LEARNT);
      });
      const edited = await this.unknownOf(run, files.filter(stampOf), true);
      const near = await this.unknownOf(run, others, false);
      const areQueued = [queue.learn(edited, RANK.edited), queue.learn(near, RANK.infers)];
      if (areQueued.includes(true)) await queue.work(result.call, RANK.infers, deadline.left);
    };
    await within(learn(), ms, result.call.signal);
  }

  /** Gives the run the problems that this edit has caused, and those found since the last. */
  async after(run: DiagnosticsRun, agent: string, files: string[], ms: number): Promise<void> {
    const { result } = run;
    const deadline = new Deadline(ms);
    const keyOf = (file: string): string => `${agent}\0${file}`;
    const before = new Map(files.map((file) => [file, this.texts.get(keyOf(file))]));
    const unknown = new Set(files.filter((file) => !this.texts.delete(keyOf(file))));
    const change = new Change(before, await textsAt(files), unknown);
    const queue = this.queueOf(agent, files[0]!);
    const traced = change.trace(result, this.services.languages).then(() => queue.add(change));
    const isTraced = (await within(traced, ms, result.call.signal)) !== TIMED_OUT;
    const rank =
      queue.pending(RANK.infers).length - queue.pending(RANK.mentions).length <= MAX_INFERRED
        ? RANK.infers
        : RANK.mentions;
    if (isTraced) await queue.work(result.call, rank, deadline.left);
    else void traced.then(() => queue.work(result.call, rank, 0)).catch(() => undefined);

    for (const { file, rank, caused, doubtful, gaps } of queue.collect()) {
      run.take(file, caused);
      run.doubt(doubtful);
      // That nothing analyses a README is no news. That nothing analyses an importer is.
      for (const gap of gaps) {
        if (!gap.uncovered) run.leave(file, gap);
        else if (rank === RANK.mentions) run.leave(file, { reason: gap.reason });
      }
    }
    for (const { kind, reason } of queue.caveats.splice(0)) result.blocker(kind, reason);
    const [left, further] = [queue.pending(RANK.mentions), queue.pending(RANK.infers)];
    if (left.length > 0 || !isTraced) {
      const what = isTraced ? `${counted(left.length, 'file')} (${result.names(left)})` : 'all';
      result.blocker(
        'incomplete',
        `VS Code could not check ${what} that this edit affects in time. It goes on, and tells you after your next edit. To know now, call get_diagnostics with only_new: true`,
      );
    } else if (further.length > 0) {
      result.remark(
        `VS Code is still checking ${counted(further.length, 'file')} that the edit may reach through others. It tells you after your next edit, or now with get_diagnostics and only_new: true`,
      );
    }
    const looked = [...change.reach].flatMap(([file, rank]) => (rank <= RANK.mentions ? file : []));
    await within(run.markLimits(looked, agent), Math.max(deadline.left, DELAY_MS.poll));
  }

  dispose(): void {
    for (const queue of this.queues.values()) queue.dispose();
  }

  private async unknownOf(
    { result }: DiagnosticsRun,
    files: readonly string[],
    withLinters: boolean,
  ): Promise<string[]> {
    const unknown: string[] = [];
    const now = new Map<string, string>();
    for (const [family, own] of byFamily(files)) {
      const sources = await sourcesAround(result, family, own[0]!);
      for (const file of own) {
        if (!(await this.services.known.at(file, sources, now, withLinters))) unknown.push(file);
      }
    }
    return unknown;
  }

  private queueOf(agent: string, file: string): CheckQueue {
    const key = `${agent}\0${checkoutOf(file)?.root}`;
    const queue = this.queues.get(key) ?? new CheckQueue(this.services);
    this.queues.set(key, queue);
    return queue;
  }
}
