import { deferred, Emitter, lastChars } from '@vscode-mcp/base';
import { UnreadOutput } from './output/unread';

/** Enough for the default cap on a result to be raised while a command runs. */
const MIN_CAPACITY_BYTES = 256_000;
/** As much as the record looks at. */
const TAIL_CHARS = 10_000;

export type RunEnding =
  | { readonly kind: 'finished'; readonly code?: number }
  /** With no code, the tab was closed. */
  | { readonly kind: 'closed'; readonly code?: number }
  | { readonly kind: 'not-run'; readonly reason: string };

/** One command in a terminal. */
export class Run {
  /** `queued` until the shell has a prompt, and `sent` until it has read the command. */
  phase: 'queued' | 'sent' | 'running' = 'queued';
  ending?: RunEnding;
  /** Whether a call has returned the ending. */
  isReported = false;
  /** Whether some of the output never reached us. */
  hasGap = false;
  /** Whether Ctrl+C was sent, or is to be once the command starts. */
  isInterrupted = false;
  /** Whether the person entered it. */
  isPersons = false;
  /** How many calls are waiting for it. */
  followers = 0;
  /** The end of its final text, read or not. */
  tail = '';
  readonly unread: UnreadOutput;
  /** Fires with the new final text, which is empty when only the live text has changed. */
  readonly output = new Emitter<string>();
  private readonly start = deferred();
  private readonly finish = deferred();
  readonly started = this.start.promise;
  readonly ended = this.finish.promise;

  /** @param number Its number in the terminal. A line that was typed in has none. */
  constructor(
    readonly command: string,
    readonly number?: number,
    maxBytes = 0,
  ) {
    this.unread = new UnreadOutput(Math.max(maxBytes, MIN_CAPACITY_BYTES));
  }

  get isTyped(): boolean {
    return this.number === undefined;
  }

  begin(): void {
    this.phase = 'running';
    this.start.resolve();
  }

  /** Takes text that can no longer change. */
  append(text: string): void {
    this.tail = lastChars(this.tail + lastChars(text, TAIL_CHARS), TAIL_CHARS);
    this.output.fire(this.unread.append(text));
  }

  end(ending: RunEnding): void {
    this.ending = ending;
    this.start.resolve();
    this.finish.resolve();
  }
}
