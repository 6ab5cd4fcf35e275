import type { ToolResult } from '@vscode-mcp/api';
import { errorResult, RecentMap, sha256 } from '@vscode-mcp/base';
import { isSmallText } from '../pipeline/results';
import { mayHaveRun, resultOfError, type CallRequest } from '../../protocol/service';

const MAX_REMEMBERED = 500;
/** A longer result is not kept. This counts six bytes a character. */
const MAX_KEPT_BYTES = 6 * 64 * 1024;
/** For how long after a call has ended another like it counts as the same one, sent again. */
const SAME_FOR_MS = { lostWithId: 10 * 60_000, answeredWithId: 60_000, lost: 5000 };

interface Attempt {
  readonly callerId: string;
  readonly signal: AbortSignal;
  /** Missing where the attempt changed nothing. */
  outcome?: Promise<ToolResult | undefined>;
  endedAt?: number;
}

/**
 * Where a client sends a call again because its stream was lost, the call does not run again. This
 * is in the window, so that it also holds when the second comes through a new hub or bridge.
 */
export class Resends {
  private readonly attempts = new RecentMap<string, Attempt>(MAX_REMEMBERED);

  async once(
    request: CallRequest,
    run: (request: CallRequest) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    const { resend, caller, name, signal } = request;
    if (!resend) return run(request);
    const { callId } = resend;
    // A bridge that was started again has a new id.
    const sender = callId === undefined ? [caller.id] : [caller.name, callId];
    const key = sha256(JSON.stringify([sender, name, request.arguments]));
    const earlier = this.attempts.get(key);
    const outcome = earlier && isRepeatedBy(earlier, request) && (await earlier.outcome);
    if (outcome && callId !== undefined) return outcome;
    if (outcome) {
      this.attempts.delete(key);
      const cause = 'The same call was cut off a moment ago, so this may be it, sent again.';
      return resultOfError(mayHaveRun(cause));
    }

    let hasActed = false;
    const running = run({ ...request, onAct: () => (hasActed = true) });
    const attempt: Attempt = { callerId: caller.id, signal };
    attempt.outcome = running.then((result) => {
      attempt.endedAt = performance.now();
      if (hasActed && (signal.aborted || callId !== undefined)) return secondResult(result, signal);
      if (this.attempts.get(key) === attempt) this.attempts.delete(key);
      return undefined;
    });
    this.attempts.set(key, attempt);
    return running;
  }
}

function isRepeatedBy({ callerId, signal, endedAt }: Attempt, again: CallRequest): boolean {
  const ageMs = endedAt === undefined ? 0 : performance.now() - endedAt;
  if (again.resend?.callId === undefined) return signal.aborted && ageMs < SAME_FOR_MS.lost;
  if (signal.aborted) return ageMs < SAME_FOR_MS.lostWithId;
  return callerId === again.caller.id && ageMs < SAME_FOR_MS.answeredWithId;
}

function secondResult(first: ToolResult, signal: AbortSignal): ToolResult {
  if (signal.aborted)
    return resultOfError(mayHaveRun('This call was sent before, and was cut off.'));
  if (!isSmallText({ content: first.content }, MAX_KEPT_BYTES)) {
    return errorResult(
      'This call was sent before and ran, so it was not repeated. Its result was too large to keep.',
    );
  }
  const text = '[this call was sent twice: it ran once, and this is the result of that run]';
  return { ...first, content: [...first.content, { type: 'text', text }] };
}
