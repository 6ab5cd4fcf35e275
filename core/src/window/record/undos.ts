import type { CallUndos, Disposable } from '@vscode-mcp/api';
import { Emitter, RecentMap, SerialQueue } from '@vscode-mcp/base';

type Undo = () => void | PromiseLike<void>;

/** Each holds its files' old texts in memory. */
export const MAX_UNDOS = 20;

/** Who can take a call's edits back: the log of changes or, if it gave a way, the call's provider. */
export class Undos {
  private readonly steps = new RecentMap<string, Undo[]>(MAX_UNDOS);
  private readonly undone = new RecentMap<string, true>(1000);
  private readonly logs = new Set<CallUndos>();
  private readonly turns = new SerialQueue();
  private readonly changed = new Emitter();

  readonly onDidChange = this.changed.event;

  add(id: string, undo: Undo): void {
    this.steps.set(id, [...(this.steps.get(id) ?? []), undo]);
  }

  addLog(log: CallUndos): Disposable {
    const listening = log.onDidChange(() => this.changed.fire());
    this.logs.add(log);
    return { dispose: () => void (this.logs.delete(log), listening.dispose()) };
  }

  has(id: string): boolean {
    return this.steps.has(id) || (!this.undone.has(id) && this.logOf(id, 'undoable') !== undefined);
  }

  isUndone(id: string): boolean {
    return this.undone.has(id) || this.logOf(id, 'undone') !== undefined;
  }

  /** @throws If it cannot be undone, or a file has changed since. */
  undo(id: string): Promise<void> {
    return this.turns.take(async () => {
      if (this.isUndone(id)) throw new Error('That call has already been undone.');
      const steps = this.steps.get(id);
      const log = this.logOf(id, 'undoable');
      if (!steps && log) return log.undo(id);
      if (!steps) {
        throw new Error(
          'The earlier text of its files is not kept. That needs the extension VS Code MCP: Changes, with vscode-mcp.changes.keep on. Its row still shows the diff.',
        );
      }
      while (steps.length > 0) {
        await steps.at(-1)!();
        steps.pop();
      }
      this.steps.delete(id);
      this.undone.set(id, true);
      this.changed.fire();
    });
  }

  private logOf(id: string, state: 'undoable' | 'undone'): CallUndos | undefined {
    return [...this.logs].find((log) => log.stateOf(id) === state);
  }
}
