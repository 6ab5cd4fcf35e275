import type { Disposable } from '@vscode-mcp/api';
import { Deadline, Emitter, TIMED_OUT, within } from '@vscode-mcp/base';
import { readAtOnce } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { PrintedText } from '../common/printed-text';
import { LAST_OUTPUT_MS, OUTPUT_BACKLOG_MS } from '../delays';

const MAX_BYTES = 1_000_000;
const MAX_CANDIDATES = 50;

interface Candidate {
  readonly terminal: vscode.Terminal;
  /** It holds what arrives until it is read. */
  readonly stream: AsyncIterable<string>;
}

/** What one task prints. Make it before the task starts. */
export class TaskOutput implements Disposable {
  readonly printed = new PrintedText(MAX_BYTES);
  private readonly lines = new Emitter<{ line: string; isWhole: boolean }>();
  private chunkCount = 0;
  private readonly listener: Disposable;
  private candidates: Candidate[] = [];
  private processId?: number;
  private reading?: Promise<void>;
  private searching: Promise<unknown> = Promise.resolve();
  /** Each line, also while it is still being written. */
  readonly onLine = this.lines.event;

  constructor() {
    // Which terminal is the task's shows only by its process id, which can come before or after.
    this.listener = vscode.window.onDidStartTerminalShellExecution(({ terminal, execution }) => {
      const others = this.candidates.filter((each) => each.terminal !== terminal);
      this.candidates = [{ terminal, stream: readAtOnce(execution) }, ...others].slice(
        0,
        MAX_CANDIDATES,
      );
      this.search();
    });
  }

  /** The editor passes on nothing of a task that is an extension's own code. */
  get isCaptured(): boolean {
    return this.reading !== undefined;
  }

  follow(processId: number): void {
    // Every terminal without a process has the id -1, so that names none of them.
    if (processId <= 0) return;
    this.processId = processId;
    this.search();
  }

  async drain(): Promise<void> {
    const deadline = new Deadline(OUTPUT_BACKLOG_MS);
    const all = this.searching.then(() => this.reading);
    for (let seen = -1; seen < this.chunkCount && !deadline.isOver;) {
      seen = this.chunkCount;
      if ((await within(all, LAST_OUTPUT_MS)) !== TIMED_OUT) return;
    }
  }

  dispose(): void {
    this.listener.dispose();
    this.candidates = [];
  }

  private search(): void {
    if (this.processId === undefined || this.candidates.length === 0) return;
    const checks = this.candidates.map(async ({ terminal, stream }) => {
      if ((await terminal.processId) !== this.processId || this.reading) throw new Error();
      this.reading = this.read(stream);
      this.dispose();
    });
    this.searching = Promise.any(checks).catch(() => undefined);
  }

  private async read(stream: AsyncIterable<string>): Promise<void> {
    for await (const data of stream) {
      this.chunkCount++;
      for (const line of this.printed.append(data))
        this.lines.fire({ line: line.trimEnd(), isWhole: true });
      const line = this.printed.openLine;
      if (line) this.lines.fire({ line, isWhole: false });
    }
    if (this.printed.openLine) this.lines.fire({ line: this.printed.openLine, isWhole: true });
  }
}
