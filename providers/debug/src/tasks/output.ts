import type { Disposable } from '@vscode-mcp/api';
import { Emitter, OutputBuffer, plainText, within } from '@vscode-mcp/base';
import { readAtOnce } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { bufferedText } from '../common/text';
import { LAST_OUTPUT_MS } from '../delays';

const MAX_BYTES = 1_000_000;
const MAX_CANDIDATES = 50;

interface Candidate {
  readonly terminal: vscode.Terminal;
  /** It holds what arrives until it is read. */
  readonly stream: AsyncIterable<string>;
}

/** What one task prints. Make it before the task starts. */
export class TaskOutput implements Disposable {
  private readonly buffer = new OutputBuffer(MAX_BYTES);
  private readonly lines = new Emitter<string>();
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

  get text(): string {
    return bufferedText(this.buffer, MAX_BYTES);
  }

  follow(processId: number): void {
    // Every terminal without a process has the id -1, so that names none of them.
    if (processId <= 0) return;
    this.processId = processId;
    this.search();
  }

  async drain(): Promise<void> {
    await within(
      this.searching.then(() => this.reading),
      LAST_OUTPUT_MS,
    );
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
    let line = '';
    for await (const data of stream) {
      this.buffer.append(Buffer.from(data));
      const lines = (line + data).split('\n');
      line = lines.at(-1)!.slice(-2000);
      for (const each of lines) this.lines.fire(plainText(each).trimEnd());
    }
  }
}
