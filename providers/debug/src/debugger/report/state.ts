import type { Call, Client } from '@vscode-mcp/api';
import { someOf } from '@vscode-mcp/base';
import { clip, lines, section } from '../../common/text';
import type { Adapter } from '../session/adapter';
import type { DebugRun } from '../session/run';
import type { DebugRuns } from '../session/runs';
import { renderScopes } from '../values/scopes';
import {
  frameLocation,
  privateFileOf,
  renderStack,
  sourceLine,
  stackOf,
  type Frame,
} from './stack';
import { describeException, stopHeading } from './stop';

const MAX_LISTED = 50;

/** A paused thread, and one of its frames if not the top one. */
export interface PausedThread {
  readonly run: DebugRun;
  readonly adapter: Adapter;
  readonly threadId: number;
  readonly frame?: Frame;
}

export async function reportState(
  thread: PausedThread,
  depth: number,
  call: Call,
): Promise<string> {
  const { run, adapter, threadId } = thread;
  const { handles } = adapter.pauses;
  const [{ frames, shown }, threads, exception] = await Promise.all([
    stackOf(adapter, threadId, true),
    renderThreads(run),
    describeException(adapter, adapter.pauses.causedBy(threadId)),
  ]);
  const frame = thread.frame ?? shown;
  const privateFile = privateFileOf(frame, call);
  if (privateFile) await call.confirmReads([privateFile]);
  const [source, scopes] = frame
    ? await Promise.all([
        sourceLine(adapter, frame, run.startedAt),
        renderScopes(adapter, frame.id, depth, handles),
      ])
    : [];
  return lines(
    stopHeading(adapter, threadId, shown, call),
    exception,
    threads,
    renderStack(frames, (each) => handles.issue({ kind: 'frame', threadId, frame: each }), call),
    frame && `Frame ${clip(frame.name, 200)} at ${frameLocation(frame, call)}`,
    source,
    scopes,
  );
}

export async function renderThreads(run: DebugRun): Promise<string> {
  const groups = await Promise.all(
    run.live.map(async (adapter) => {
      // A child that is starting or ending has no threads to tell of.
      const threads = await adapter.threads().catch(() => []);
      return threads.map(({ id, name }) => {
        const state = adapter.pauses.isPaused(id) ? 'paused' : 'running';
        return `${clip(name, 200)}: ${state} [debug_session ${adapter.id}, thread_id ${id}]`;
      });
    }),
  );
  return section('Threads:', groups.flat(), MAX_LISTED) || 'Threads: none yet';
}

/** What else is being debugged, so that no paused program goes unnoticed. */
export function otherSessions(
  runs: DebugRuns,
  client: Client,
  run: DebugRun,
  shown?: Adapter,
): string | undefined {
  const siblings = run.live.filter(
    (adapter) => shown && adapter !== shown && adapter.pauses.latest,
  );
  const others = [
    ...siblings.map(({ id, session }) => `${id} ${JSON.stringify(session.name)} (paused)`),
    ...runs.live
      .filter((other) => other !== run)
      .map((other) => other.labelFor(client, other.paused.length > 0 ? 'paused' : 'running')),
  ];
  return others.length > 0 ? `Other sessions: ${someOf(others, 10).join(', ')}` : undefined;
}
