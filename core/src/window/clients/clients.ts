import type { Client, Disposable, Event } from '@vscode-mcp/api';
import { Emitter } from '@vscode-mcp/base';
import { Lifecycle, scoped } from 'tsyringe';
import { IDLE_MS } from '../../protocol/endpoint/endpoint';
import type { Caller } from '../../protocol/service';

const MAX_IDLE_CLIENTS = 1000;

interface KnownClient {
  caller: Caller;
  /** Running calls and open streams. */
  holds: number;
  streams: number;
  usedAt: number;
  readonly idleTimer: NodeJS.Timeout;
}

/** The clients that a service has met. One ends when it says so, or after a long silence. */
@scoped(Lifecycle.ContainerScoped)
export class Clients {
  private readonly entries = new Map<string, KnownClient>();
  private readonly ended = new Emitter<Client>();
  private readonly arrived = new Emitter<Client>();
  private readonly disconnected = new Emitter<Client>();
  private readonly changed = new Emitter();

  readonly onDidChange = this.changed.event;

  /** Those with a running call or an open stream. */
  get connected(): Caller[] {
    return [...this.entries.values()].filter(({ holds }) => holds > 0).map(({ caller }) => caller);
  }

  get(id: string): Caller | undefined {
    return this.entries.get(id)?.caller;
  }

  readonly onDidEnd = isolated(this.ended.event);
  /** A client's first stream has opened. */
  readonly onDidConnect = isolated(this.arrived.event);
  /** A client's last stream has closed. */
  readonly onDidDisconnect = isolated(this.disconnected.event);

  hold(caller: Caller, kind: 'call' | 'stream' = 'call'): Disposable {
    const entry = this.entries.get(caller.id) ?? this.add(caller);
    entry.caller = caller;
    entry.usedAt = performance.now();
    if (kind === 'stream' && entry.streams++ === 0) this.arrived.fire(clientOf(caller));
    if (entry.holds++ === 0) this.changed.fire();
    return {
      dispose: () => {
        if (kind === 'stream' && --entry.streams === 0) this.disconnected.fire(clientOf(caller));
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
    this.ended.fire(clientOf(entry.caller));
    this.changed.fire();
  }

  dispose(): void {
    for (const { idleTimer } of this.entries.values()) clearTimeout(idleTimer);
  }

  private add(caller: Caller): KnownClient {
    if (this.entries.size >= MAX_IDLE_CLIENTS) {
      const idle = [...this.entries.values()].filter(({ holds }) => holds === 0);
      const [stalest] = idle.sort((a, b) => a.usedAt - b.usedAt);
      if (stalest) this.end(stalest.caller.id);
    }
    const idleTimer = setTimeout(() => entry.holds === 0 && this.end(caller.id), IDLE_MS).unref();
    const entry: KnownClient = { caller, holds: 0, streams: 0, usedAt: 0, idleTimer };
    this.entries.set(caller.id, entry);
    return entry;
  }
}

function clientOf({ id, name, directory }: Caller): Client {
  return { id, name, directory };
}

/** Listeners are providers' code, and one that throws must not stop the rest. */
function isolated(event: Event<Client>): Event<Client> {
  return (listener) =>
    event((client) => void Promise.resolve(client).then(listener).catch(console.error));
}
