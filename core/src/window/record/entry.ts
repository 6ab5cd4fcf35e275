import type { Effect } from '@vscode-mcp/api';
import type { AbortReason } from '../../protocol/service';

export const RECORD_VERSION = 1;

/** `failed` is a command's non-zero exit, and `error` a tool that could not do its job. */
export type CallOutcome =
  | 'ok'
  | 'failed'
  | 'error'
  | 'refused'
  | AbortReason
  | 'waiting'
  | 'running'
  /** Its window ended without a word. */
  | 'interrupted';

/** Why a call ran unasked. */
export type Grounds = 'not-needed' | 'auto' | 'allowed-by-rule' | 'always-allowed' | 'trusted';

export type RecordedDecision =
  | Grounds
  | 'allowed'
  | 'denied'
  | 'denied-by-rule'
  | 'read-only'
  | 'paused'
  | 'disabled'
  | 'unanswered'
  /** It ended before anything was decided. */
  | 'none';

/** One line of `calls.jsonl`. A later line with the same `id` replaces it. */
export interface RecordEntry {
  readonly version: typeof RECORD_VERSION;
  readonly id: string;
  /** When it arrived, in ISO 8601. */
  readonly time: string;
  readonly window: string;
  readonly client: string;
  readonly tool: string;
  readonly summary: string;
  readonly decision: RecordedDecision;
  readonly outcome: CallOutcome;
  readonly files: readonly string[];
  readonly durationMs: number;
  readonly directory?: string;
  readonly target?: string;
  readonly exitCode?: number | null;
  /** The end of a command's output, or an error's message. */
  readonly output?: string;
  /** `summary` starts with a command. */
  readonly hasCommand?: boolean;
  /** It changed `files`. */
  readonly hasEdits?: boolean;
  /** `summary` is the provider's own words, and not the arguments. */
  readonly isDescribed?: boolean;
  /** What its plan could do. */
  readonly effect?: Effect;
  /** It was cut off before its tool had started. */
  readonly didNotRun?: boolean;
  /** The person did it, and no agent. */
  readonly isPersons?: boolean;
  /** The window's process, while the call or its command runs. */
  readonly pid?: number;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

/** How it ended, in a word or three. */
export function describeOutcome({ outcome, decision, exitCode, didNotRun }: RecordEntry): string {
  if (didNotRun) return `did not run, ${outcome}`;
  if (outcome === 'failed') return exitCode === null ? 'killed' : `failed, exit ${exitCode}`;
  if (outcome !== 'refused') return outcome;
  return decision.startsWith('denied') ? decision.replaceAll('-', ' ') : `refused, ${decision}`;
}
