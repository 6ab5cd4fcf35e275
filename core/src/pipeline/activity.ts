import { Emitter, inert } from '@vscode-mcp/kit';
import { inject, injectable } from 'tsyringe';
import { LOG, type Log } from '../ports';
import type { AbortReason } from '../service';

export type Outcome = 'ok' | 'error' | 'refused' | AbortReason;

export interface CallRecord {
  readonly toolName: string;
  readonly clientName: string;
}

export interface EndedCall extends CallRecord {
  readonly outcome: Outcome;
  readonly durationMs: number;
}

const RECENT_CALLS = 30;

/** The running and recent calls. Arguments and results may hold secrets, so it keeps neither. */
@injectable()
export class Activity {
  private readonly changed = new Emitter();

  readonly running = new Set<CallRecord>();
  /** Newest first. */
  readonly recent: EndedCall[] = [];
  readonly onDidChange = this.changed.event;

  constructor(@inject(LOG) private readonly log: Log) {}

  /** Returns the function that ends the call. */
  begin(toolName: string, clientName: string): (outcome: Outcome) => void {
    const record = { toolName, clientName };
    const start = performance.now();
    this.running.add(record);
    this.changed.fire();
    return (outcome) => {
      const durationMs = Math.round(performance.now() - start);
      this.running.delete(record);
      this.recent.unshift({ ...record, outcome, durationMs });
      this.recent.splice(RECENT_CALLS);
      this.changed.fire();
      // After the answer has left.
      setImmediate(() =>
        this.log(
          'info',
          `${inert(toolName, 80)} by "${inert(clientName)}": ${outcome} in ${durationMs} ms`,
        ),
      );
    };
  }
}
