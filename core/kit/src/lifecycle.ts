import type { Disposable, Event } from '@vscode-mcp/api';

/** An event source for code that must not import the editor. */
export class Emitter<T = void> {
  private readonly listeners = new Set<{ listener: (value: T) => void }>();

  readonly event: Event<T> = (listener) => {
    const entry = { listener };
    this.listeners.add(entry);
    return { dispose: () => void this.listeners.delete(entry) };
  };

  fire(value: T): void {
    for (const { listener } of [...this.listeners]) listener(value);
  }
}

/** Disposes in reverse order, so that a dependent ends before what it depends on. */
export class DisposableStore implements Disposable {
  private readonly items: Disposable[] = [];
  private disposed = false;

  get isDisposed(): boolean {
    return this.disposed;
  }

  /** An item that arrives after disposal, as from a slow start, is disposed at once. */
  add<T extends Disposable>(item: T): T {
    if (this.disposed) item.dispose();
    else this.items.push(item);
    return item;
  }

  defer(dispose: () => void): void {
    this.add({ dispose });
  }

  dispose(): void {
    this.disposed = true;
    const errors: unknown[] = [];
    while (this.items.length > 0) {
      try {
        this.items.pop()!.dispose();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}
