import type { Call } from '@vscode-mcp/api';
import type { Deadline } from '@vscode-mcp/base';
import { lines } from '../../common/text';
import type { Debugging } from '../debugging';
import { missedBreakpoints, recordExit, reportEnd } from '../report/end';
import { missingOutputNote, newOutput } from '../report/output';
import { otherSessions } from '../report/state';
import { isPlainExit, reportStop } from '../report/stop';
import type { Stop } from '../session/pauses';
import type { DebugRun, RunStop } from '../session/run';

export interface StopWait {
  readonly runs: readonly DebugRun[];
  /** Which stops end the wait. */
  readonly accepts: (stop: Stop) => boolean;
  readonly deadline: Deadline;
  /** What to say if time runs out, in place of the usual advice. */
  readonly advice?: string;
}

/**
 * Waits for a stop or for the end of all these sessions, and tells all that the agent needs next.
 * @throws If a debugger could not start.
 */
export async function awaitStopOrEnd(
  debugging: Debugging,
  waiting: StopWait,
  call: Call,
): Promise<string> {
  const { runs, accepts, deadline } = waiting;
  const nextStop = (): RunStop | undefined =>
    runs.flatMap((run) => run.paused).find(({ stop }) => accepts(stop));
  const unstarted = (): DebugRun | undefined => runs.find((run) => run.failedToStart);
  const isOver = (): boolean => runs.every((run) => run.ended);
  const hasChanged = (): unknown => nextStop() ?? unstarted() ?? isOver();

  for (;;) {
    await debugging.runs.until(hasChanged, deadline.left, call.signal);
    const failed = unstarted();
    if (failed) throw startFailure(debugging, failed, call);
    const paused = nextStop();
    if (!paused) break;

    const { run, adapter, stop } = paused;
    if (isPlainExit(stop) && run.driver && !debugging.breakpoints.exceptions) {
      await adapter.resume('continue', stop.threadId!);
      continue;
    }
    // If the person moves on while this is read, the parts would be of different moments.
    const isCurrent = (): boolean => adapter.pauses.all.includes(stop);
    const report = await reportStop(paused, call).catch((error) => {
      if (isCurrent()) throw error;
    });
    if (!report || !isCurrent()) continue;
    stop.reported = true;
    const endedMeanwhile = runs.filter((each) => each.ended && !each.endReported);
    return lines(
      report,
      newOutput(run, call.client.id),
      run.usesTerminal && missingOutputNote(run),
      otherSessions(debugging.runs, call.client, run, adapter),
      ...endedMeanwhile.map((each) => reportEnd(each, debugging.breakpoints.list(), call)),
    );
  }

  for (const run of runs) recordExit(run, call);
  if (!isOver()) call.reportRunning(debugging.runs.until(hasChanged, Infinity).then(() => ({})));
  const reports = runs.map((run) =>
    run.ended
      ? reportEnd(run, debugging.breakpoints.list(), call)
      : stillRunning(debugging, run, waiting, call),
  );
  const testReports = await Promise.all(runs.map(async (run) => run.testReport?.(call)));
  return lines(
    ...testReports,
    ...reports,
    runs.length === 1 && otherSessions(debugging.runs, call.client, runs[0]!, runs[0]!.root),
  );
}

export function startFailure({ runs }: Debugging, run: DebugRun, call: Call): Error {
  run.endReported = true;
  return new Error(
    lines(
      `The debugger could not start ${run.label}: ${run.root.failure}`,
      newOutput(run, call.client.id),
      otherSessions(runs, call.client, run),
    ),
  );
}

function stillRunning(debugging: Debugging, run: DebugRun, waiting: StopWait, call: Call): string {
  const advice = run.root.started
    ? (waiting.advice ?? 'Use debug_control to wait or pause, or debug_stop.')
    : 'The debugger is still starting it. Use debug_control to wait, or debug_stop.';
  return lines(
    newOutput(run, call.client.id),
    run.usesTerminal && missingOutputNote(run),
    run.root.started && missedBreakpoints(run, debugging.breakpoints.list(), call),
    `[STILL RUNNING — debug_session ${run.label} reached no stop or end in ${waiting.deadline}. ${advice}]`,
  );
}
