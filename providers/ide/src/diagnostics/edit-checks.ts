// What an agent's changes have broken, as the log of changes asks after each of its tools.
import type { Disposable } from '@vscode-mcp/api';
import { counted, Deadline, RecentMap, TIMED_OUT, within } from '@vscode-mcp/base';
import type { ChangeToCheck } from '@vscode-mcp/base';
import { DELAY_MS } from '../delays';
import { byFamily } from '../languages/families';
import { HeldChanges } from '../worktrees/held-changes';
import { Change, RANK, textsAt } from './change';
import { CheckQueue, type Services } from './queue';
import type { DiagnosticsRun } from './run';
import { TurnProblems, type ProblemNews } from './turn-problems';

const MAX_AGENTS = 50;
const MAX_UNCHECKED = 20;
/** Where an edit reaches more files than these through inferred types, the agent does not wait for them. */
const MAX_INFERRED = 10;

interface AgentChecks {
  readonly queue: CheckQueue;
  readonly problems: TurnProblems;
  /** Settles once every change so far is in the queue. */
  traced: Promise<unknown>;
  /** This turn's changes that reached a file which could not be checked. */
  unchecked: Change[];
}

export class EditChecks implements Disposable {
  private readonly agents = new RecentMap<string, AgentChecks>(MAX_AGENTS);
  private readonly held = new HeldChanges();

  constructor(private readonly services: Services) {}

  /** What these changes have caused, and what was found since the last call. The run gets the markers. */
  async check(run: DiagnosticsRun, asked: ChangeToCheck): Promise<ProblemNews> {
    const { result } = run;
    const request = await this.held.release(result, asked);
    const { agent, files, isLast } = request;
    const deadline = new Deadline(request.timeout_ms);
    const own = this.checksOf(request);
    const { queue, problems } = own;
    const change = await changeOf(request);
    const isWaiting = files.length > 0 || isLast === true;
    const traced = own.traced.then(async () => {
      if (files.length > 0) {
        await Promise.all([this.alertServers(run, change), change.trace(result, run.languages)]);
        queue.add(change);
      }
      // What could not be checked earlier in the turn gets a last try.
      for (const earlier of isLast ? own.unchecked.splice(0) : []) queue.add(earlier);
      if (isWaiting) queue.learn(await problems.inDoubt(result), RANK.mentions);
    });
    own.traced = traced.catch(() => undefined);
    const isTraced =
      !isWaiting || (await within(traced, deadline.left, result.call.signal)) !== TIMED_OUT;
    const inferred = queue.pending(RANK.infers).length - queue.pending(RANK.mentions).length;
    const rank = isLast ? RANK.imports : inferred <= MAX_INFERRED ? RANK.infers : RANK.mentions;
    if (isTraced) await queue.work(result.call, rank, isWaiting ? deadline.left : 0);
    else void traced.then(() => queue.work(result.call, rank, 0)).catch(() => undefined);

    const isShared = files.some(({ isUnsure }) => isUnsure);
    const found = queue.collect().flatMap(({ file, rank, caused, doubtful, gaps, changes }) => {
      run.doubt(doubtful);
      // That nothing analyses a README is no news. That nothing analyses an importer is.
      for (const gap of gaps) {
        if (!gap.uncovered) run.leave(file, gap);
        else if (rank === RANK.mentions) run.leave(file, { reason: gap.reason });
      }
      if (!isLast && gaps.some(({ uncovered }) => !uncovered))
        own.unchecked = [...new Set([...own.unchecked, ...changes])].slice(-MAX_UNCHECKED);
      return isShared ? caused.filter((it) => change.touches(it)) : caused;
    });
    const news = await problems.update(result, found);
    for (const file of new Set(news.fresh.map((it) => it.file)))
      run.take(
        file,
        news.fresh.filter((it) => it.file === file),
      );
    for (const { kind, reason } of queue.caveats.splice(0))
      if (this.held.isNews(request, reason)) result.blocker(kind, reason);
    if (isShared && found.length > 0) {
      const shared = files.flatMap(({ file, isUnsure }) => (isUnsure ? file : []));
      const reason = `someone else may have changed ${result.names(shared)} while your tool ran, so only the problems that touch those changes are told, and they may not be yours`;
      result.caveat('incomplete', reason);
    }
    if (isWaiting) markUnfinished(run, queue, isTraced, isLast);
    const looked = [...change.reach].flatMap(([file, rank]) => (rank <= RANK.mentions ? file : []));
    if (files.length > 0 || found.length > 0)
      await within(run.markLimits(looked, agent), Math.max(deadline.left, DELAY_MS.poll));
    return news;
  }

  dispose(): void {
    for (const { queue } of this.agents.values()) queue.dispose();
  }

  /** They can work on the change while we find out what it reaches. The check itself meets any failure again. */
  private async alertServers({ result, languages }: DiagnosticsRun, change: Change): Promise<void> {
    const alerts = [...byFamily([...change.after.keys()])].map(([family, files]) => {
      void family.begin?.(languages.asker(result), files).catch(() => undefined);
      return languages.catchUp(result, family, { marksUnsaved: false });
    });
    await Promise.allSettled(alerts);
  }

  private checksOf({ agent, turn }: ChangeToCheck): AgentChecks {
    const earlier = this.agents.get(agent);
    const { queue = new CheckQueue(this.services), traced = Promise.resolve() } = earlier ?? {};
    const checks =
      earlier?.problems.turn === turn
        ? earlier
        : { queue, traced, unchecked: [], problems: new TurnProblems(turn, this.services.known) };
    this.agents.set(agent, checks);
    return checks;
  }
}

async function changeOf({ files }: ChangeToCheck): Promise<Change> {
  return new Change(
    new Map(files.map(({ file, before }) => [file, before])),
    await textsAt(files.map(({ file }) => file)),
    new Set(files.flatMap(({ file, isUnknown }) => (isUnknown ? file : []))),
  );
}

function markUnfinished(
  { result }: DiagnosticsRun,
  queue: CheckQueue,
  isTraced: boolean,
  isLast = false,
): void {
  const left = queue.pending(isLast ? RANK.imports : RANK.mentions);
  const further = queue.pending(RANK.infers);
  if (left.length > 0 || !isTraced) {
    const what = isTraced ? `${counted(left.length, 'file')} (${result.names(left)})` : 'all';
    const then = isLast
      ? "Call get_diagnostics with only_new: true, or run the project's own checker"
      : 'It goes on, and tells you after a later tool. To know now, call get_diagnostics with only_new: true';
    result.blocker(
      'incomplete',
      `VS Code could not check ${what} that your changes affect in time. ${then}`,
    );
  } else if (further.length > 0) {
    result.remark(
      `VS Code is still checking ${counted(further.length, 'file')} that the edit may reach through others. It tells you after a later tool, or now with get_diagnostics and only_new: true`,
    );
  }
}
