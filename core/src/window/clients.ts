import type { Client, Disposable } from '@vscode-mcp/api';
import { Emitter } from '@vscode-mcp/kit';
import { IDLE_MS } from '../endpoint/endpoint';
import type { Caller } from '../service';

const MAX_IDLE_CLIENTS = 1000;

interface Entry {
  caller: Caller;
  /** Running calls and open streams. */
  holds: number;
  readonly idleTimer: NodeJS.Timeout;
}

/** The clients that a service has met. One ends when it says so, or after a long silence. */
export class Clients {
  private readonly entries = new Map<string, Entry>();
  private readonly ended = new Emitter<Client>();
  private readonly changed = new Emitter();

  readonly onDidChange = this.changed.event;

  /** Those with a running call or an open stream. */
  get connected(): Caller[] {
    return [...this.entries.values()].filter(({ holds }) => holds > 0).map(({ caller }) => caller);
  }

  get(id: string): Caller | undefined {
    return this.entries.get(id)?.caller;
  }

  /** Listeners are providers' code, and one that throws must not stop the rest. */
  readonly onDidEnd = (listener: (client: Client) => void): Disposable =>
    this.ended.event((client) => void Promise.resolve(client).then(listener).catch(console.error));

  hold(caller: Caller): Disposable {
    const entry = this.entries.get(caller.id) ?? this.add(caller);
    entry.caller = caller;
    if (entry.holds++ === 0) this.changed.fire();
    return {
      dispose: () => {
        if (--entry.holds > 0) return;
        entry.idleTimer.refresh();
        this.changed.fire();
      },
    };
  }

  end(id: string): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    clearTimeout(entry.idleTimer);
    this.entries.delete(id);
    const { name, directory } = entry.caller;
    this.ended.fire({ id, name, directory });
    this.changed.fire();
  }

  dispose(): void {
    for (const { idleTimer } of this.entries.values()) clearTimeout(idleTimer);
  }

  private add(caller: Caller): Entry {
    if (this.entries.size >= MAX_IDLE_CLIENTS) {
      const oldestIdle = [...this.entries.values()].find(({ holds }) => holds === 0);
      if (oldestIdle) this.end(oldestIdle.caller.id);
    }
    const idleTimer = setTimeout(() => entry.holds === 0 && this.end(caller.id), IDLE_MS).unref();
    const entry: Entry = { caller, holds: 0, idleTimer };
    this.entries.set(caller.id, entry);
    return entry;
  }
}
