import { DisposableStore, firstChars, OutputBuffer } from '@vscode-mcp/base';
import { readAtOnce } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { isAgentsTab } from '../engines/tab';

const MAX_COMMANDS = 50;
export const MAX_KEPT_BYTES = 128 * 1024;
const MAX_LINE_CHARS = 4000;

export interface RecordedCommand {
  readonly terminal: vscode.Terminal;
  line: string;
  readonly cwd?: string;
  /** As it was printed, with its escapes. */
  readonly output: OutputBuffer;
  ending?: { readonly code?: number; readonly at: number };
}

/** Keeps, in memory, the commands that start in the person's own terminals while it exists. */
export class Recorder extends DisposableStore {
  /** The oldest first. */
  readonly commands: RecordedCommand[] = [];
  private readonly running = new Map<vscode.Terminal, RecordedCommand>();

  constructor() {
    super();
    const { window } = vscode;
    this.add(window.onDidStartTerminalShellExecution((event) => this.onStart(event)));
    this.add(
      window.onDidEndTerminalShellExecution(({ terminal, execution, exitCode }) => {
        const command = this.running.get(terminal);
        // The editor may know the line better by now.
        if (command) command.line = lineOf(execution) || command.line;
        this.end(terminal, exitCode);
      }),
    );
    this.add(window.onDidCloseTerminal((terminal) => this.end(terminal)));
  }

  private onStart({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
    if (isAgentsTab(terminal)) return;
    this.end(terminal);
    const output = new OutputBuffer(MAX_KEPT_BYTES);
    const command = { terminal, line: lineOf(execution), cwd: execution.cwd?.fsPath, output };
    this.running.set(terminal, command);
    this.commands.push(command);
    if (this.commands.length > MAX_COMMANDS) {
      // A server that has run all day outlasts the commands since.
      const oldestEnded = this.commands.findIndex(({ ending }) => ending);
      this.commands.splice(Math.max(oldestEnded, 0), 1);
    }
    void this.read(readAtOnce(execution), output);
  }

  private async read(stream: AsyncIterable<string>, output: OutputBuffer): Promise<void> {
    for await (const text of stream) {
      if (this.isDisposed) return;
      output.append(Buffer.from(text));
    }
  }

  private end(terminal: vscode.Terminal, code?: number): void {
    const command = this.running.get(terminal);
    if (!command) return;
    this.running.delete(terminal);
    command.ending = { code, at: Date.now() };
    // Enter or Ctrl+C at an empty prompt.
    const index = command.line ? -1 : this.commands.indexOf(command);
    if (index >= 0) this.commands.splice(index, 1);
  }
}

function lineOf({ commandLine: { value } }: vscode.TerminalShellExecution): string {
  const line = value.trim();
  return line.length > MAX_LINE_CHARS ? `${firstChars(line, MAX_LINE_CHARS)}…` : line;
}
