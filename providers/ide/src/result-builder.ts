import type { Call } from '@vscode-mcp/api';
import { counted, marker, readMarker, TIMED_OUT, within, type Doubt } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { countThatFits } from './text/listing';
import { cellOf } from './workspace/documents';

/** Under the 60 s after which the least patient clients give up. */
const PROVIDER_TIMEOUT_MS = 45_000;

/** One call's answer in the making: it gathers every reason why the answer may be wrong. */
export class ResultBuilder {
  readonly startedAt = Date.now();
  /** A file written after this may differ from what the language server saw. */
  caughtUpAt = Date.now();

  private readonly doubts = new Set<string>();
  private readonly notes = new Set<string>();
  private readonly remarks = new Set<string>();

  constructor(readonly call: Call) {}

  /** For work that outlives the call, such as taking its edit back. */
  afterwards(): ResultBuilder {
    return new ResultBuilder({ ...this.call, signal: new AbortController().signal });
  }

  /** A reason not to act on the answer. */
  blocker(kind: Doubt, reason: string): void {
    this.doubts.add(marker(kind, reason));
  }

  /** Marked as a doubt is, but no obstacle to an edit. */
  caveat(kind: Doubt, reason: string): void {
    this.notes.add(marker(kind, reason));
  }

  /** A line for the agent that casts no doubt on the answer. */
  remark(text: string): void {
    this.remarks.add(`[${text}]`);
  }

  get blockerCount(): number {
    return this.doubts.size;
  }

  has(kind: Doubt): boolean {
    return this.markers.some((line) => readMarker(line)?.doubt === kind);
  }

  /** @throws If there is a doubt. */
  requireCertainty(): void {
    if (this.doubts.size === 0) return;
    const refusal = 'Nothing was changed, because the edit could be partial or misplaced.';
    throw new Error([refusal, ...this.doubts].join('\n'));
  }

  path(uri: vscode.Uri): string {
    const cell = cellOf(uri);
    if (cell) return `${this.path(cell.notebook.uri)} cell ${cell.index + 1}`;
    return uri.scheme === 'file' ? this.call.displayPath(uri.fsPath) : uri.toString(true);
  }

  isPrivate(uri: vscode.Uri): boolean {
    return uri.scheme === 'file' && this.call.isPrivate(uri.fsPath);
  }

  /** Bounds a wait on the editor or a language server. */
  async wait<T>(work: PromiseLike<T>): Promise<T> {
    const settled = await within(work, PROVIDER_TIMEOUT_MS, this.call.signal);
    if (settled !== TIMED_OUT) return settled;
    throw new Error(
      `The language server gave no answer in ${PROVIDER_TIMEOUT_MS / 1000} s. It may still be loading the project: try again.`,
    );
  }

  ask<T>(command: string, ...args: unknown[]): Promise<T | undefined> {
    return this.wait(vscode.commands.executeCommand<T | undefined>(command, ...args));
  }

  /** How many of the lines a result has room for, beside its markers. */
  roomFor(lines: readonly string[]): number {
    return countThatFits(lines, this.call.maxOutputBytes - Buffer.byteLength(this.text('')));
  }

  /** The lines that fit, and a marker that counts the rest. */
  list(lines: readonly string[], noun: string, total = lines.length): string {
    const shown = this.roomFor(lines);
    if (shown < total) this.caveat('incomplete', `cut after ${shown} of ${counted(total, noun)}`);
    return this.text(lines.slice(0, shown).join('\n'));
  }

  text(body: string): string {
    return [body, ...this.markers].filter(Boolean).join('\n');
  }

  private get markers(): string[] {
    return [...this.remarks, ...this.doubts, ...this.notes];
  }
}
