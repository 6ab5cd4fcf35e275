import type { Call, Event } from '@vscode-mcp/api';
import { Deadline, marker, named, TIMED_OUT, until, within } from '@vscode-mcp/base';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { DELAY_MS } from './delays';
import { cellOf } from './notebook-cells';
import { countThatFits } from './text/listing';

type CaveatKind = Parameters<typeof marker>[0];

/** A reason why a result may be wrong. */
export interface Caveat {
  readonly kind: CaveatKind;
  /** The language, where the reason is that nothing in the editor analyses it. */
  readonly uncovered?: string;
  readonly reason: string;
  /** As results print it. */
  readonly text: string;
  /** All was checked as far as it can be, and only the proof is lacking. */
  readonly isUnproven?: boolean;
}

/** One call's result in the making: it bounds the call's waits, and gathers its caveats. */
export class ResultBuilder {
  readonly startedAt = Date.now();
  /** A file written after this may differ from what the language server saw. */
  caughtUpAt = Date.now();

  /** Both by the marker that they print as. */
  private readonly blockers = new Map<string, Caveat>();
  private readonly others = new Map<string, Caveat>();
  private readonly remarks = new Set<string>();

  constructor(readonly call: Call) {}

  static caveat(kind: CaveatKind, reason: string): Caveat {
    return { kind, reason, text: marker(kind, reason) };
  }

  caveat(kind: CaveatKind, reason: string): void {
    this.others.set(marker(kind, reason), ResultBuilder.caveat(kind, reason));
  }

  /** A caveat on an all-clear that rests on a guess. */
  unproven(reason: string): void {
    const caveat = ResultBuilder.caveat('may be stale', reason);
    this.others.set(caveat.text, { ...caveat, isUnproven: true });
  }

  /** A caveat that also stops an edit. */
  blocker(kind: CaveatKind, reason: string, uncovered?: string): void {
    this.blockers.set(marker(kind, reason), { ...ResultBuilder.caveat(kind, reason), uncovered });
  }

  /** A line for the agent that is no caveat. */
  remark(text: string): void {
    this.remarks.add(`[${text}]`);
  }

  get caveats(): Caveat[] {
    return [...this.blockers.values(), ...this.others.values()];
  }

  /** The remarks and markers that end the result. */
  get notes(): string[] {
    return [...this.remarks, ...this.blockers.keys(), ...this.others.keys()];
  }

  get blockerCount(): number {
    return this.blockers.size;
  }

  requireNoBlocker(): void {
    if (this.blockers.size === 0) return;
    const refusal = 'Nothing was changed, because the edit could be partial or misplaced.';
    throw new Error([refusal, ...this.blockers.keys()].join('\n'));
  }

  path(file: vscode.Uri | string): string {
    if (typeof file === 'string') return this.call.displayPath(file);
    const cell = cellOf(file);
    if (cell) return `${this.path(cell.notebook.uri)} cell ${cell.index + 1}`;
    return file.scheme === 'file' ? this.path(file.fsPath) : file.toString(true);
  }

  /** The first few of these files or documents, and how many more there are. */
  names(files: Iterable<string | { readonly uri: vscode.Uri }>): string {
    return named([...files].map((file) => this.path(typeof file === 'string' ? file : file.uri)));
  }

  isPrivate(uri: vscode.Uri): boolean {
    return uri.scheme === 'file' && this.call.isPrivate(uri.fsPath);
  }

  /** Bounds a wait on the editor or a language server. */
  async wait<T>(work: T | PromiseLike<T>): Promise<T> {
    const settled = await within(work, DELAY_MS.request, this.call.signal);
    if (settled !== TIMED_OUT) return settled;
    throw new Error(
      `The language server gave no answer in ${DELAY_MS.request / 1000} s. It may still be loading the project: try again.`,
    );
  }

  ask<T>(command: string, ...args: unknown[]): Promise<T | undefined> {
    return this.wait(vscode.commands.executeCommand<T | undefined>(command, ...args));
  }

  /** Resolves to whether the condition was met in time. */
  until(event: Event<unknown>, isMet: () => boolean, ms: number): Promise<boolean> {
    return until(event, isMet, ms, this.call.signal);
  }

  /** For what no event tells of: gives the first value that is final, or else the last. */
  async poll<T>(get: () => Promise<T>, isFinal: (value: T) => unknown, ms: number): Promise<T> {
    const deadline = new Deadline(ms);
    for (;;) {
      const value = await get();
      if (isFinal(value) || deadline.isOver) return value;
      await elapse(DELAY_MS.poll, undefined, { signal: this.call.signal });
    }
  }

  /** The lines that fit, and a marker if they are not `all`, such as `9 symbols`. */
  list(lines: readonly string[], all: string, total = lines.length): string {
    const shown = countThatFits(lines, this.call.maxOutputBytes - Buffer.byteLength(this.text('')));
    if (shown < total) this.caveat('incomplete', `cut after ${shown} of ${all}`);
    return this.text(lines.slice(0, shown).join('\n'));
  }

  text(body: string): string {
    return [body, ...this.notes].filter(Boolean).join('\n');
  }
}
