import type { Client, Disposable } from '@vscode-mcp/api';
import { Emitter, until } from '@vscode-mcp/base';
import type { DebugSession } from 'vscode';
import type { Adapter } from './adapter';
import type { HandleTarget } from './handles';
import { DebugRun } from './run';

export const MAX_ENDED_RUNS = 10;

/** A session as an agent named it. `adapter` is set where it named one child. */
export interface SelectedRun {
  readonly run: DebugRun;
  readonly adapter?: Adapter;
}

/** The window's debug sessions, and the last few that have ended. */
export class DebugRuns implements Disposable {
  /** Oldest first. */
  all: readonly DebugRun[] = [];
  private count = 0;
  private readonly changes = new Emitter();
  private readonly additions = new Emitter<Required<SelectedRun>>();
  readonly onDidChange = this.changes.event;
  readonly onDidAdd = this.additions.event;

  get live(): DebugRun[] {
    return this.all.filter((run) => !run.ended);
  }

  /** The live ones that use the editor's breakpoints. */
  get untraced(): DebugRun[] {
    return this.live.filter(({ isTraced }) => !isTraced);
  }

  add(session: DebugSession): Adapter {
    const { parentSession } = session;
    // A JavaScript Debug Terminal outlives its children, and each is a program of its own.
    const isTerminal =
      parentSession?.type === 'node-terminal' && !parentSession.configuration.command;
    const parentId = isTerminal ? undefined : parentSession?.id;
    let run = this.live.find(({ adapters }) => adapters.some((a) => a.session.id === parentId));
    let adapter = run?.addChild(session);
    if (!run || !adapter) {
      run = new DebugRun(`d${++this.count}`, session);
      adapter = run.root;
      run.onDidChange(() => this.changes.fire());
      this.all = [...withoutOldest(this.all), run];
    }
    this.additions.fire({ run, adapter });
    this.changes.fire();
    return adapter;
  }

  adapterOf(sessionId: string): Adapter | undefined {
    return this.live.flatMap((run) => run.live).find(({ session }) => session.id === sessionId);
  }

  /**
   * The session with this id or name. The default is a client's own: the live one that last
   * stopped, else the newest; but one that has ended since comes first while `endMatters`. Somebody
   * else's is the default only where it is the only one, and newer than the end of the client's.
   * @throws If that leaves a choice.
   */
  find(
    client: Client,
    name?: string,
    endMatters = (run: DebugRun) => !run.endReported,
  ): SelectedRun | undefined {
    if (name !== undefined) return this.named(client, name);
    const all = this.all.filter(({ isTraced, ended }) => !isTraced || ended);
    const own = all.filter(({ owner }) => owner?.id === client.id);
    const live = own
      .filter((run) => !run.ended)
      .sort((a, b) => a.stopOrder - b.stopOrder)
      .at(-1);
    const last = lastEnded(own);
    if (live) {
      const endIsNews = last && last.endOrder > Math.max(live.stopOrder, live.startOrder);
      return { run: endIsNews && endMatters(last) ? last : live };
    }
    if (last && !last.endReported) return { run: last };

    const newer = all.filter(({ startOrder }) => startOrder > (last?.endOrder ?? 0));
    const [other] = newer.filter((run) => !run.ended);
    const choices = all.filter((run) => !run.ended);
    if (other && choices.length > 1) {
      const known = choices.map((run) => run.labelFor(client)).join(', ');
      throw new Error(
        `You have no debug session running. Start one with debug_start, or name one of these in debug_session: ${known}.`,
      );
    }
    // Another agent's end is no answer to a question about one's own program.
    const run = other ?? lastEnded(newer.filter(({ owner }) => !last || !owner)) ?? last;
    return run && { run };
  }

  /** As `find`. @throws If there is none. */
  select(client: Client, name?: string, endMatters?: (run: DebugRun) => boolean): SelectedRun {
    const selection = this.find(client, name, endMatters);
    if (!selection) throw new Error('No debug session is running. Start one with debug_start.');
    return selection;
  }

  /**
   * @param within The session that the handle must be of.
   * @throws If the handle is not of the current stop.
   */
  resolve<Kind extends HandleTarget['kind']>(
    kind: Kind,
    handle: number,
    within?: DebugRun,
  ): Required<SelectedRun> & { target: Extract<HandleTarget, { kind: Kind }> } {
    for (const run of within ? [within] : this.live) {
      for (const adapter of run.live) {
        const target = adapter.pauses.handles.get(handle);
        if (target?.kind !== kind) continue;
        return { run, adapter, target: target as Extract<HandleTarget, { kind: Kind }> };
      }
    }
    throw new Error(
      `${kind === 'frame' ? 'frame_id' : 'variables_reference'} ${handle} is stale or unknown: ` +
        'those from an earlier stop end when the program runs. Call debug_state for current ones.',
    );
  }

  /** Waits until `check` gives a value, looking again at each message of any session. */
  async until<T>(check: () => T, ms: number, signal?: AbortSignal): Promise<T> {
    // A cancelled call must not go on to take news that nobody would hear.
    signal?.throwIfAborted();
    return until(this.changes.event, check, ms, signal);
  }

  dispose(): void {
    for (const run of this.live) for (const adapter of run.live) adapter.end();
  }

  private named(client: Client, name: string): SelectedRun {
    const isNamed = ({ id, session }: Adapter): boolean =>
      [id, session.id, session.name].includes(name);
    const all = this.all.flatMap((run): SelectedRun[] => {
      const adapter = run.adapters.find(isNamed);
      return adapter ? [{ run, ...(adapter !== run.root && { adapter }) }] : [];
    });
    // Two agents that run one file have sessions of one name.
    const own = all.filter(({ run }) => run.owner?.id === client.id);
    const matches = own.length > 0 ? own : all;
    const live = matches.filter(({ run }) => !run.ended);
    const match = live.length > 1 ? undefined : (live[0] ?? matches.at(-1));
    if (match) return match;

    const known = this.all
      .map((run) => run.labelFor(client, run.ended ? 'ended' : undefined))
      .join(', ');
    const problem = live.length > 1 ? 'Several debug sessions are' : 'No debug session is';
    const advice = known ? `Give one of these ids: ${known}.` : 'Start one with debug_start.';
    throw new Error(`${problem} named ${JSON.stringify(name)}. ${advice}`);
  }
}

/** Apart from `add`, whose listener would keep alive whatever that scope holds. */
function withoutOldest(runs: readonly DebugRun[]): DebugRun[] {
  const forgotten = endedInOrder(runs).slice(0, -MAX_ENDED_RUNS);
  return runs.filter((run) => !forgotten.includes(run));
}

function lastEnded(runs: readonly DebugRun[]): DebugRun | undefined {
  return endedInOrder(runs).at(-1);
}

function endedInOrder(runs: readonly DebugRun[]): DebugRun[] {
  return runs.filter((run) => run.ended).sort((a, b) => a.endOrder - b.endOrder);
}
