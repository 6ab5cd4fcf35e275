import type { Client } from '@vscode-mcp/api';
import { exitStatus } from '../report/end';
import type { PausedThread } from '../report/state';
import { threadOf } from '../report/stop';
import type { DebugRun } from '../session/run';
import type { DebugRuns, SelectedRun } from '../session/runs';
import type { ThreadInput } from './inputs';

/** The session that an input means. A frame belongs to one. */
export function selectionOf(runs: DebugRuns, client: Client, input: ThreadInput): SelectedRun {
  const { debug_session, frame_id } = input;
  if (frame_id === undefined) return runs.select(client, debug_session);
  return runs.resolve('frame', frame_id, namedRun(runs, client, input));
}

export function namedRun(
  runs: DebugRuns,
  client: Client,
  { debug_session }: ThreadInput,
): DebugRun | undefined {
  return debug_session === undefined ? undefined : runs.select(client, debug_session).run;
}

/**
 * The paused thread of a session that an input means: by default, the one that stopped last.
 * @param purpose Completes "Cannot ...".
 * @throws If that is not paused, with what to do.
 */
export async function pausedThreadOf(
  runs: DebugRuns,
  { run, adapter }: SelectedRun,
  { frame_id, thread_id }: ThreadInput,
  purpose: string,
): Promise<PausedThread> {
  if (frame_id !== undefined) {
    const { adapter, target } = runs.resolve('frame', frame_id, run);
    if ((thread_id ?? target.threadId) !== target.threadId) {
      throw new Error(`frame_id ${frame_id} is of thread ${target.threadId}. Leave out thread_id.`);
    }
    return { run, adapter, threadId: target.threadId, frame: target.frame };
  }

  assertLive(run, purpose);
  if (adapter?.ended) throw new Error(`Cannot ${purpose}: ${adapter.id} has ended. Use ${run.id}.`);
  const candidates = run.paused.filter((each) => each.adapter === (adapter ?? each.adapter));
  const paused = candidates.findLast(
    (each) => thread_id === undefined || each.adapter.pauses.isPaused(thread_id),
  );
  if (!paused) {
    const what =
      candidates.length > 0
        ? `thread ${thread_id} is running or unknown`
        : `${adapter?.id ?? run.label} is running`;
    throw new Error(
      `Cannot ${purpose}: ${what}, not paused. Use debug_control to pause it, or to wait for a breakpoint; debug_state lists the threads.`,
    );
  }
  if (thread_id !== undefined && !paused.adapter.pauses.causedBy(thread_id)) {
    const threads = await paused.adapter.threads();
    if (!threads.some(({ id }) => id === thread_id)) throw unknownThread(thread_id, threads);
  }
  return { run, adapter: paused.adapter, threadId: thread_id ?? (await threadOf(paused)) };
}

export function assertLive(run: DebugRun, purpose: string): void {
  if (!run.ended) return;
  run.endReported = true;
  throw new Error(
    `Cannot ${purpose}: no debug session is running under ${run.label}, which has terminated ${exitStatus(run)}. ` +
      'Start again with debug_start. Its output is in debug_console_output.',
  );
}

export function unknownThread(threadId: number, threads: readonly { id: number }[]): Error {
  const ids = threads.map(({ id }) => id).join(', ');
  return new Error(`There is no thread ${threadId}. Give one of these as thread_id: ${ids}.`);
}
