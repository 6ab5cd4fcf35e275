import type { Call, CallContext } from '@vscode-mcp/api';
import { clip, lines, section } from '../../common/text';
import type { BreakpointEntry } from '../breakpoints/breakpoints';
import { boundIn, describeOptions, describePlace, whyUnbound } from '../breakpoints/describe';
import { linesOf } from '../session/output-log';
import type { DebugRun } from '../session/run';
import { uncaughtException } from './crash';
import { missingOutputNote, newOutput } from './output';

const MAX_LISTED = 20;

export function reportEnd(
  run: DebugRun,
  breakpoints: readonly BreakpointEntry[],
  call: CallContext,
): string {
  run.endReported = true;
  const { failure, interrupted } = run.root;
  let manner = '';
  if (interrupted) manner = run.isAttached ? ': the debugger detached' : ' on request';
  return lines(
    `Debug session ${run.label} terminated${manner}.`,
    failure,
    crashOf(run),
    newOutput(run, call.client.id),
    missingOutputNote(run),
    missedBreakpoints(run, breakpoints, call),
    exitStatus(run),
  );
}

/** Tells the record of a program that failed by itself. */
export function recordExit({ ended, root, exit: { code, signal } }: DebugRun, call: Call): void {
  if (ended && !root.interrupted && (signal || code)) call.reportExit(code ?? null);
}

export function exitStatus({ exit: { code, signal } }: DebugRun): string {
  if (signal) return `[killed by ${signal}, no exit code]`;
  return code === undefined
    ? '[exit code unknown: the debugger gave none]'
    : `[exit code: ${code}]`;
}

/** The breakpoints that cannot have stopped the program, and those that did not. */
export function missedBreakpoints(
  run: DebugRun,
  all: readonly BreakpointEntry[],
  call: CallContext,
): string {
  const enabled = all.filter((entry) => entry.enabled);
  const unbound = enabled.filter(({ place }) => !boundIn(run, place));
  const unhit = enabled.filter((entry) => !unbound.includes(entry) && !entry.logMessage);
  const list = (heading: string, rows: string[]): string => section(heading, rows, MAX_LISTED);
  return lines(
    run.ended &&
      !run.hitBreakpoint &&
      enabled.some((entry) => !entry.logMessage) &&
      'No breakpoint was hit.',
    list(
      run.ended ? 'Breakpoints that never bound:' : 'Breakpoints not bound so far:',
      unbound.map(({ place }) => `${describePlace(place, call)} (${whyUnbound(run, place)})`),
    ),
    !run.hitBreakpoint &&
      list(
        run.ended ? 'Breakpoints that bound, but were not reached:' : 'Breakpoints not hit so far:',
        unhit.map((entry) => describePlace(entry.place, call) + describeOptions(entry)),
      ),
  );
}

/** The uncaught exception that a failed program printed. */
export function crashOf(run: DebugRun): string | undefined {
  if (run.root.interrupted || run.exit.code === 0) return undefined;
  const pieces = run.output.since().pieces.filter(({ stream }) => stream === 'stderr');
  const exception = uncaughtException(linesOf({ pieces, dropped: 0 }).map(({ text }) => text));
  return exception && `Uncaught exception: ${clip(exception, 500)}`;
}
