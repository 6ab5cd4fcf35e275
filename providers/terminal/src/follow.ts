import type { Call } from '@vscode-mcp/api';
import {
  Deadline,
  deferred,
  DisposableStore,
  firstChars,
  TIMED_OUT,
  within,
} from '@vscode-mcp/base';
import { INPUT_POLL_MS } from './delays';
import { InputWatch } from './input-watch';
import { lastLines } from './output/lines';
import type { Run } from './run';
import type { Terminal } from './terminal';

const MAX_PROGRESS_CHARS = 200;

/** Why a call returns while its command goes on. */
export type EarlyReturn = 'timeout' | 'input' | 'until' | 'started';

export interface WaitOptions {
  readonly timeoutMs: number;
  /** Return once this text is in the unread output. */
  readonly until?: string;
  /** Return as soon as the command has started. */
  readonly startOnly?: boolean;
}

/**
 * Waits for a run to end, or for a reason to stop waiting.
 * @throws If the call is aborted. The output then stays unread.
 */
export async function follow(
  terminal: Terminal,
  run: Run,
  { timeoutMs, until, startOnly }: WaitOptions,
  { signal, progress }: Pick<Call, 'signal' | 'progress'>,
): Promise<EarlyReturn | undefined> {
  const deadline = new Deadline(timeoutMs);
  const store = new DisposableStore();
  const stop = deferred<EarlyReturn | undefined>();
  void run.ended.then(() => stop.resolve(undefined));
  if (startOnly) void run.started.then(() => stop.resolve('started'));
  if (until) store.add(watchFor(until, terminal, run, () => stop.resolve('until')));
  const watch = new InputWatch(terminal);
  let reported = '';
  run.followers++;
  try {
    for (;;) {
      const { left } = deadline;
      const outcome = await within(stop.promise, Math.min(left, INPUT_POLL_MS), signal);
      if (outcome !== TIMED_OUT) return outcome;
      const isLate = left <= INPUT_POLL_MS;
      if (run.phase !== 'queued') await terminal.engine.catchUp?.(isLate ? 'now' : 'periodic');
      const needsInput =
        (run.phase === 'running' || terminal.isStarting) && (await watch.isWaiting(isLate));
      if (signal.aborted || run.ending) continue;
      if (isLate || needsInput) return needsInput ? 'input' : 'timeout';

      const latest = lastLines(terminal.transcript.liveOf(run).trimEnd(), 1);
      if (!latest || latest === reported) continue;
      reported = latest;
      progress({ message: firstChars(latest, MAX_PROGRESS_CHARS) });
    }
  } finally {
    run.followers--;
    store.dispose();
  }
}

/** Sees all the text go by, also the part that a result will cut. */
function watchFor(
  wanted: string,
  { transcript }: Terminal,
  run: Run,
  found: () => void,
): { dispose(): void } {
  let recent = '';
  const look = (committed: string): void => {
    recent = recent.slice(-wanted.length) + committed;
    // In the middle of a write, the screen is not yet in step with what was committed.
    const live = committed ? '' : run.unread.freshIn(transcript.liveOf(run));
    if ((recent + live).includes(wanted)) found();
  };
  look(run.unread.peek());
  look('');
  return run.output.event(look);
}
