import type { Disposable } from '@vscode-mcp/api';
import { Deadline, deferred, Emitter, TIMED_OUT, within } from '@vscode-mcp/base';
import { readAtOnce, roundTrip } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { PrintedText } from '../common/printed-text';
import { LAST_OUTPUT_MS, OUTPUT_BACKLOG_MS, OUTPUT_STEP_MS } from '../delays';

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
  private terminal?: vscode.Terminal;
  private readonly end = deferred();
  /** Its terminal closed, or the wait ran out, before the editor had passed on the end. */
  isCutOff = false;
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
    return this.terminal !== undefined;
  }

  follow(processId: number): void {
    // Every terminal without a process has the id -1, so that names none of them.
    if (processId <= 0) return;
    this.processId = processId;
    this.search();
  }

  /**
   * Waits for the last output, which can follow the news that the task has ended.
   * @param isEndMarked The editor will say where the output ends. Otherwise silence has to.
   */
  async drain(isEndMarked: boolean): Promise<void> {
    if (this.processId === undefined) return;
    const deadline = new Deadline(OUTPUT_BACKLOG_MS);
    let silentMs = 0;
    while (silentMs < LAST_OUTPUT_MS || (isEndMarked && this.isCaptured)) {
      const seen = this.chunkCount;
      // A terminal that closes takes with it what the editor had yet to pass on.
      const isOver = this.terminal?.exitStatus !== undefined || deadline.isOver;
      if ((await within(this.end.promise, isOver ? 0 : OUTPUT_STEP_MS)) !== TIMED_OUT) return;
      this.isCutOff = isOver;
      if (isOver) return;
      // The silence of a window that is stalled says nothing.
      if (await roundTrip()) silentMs += OUTPUT_STEP_MS;
      if (seen < this.chunkCount) silentMs = 0;
    }
  }

  dispose(): void {
    this.listener.dispose();
    this.candidates = [];
  }

  private search(): void {
    if (this.processId === undefined) return;
    for (const { terminal, stream } of this.candidates) {
      void terminal.processId.then((id) => {
        if (id !== this.processId || this.isCaptured) return;
        this.terminal = terminal;
        void this.read(stream).then(this.end.resolve);
        this.dispose();
      });
    }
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
