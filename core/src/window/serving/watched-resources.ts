import type { Disposable, Provider } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/base';
import type { Registry } from '../registry/registry';
import { MAX_WATCHED } from '../../protocol/service';

export interface Watcher {
  /** The ids of providers that its client does without. */
  readonly without?: readonly string[];
  onUpdate(uri: string): void;
}

interface Resource {
  readonly uri: string;
  readonly watchers: Set<Watcher>;
  readonly watches: Map<Provider, Disposable | undefined>;
}

/** What all clients watch in this window. A provider is asked once for each URI. */
export class WatchedResources {
  private readonly watched = new Map<string, Resource>();
  /**
   * Those over the limit, oldest first. A client that asks for one is refused and lets go of it,
   * so what stays here was granted earlier, by another window or before a reload.
   */
  private readonly waiting = new Map<string, Resource>();

  constructor(private readonly registry: Registry) {
    registry.onDidChangeList(() => this.watched.forEach((each) => this.follow(each)));
  }

  isOverLimit(uri: string): boolean {
    return this.waiting.has(uri);
  }

  watch(uri: string, watcher: Watcher): Disposable {
    const table = this.watched.has(uri) || this.watched.size < MAX_WATCHED ? 'watched' : 'waiting';
    const resource: Resource = this[table].get(uri) ?? {
      uri,
      watchers: new Set(),
      watches: new Map(),
    };
    this[table].set(uri, resource);
    resource.watchers.add(watcher);
    if (table === 'watched') this.follow(resource);
    return { dispose: () => void (resource.watchers.delete(watcher) && this.release(resource)) };
  }

  private release(resource: Resource): void {
    if (resource.watchers.size > 0 || this.waiting.delete(resource.uri)) return;
    this.watched.delete(resource.uri);
    const [next] = this.waiting.values();
    if (next) {
      this.waiting.delete(next.uri);
      this.watched.set(next.uri, next);
      this.follow(next);
    }
    for (const watch of resource.watches.values()) watch?.dispose();
  }

  /** Makes its watches match the providers that there are now. */
  private follow({ uri, watchers, watches }: Resource): void {
    const entries = this.registry.included();
    for (const [provider, watch] of watches) {
      if (entries.some((entry) => entry.provider === provider)) continue;
      watches.delete(provider);
      watch?.dispose();
    }
    for (const entry of entries) {
      const { id, provider } = entry;
      const { resources } = provider;
      const hearers = (): Watcher[] => [...watchers].filter((each) => !each.without?.includes(id));
      if (!resources?.watch || watches.has(provider) || hearers().length === 0) continue;
      const updated = (part: unknown): void =>
        hearers().forEach((each) => each.onUpdate(typeof part === 'string' ? part : uri));
      watches.set(provider, undefined);
      try {
        watches.set(provider, resources.watch(uri, updated));
      } catch (error) {
        entry.warn(`resources.watch failed: ${messageOf(error)}`);
      }
    }
  }
}
