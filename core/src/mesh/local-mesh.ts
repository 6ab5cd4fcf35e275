import { DisposableStore } from '@vscode-mcp/base';
import { DialledService } from './link/dialled-service';
import type { StateFolder } from '../state/state-folder';
import { expectLocalWindows, knownWindows, watchWindows, type KnownWindow } from './known-windows';
import { Roster } from './roster';
import { Router, type RouterOptions } from './router';

/**
 * Every window, for a client on this machine. Each local window is dialled directly, so that
 * closing another never disturbs a call; only remote ones are reached through the hub.
 */
export class LocalMesh {
  private readonly store = new DisposableStore();
  private readonly services = new Map<string, DialledService>();
  /** Addresses whose pid lives, perhaps in another program, while nothing listens. */
  private readonly dead = new Set<string>();
  private readonly described = new Map<string, string>();

  readonly roster = this.store.add(new Roster());
  readonly router: Router;

  constructor(
    private readonly state: StateFolder,
    offlineTools?: RouterOptions['offlineTools'],
  ) {
    this.router = new Router(this.roster, { refresh: () => this.refresh(), offlineTools });
    this.store.defer(() => this.services.forEach((service) => service.dispose()));
    this.refresh();
    expectLocalWindows(this.roster, state);
  }

  /** Follows windows as they come and go. Without it, they are read again at each request. */
  watch(): void {
    this.store.add(watchWindows(this.state, () => this.refresh()));
  }

  dispose(): void {
    this.store.dispose();
  }

  private refresh(): void {
    if (this.store.isDisposed) return;
    const known = knownWindows(this.state);
    const keys = new Set(known.map(keyOf));
    for (const key of this.dead) if (!keys.has(key)) this.dead.delete(key);
    const windows = known.filter((window) => !this.dead.has(keyOf(window)));

    for (const { id } of this.roster.members) {
      if (windows.some((window) => window.id === id)) continue;
      this.described.delete(id);
      this.roster.remove(id);
    }
    for (const window of windows) {
      const description = JSON.stringify(window);
      if (this.described.get(window.id) === description) continue;
      this.described.set(window.id, description);
      const { address, hubTerm, ...info } = window;
      this.roster.add({ ...info, service: this.serviceFor(window) });
    }
    for (const [key, service] of this.services) {
      if (keys.has(key)) continue;
      this.services.delete(key);
      service.dispose();
    }
  }

  private serviceFor(window: KnownWindow): DialledService {
    const key = keyOf(window);
    let service = this.services.get(key);
    if (!service) {
      service = new DialledService(window.address, (isGone) => {
        if (isGone) this.dead.add(key);
        this.refresh();
      });
      this.services.set(key, service);
    }
    return service;
  }
}

function keyOf({ address, hubTerm }: KnownWindow): string {
  return JSON.stringify([address, hubTerm]);
}
