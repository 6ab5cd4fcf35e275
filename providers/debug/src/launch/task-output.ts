import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore, within } from '@vscode-mcp/kit';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';

const MAX_CHARACTERS = 4000;
const MAX_COMMANDS = 50;
const DRAIN_TIMEOUT_MS = 500;

interface Command {
  readonly terminal: vscode.Terminal;
  readonly drained: Promise<void>;
  tail: string;
}

/** The end of what tasks print from now on, where the editor lets extensions read it. */
export class TaskOutput implements Disposable {
  private readonly listeners = new DisposableStore();
  private readonly processIds = new WeakMap<vscode.TaskExecution, number>();
  private commands: Command[] = [];

  constructor() {
    this.listeners.add(
      vscode.tasks.onDidStartTaskProcess(({ execution, processId }) => {
        this.processIds.set(execution, processId);
      }),
    );
    // Which terminal is a task's shows only later, by its process id.
    this.listeners.add(
      vscode.window.onDidStartTerminalShellExecution(({ terminal, execution }) => {
        const read = async (): Promise<void> => {
          for await (const data of execution.read()) {
            if (this.listeners.isDisposed) return;
            command.tail = (command.tail + data).slice(-MAX_CHARACTERS);
          }
        };
        const command: Command = { terminal, tail: '', drained: read().catch(() => undefined) };
        this.commands = [command, ...this.commands].slice(0, MAX_COMMANDS);
      }),
    );
  }

  async of(execution: vscode.TaskExecution): Promise<string> {
    const processId = this.processIds.get(execution);
    for (const command of processId === undefined ? [] : this.commands) {
      if ((await within(command.terminal.processId, DRAIN_TIMEOUT_MS)) !== processId) continue;
      await within(command.drained, DRAIN_TIMEOUT_MS);
      return stripVTControlCharacters(command.tail).replace(/\r+\n/g, '\n').trim();
    }
    return '';
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
