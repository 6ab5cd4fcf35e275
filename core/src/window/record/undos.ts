import { Emitter, RecentMap, SerialQueue } from '@vscode-mcp/base';

type Undo = () => void | PromiseLike<void>;

/** Each holds its files' old texts in memory. */
export const MAX_UNDOS = 20;

/** The ways to take back the latest calls' edits, which their providers gave. */
export class Undos {
  private readonly steps = new RecentMap<string, Undo[]>(MAX_UNDOS);
  private readonly undone = new RecentMap<string, true>(1000);
  private readonly turns = new SerialQueue();
  private readonly changed = new Emitter();

  readonly onDidChange = this.changed.event;

  add(id: string, undo: Undo): void {
    this.steps.set(id, [...(this.steps.get(id) ?? []), undo]);
  }

  has(id: string): boolean {
    return this.steps.has(id);
  }

  isUndone(id: string): boolean {
    return this.undone.has(id);
  }

  /** @throws If it cannot be undone, or a file has changed since. */
  undo(id: string): Promise<void> {
    return this.turns.take(async () => {
      if (this.isUndone(id)) throw new Error('That call has already been undone.');
      const steps = this.steps.get(id);
      if (!steps) {
        throw new Error(
          `That call can no longer be undone: only the last ${MAX_UNDOS} edits since this window loaded can. Its row still shows the diff.`,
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
}
