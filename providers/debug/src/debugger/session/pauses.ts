import type { DebugProtocol } from '@vscode/debugprotocol';
import { Handles } from './handles';

export type StopEvent = DebugProtocol.StoppedEvent['body'];

export interface Stop extends StopEvent {
  readonly order: number;
  /** Whether an agent has been told. */
  reported?: boolean;
}

let clock = 0;

/** Orders events across all sessions. */
export function tick(): number {
  return ++clock;
}

/** Which threads of one adapter are paused, and why. */
export class Pauses {
  /** Replaced whenever a thread runs, which ends the life of all that it named. */
  handles = new Handles();
  /** Oldest first, one per thread. */
  private stops: Stop[] = [];
  /** Set while the threads without a stop of their own are paused too. */
  private others?: Stop;
  private readonly runningAlone = new Set<number>();

  get all(): readonly Stop[] {
    return this.stops.length === 0 && this.others ? [this.others] : this.stops;
  }

  get latest(): Stop | undefined {
    return this.all.at(-1);
  }

  /** The stop that a thread caused. */
  causedBy(threadId: number): Stop | undefined {
    return this.stops.find((stop) => stop.threadId === threadId);
  }

  isPaused(threadId: number): boolean {
    if (this.causedBy(threadId)) return true;
    return this.others !== undefined && !this.runningAlone.has(threadId);
  }

  stop(event: StopEvent): void {
    const stop = { ...event, order: tick() };
    const rest = this.stops.filter(({ threadId }) => threadId !== event.threadId);
    if (rest.length < this.stops.length) this.handles = new Handles();
    this.stops = event.threadId === undefined ? rest : [...rest, stop];
    if (event.allThreadsStopped || event.threadId === undefined) {
      // It stands for the threads that were paused along, so it names none.
      this.others = event.threadId === undefined ? stop : { reason: 'pause', order: stop.order };
      this.others.reported = event.threadId !== undefined;
      this.runningAlone.clear();
    }
  }

  /** One thread runs, or with no id, all do. */
  resume(threadId?: number): void {
    if (threadId !== undefined && !this.isPaused(threadId)) return;
    this.handles = new Handles();
    this.stops = this.stops.filter((stop) => threadId !== undefined && stop.threadId !== threadId);
    if (threadId === undefined) this.others = undefined;
    else if (this.others) this.runningAlone.add(threadId);
  }

  /**
   * A request to run was sent. Whether other threads follow is not known yet, so only those
   * with a stop of their own still count as paused.
   */
  request(threadId: number | undefined): PendingResume {
    const { stops, others, handles } = this;
    const sentAt = tick();
    this.resume(threadId);
    this.others = undefined;
    const handlesMeanwhile = this.handles;
    const stoppedSince = (): boolean => (this.latest?.order ?? 0) > sentAt;
    const resumedAll = (): void => {
      this.stops = this.stops.filter(({ order }) => order > sentAt);
    };
    return {
      refused: () => {
        if (stoppedSince() || this.handles !== handlesMeanwhile) return;
        Object.assign(this, { stops, others, handles });
        this.runningAlone.delete(threadId!);
      },
      resumedAll,
      stepped: () => others && resumedAll(),
    };
  }
}

export interface PendingResume {
  refused(): void;
  resumedAll(): void;
  /** An adapter that pauses all threads together also lets them all run during a step. */
  stepped(): void;
}
