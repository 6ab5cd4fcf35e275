import type { Call, Disposable } from '@vscode-mcp/api';
import { counted, marker, messageOf, TIMED_OUT, within, type Deadline } from '@vscode-mcp/base';
import { lines, section } from '../../common/text';
import { QUICK_ANSWER_MS } from '../../delays';
import { boundIn, describePlace, whyUnbound } from '../breakpoints/describe';
import { isolate } from '../internals/isolate';
import { renderStack, stackOf, type Frame } from '../report/stack';
import { describeException, isPlainExit, threadOf } from '../report/stop';
import type { Adapter } from '../session/adapter';
import { localPath, sameFile, type FileLine } from '../session/bindings';
import { isDelve } from '../session/native';
import type { Stop } from '../session/pauses';
import type { DebugRun, RunStop } from '../session/run';
import type { DebugRuns } from '../session/runs';
import { unreadLocals } from '../values/scopes';
import { Goroutines } from './goroutines';
import { describeCaller, describeFrame, snapshot } from './snapshot';

const MAX_EXCEPTIONS = 3;

export interface TraceRequest {
  readonly at: readonly FileLine[];
  readonly watch: readonly string[];
  readonly maxHits: number;
}

/** Takes programs through their stops, and keeps what it saw there. */
export class Trace implements Disposable {
  readonly traced: DebugRun[] = [];
  isOver = false;
  private readonly hits: string[] = [];
  private exceptions: string[] = [];
  private exceptionCount = 0;
  private readonly reached = new Set<FileLine>();
  private readonly shownPlaces = new Set<string>();
  private readonly removals = new Map<Adapter, () => Promise<unknown>>();
  private readonly seen = new WeakSet<Stop>();
  private readonly goroutines = new Goroutines();
  private readonly listener: Disposable;
  /** Why hits are no longer noted. */
  private cut?: string;
  private room: number;

  constructor(
    private readonly runs: DebugRuns,
    private readonly request: TraceRequest,
    private readonly call: Call,
  ) {
    // The rest is for an exception and the output.
    this.room = call.maxOutputBytes / 2;
    this.listener = runs.onDidAdd(({ run, adapter }) => {
      if (this.traced.includes(run)) this.isolate(adapter);
    });
  }

  get hasException(): boolean {
    return this.exceptionCount > 0;
  }

  /** Call it before the session's first message. */
  take(run: DebugRun): void {
    run.isTraced = true;
    this.traced.push(run);
    this.isolate(run.root);
  }

  /** Until the programs have ended, one has failed to start, or the time is up. */
  async follow(deadline: Deadline): Promise<void> {
    await within(this.passStops(deadline), deadline.left, this.call.signal).finally(
      () => (this.isOver = true),
    );
  }

  /** Where a program is that has not ended, which is the question when it hangs. */
  async describePosition(run: DebugRun): Promise<string | undefined> {
    const look = async (): Promise<string | undefined> => {
      for (const adapter of run.live.toReversed()) {
        const [thread] = await adapter.threads();
        if (!thread) continue;
        // The last stop may be on its way out.
        await adapter.request('pause', { threadId: thread.id }).catch(() => undefined);
        const stop = await this.runs.until(() => adapter.pauses.latest, QUICK_ANSWER_MS);
        return stop && this.describe({ run, adapter, stop }, 'Still running');
      }
      return undefined;
    };
    const text = await within(
      look().catch(() => undefined),
      QUICK_ANSWER_MS,
      this.call.signal,
    );
    return text === TIMED_OUT ? undefined : text;
  }

  report(): string {
    const omitted = this.exceptionCount - this.exceptions.length;
    return lines(
      ...this.hits,
      this.cut &&
        marker('incomplete', `there were more hits than these ${this.hits.length}. ${this.cut}`),
      this.missed(),
      omitted > 0 && `[${counted(omitted, 'earlier exception')} not shown]`,
      ...this.exceptions,
    );
  }

  dispose(): void {
    this.isOver = true;
    this.listener.dispose();
  }

  private isolate(adapter: Adapter): void {
    this.removals.set(adapter, isolate(adapter, this.cut ? [] : this.request.at));
  }

  private async passStops(deadline: Deadline): Promise<void> {
    const { traced } = this;
    const unseen = (): RunStop[] =>
      traced.flatMap((run) => run.paused).filter(({ stop }) => !this.seen.has(stop));
    const isDone = (): boolean =>
      traced.every((run) => run.ended) || traced.some((run) => run.failedToStart);
    while (!this.isOver) {
      await this.runs.until(() => unseen()[0] ?? isDone(), deadline.left, this.call.signal);
      const [paused] = unseen();
      if (!paused) return;
      const { adapter, stop } = paused;
      this.seen.add(stop);
      await this.note(paused).catch((error) =>
        this.addHit(`that could not be read ${marker('incomplete', messageOf(error))}`),
      );
      // One thread's `continue` can release others that have stopped meanwhile.
      if (this.isOver || unseen().some((each) => each.adapter === adapter)) continue;
      for (const each of [...adapter.pauses.all]) {
        if (!this.seen.has(each) || !adapter.pauses.all.includes(each)) continue;
        await adapter.resume('continue', await threadOf({ ...paused, stop: each }));
      }
    }
  }

  private async note(paused: RunStop): Promise<void> {
    const { adapter, stop } = paused;
    if (stop.reason === 'exception') {
      if (isPlainExit(stop)) return;
      const headline = await describeException(adapter, stop, { stopsOnlyAtUncaught: true });
      const text = await this.describe(paused, headline);
      this.exceptions = [...this.exceptions, text].slice(-MAX_EXCEPTIONS);
      this.exceptionCount++;
    } else if (/breakpoint|entry/.test(stop.reason) && !this.cut) {
      const threadId = await threadOf(paused);
      const { frames, shown: frame } = await stackOf(adapter, threadId, true);
      const isWanted = (each: Frame): boolean => this.linesAt(paused.run, each).length > 0;
      if (!frame || !(isWanted(frame) || /breakpoint/.test(stop.reason))) return;
      const others = isDelve(adapter.session.type)
        ? await this.goroutines.alsoAtBreakpoints(adapter, { threadId, frame }, isWanted)
        : [];
      for (const each of [frames, ...others]) if (!this.cut) await this.noteHit(paused, each);
    }
  }

  private async noteHit(paused: RunStop, [top, ...callers]: Frame[]): Promise<void> {
    const frame = top!;
    const { maxHits, watch } = this.request;
    if (this.hits.length >= maxHits)
      return this.stopNotingHits('Raise max_hits, or choose other lines.');
    const place = describeFrame(frame, this.call);
    const withSource = !this.shownPlaces.has(place);
    const values = await snapshot(paused, frame, { watch, withSource }, this.call);
    const asked = this.linesAt(paused.run, frame);
    const moved = asked.filter(({ line }) => line !== frame.line).map(({ line }) => line);
    const note =
      withSource && moved.length > 0 && `[the debugger moved line ${moved.join(', ')} here]`;
    this.addHit(lines(`at ${place}${describeCaller(callers, this.call)}`, note, values));
    this.shownPlaces.add(place);
    for (const line of asked) this.reached.add(line);
  }

  private addHit(text: string): void {
    if (this.isOver || this.cut) return;
    if (this.hits.length > 0 && Buffer.byteLength(text) > this.room) {
      return this.stopNotingHits('No more fit in a result: choose fewer lines or watches.');
    }
    this.hits.push(`Hit ${this.hits.length + 1} ${text}`);
    this.room -= Buffer.byteLength(this.hits.at(-1)!) + 1;
  }

  /** The program goes on at full speed, since how it ends is still to be told. */
  private stopNotingHits(advice: string): void {
    this.cut = advice;
    for (const [adapter, remove] of this.removals) if (!adapter.ended) void remove();
  }

  private async describe(paused: RunStop, headline: string | undefined): Promise<string> {
    const { frames, shown } = await stackOf(paused.adapter, await threadOf(paused), true);
    if (!shown) return lines(headline);
    const options = { watch: this.request.watch, withSource: true };
    return lines(
      headline,
      `at ${describeFrame(shown, this.call)}`,
      await snapshot(paused, shown, options, this.call).catch(unreadLocals),
      renderStack(frames, undefined, this.call),
    );
  }

  /** The lines asked for whose breakpoints are where this frame is. */
  private linesAt(run: DebugRun, { source, line }: Frame): FileLine[] {
    return this.request.at.filter(
      (each) =>
        (each.line === line || boundIn(run, each)?.line === line) &&
        sameFile(each.file, localPath(source?.path ?? '')),
    );
  }

  private missed(): string {
    const rows = this.request.at.flatMap((line) => {
      if (this.reached.has(line)) return [];
      const isBound = this.traced.some((run) => boundIn(run, line));
      const why = isBound
        ? `not reached${this.cut ? ' while hits were noted' : ''}`
        : `never bound: ${whyUnbound(this.traced[0]!, line)}`;
      return `${describePlace(line, this.call)} (${why})`;
    });
    return section('No hit at:', rows);
  }
}
