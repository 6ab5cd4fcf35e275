import type { Disposable, Provider } from '@vscode-mcp/api';
import { DisposableStore, Emitter } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports } from '../ports';
import { ProviderEntry } from './provider-entry';
import type { RegisteredTool } from './registered-tool';

/** The providers of a window, and which of them owns each tool name. */
@scoped(Lifecycle.ContainerScoped)
export class Registry {
  private readonly entries = new Map<string, ProviderEntry>();
  private readonly reportedClashes = new WeakSet<RegisteredTool>();
  private readonly changed = new Emitter();
  private readonly listChanged = new Emitter<{ providerId: string; list: string }>();
  private byName?: Map<string, RegisteredTool>;

  readonly onDidChangeTools = this.changed.event;
  readonly onDidChangeList = this.listChanged.event;

  constructor(@inject(PORTS) private readonly ports: Ports) {}

  get providers(): readonly ProviderEntry[] {
    return [...this.entries.values()];
  }

  /** @throws If the provider is malformed or its id is taken. */
  add(provider: Provider, extensionId: string): { entry: ProviderEntry } & Disposable {
    if (typeof provider?.id !== 'string' || !/^[\w.-]{1,64}$/.test(provider.id)) {
      throw new Error('A provider needs an id of 1 to 64 letters, digits, ".", "_" or "-".');
    }
    const { id } = provider;
    if (typeof provider.provideTools !== 'function') {
      throw new Error(`The provider "${id}" needs a provideTools function.`);
    }
    const holder = this.entries.get(id);
    if (holder) {
      throw new Error(`The provider id "${id}" is taken by ${holder.extensionId}. Choose another.`);
    }

    const store = new DisposableStore();
    const entry = store.add(
      new ProviderEntry(provider, extensionId, this.ports.log, (announce) =>
        this.refresh(announce),
      ),
    );
    const subscription = provider.onDidChangeTools?.(() => entry.invalidate());
    store.defer(() => subscription?.dispose());
    this.entries.set(id, entry);
    for (const list of ['resources', 'prompts'] as const) {
      if (!provider[list]) continue;
      const announce = (): void => this.listChanged.fire({ providerId: id, list });
      const changes = provider[list].onDidChange?.(announce);
      store.defer(() => changes?.dispose());
      store.defer(announce);
      announce();
    }
    store.defer(() => {
      this.entries.delete(id);
      this.refresh(true);
    });
    this.refresh(true);
    return { entry, dispose: () => store.dispose() };
  }

  async list(without: readonly string[] = []): Promise<RegisteredTool[]> {
    await Promise.all(this.included(without).map((entry) => entry.ready()));
    return [...this.index().values()].filter(({ owner }) => !without.includes(owner.id));
  }

  /** Waits for no provider that comes after the tool's owner. */
  async find(name: string, without: readonly string[] = []): Promise<RegisteredTool | undefined> {
    const loading = this.included(without).map((entry) => ({ entry, ready: entry.ready() }));
    for (const { entry, ready } of loading) {
      if (ready) await ready;
      const found = this.index().get(name);
      if (found?.owner === entry) return found;
    }
    return undefined;
  }

  /** Why a tool that some provider knows of is not on offer. */
  explainMissing(name: string, without: readonly string[] = []): string | undefined {
    return this.included(without)
      .map(({ provider }) => provider.explainMissing?.(name))
      .find((text) => typeof text === 'string');
  }

  included(without: readonly string[] = []): ProviderEntry[] {
    return this.providers.filter(({ id }) => !without.includes(id));
  }

  private refresh(announce: boolean): void {
    this.byName = undefined;
    if (announce) this.changed.fire();
  }

  private index(): Map<string, RegisteredTool> {
    if (this.byName) return this.byName;
    const byName = new Map<string, RegisteredTool>();
    for (const tool of this.providers.flatMap((entry) => entry.tools)) {
      const { name } = tool.listing;
      const holder = byName.get(name);
      if (!holder) {
        byName.set(name, tool);
      } else if (!this.reportedClashes.has(tool)) {
        this.reportedClashes.add(tool);
        tool.owner.warn(`Dropped the tool "${name}": its name is taken by ${holder.owner.id}.`);
      }
    }
    return (this.byName = byName);
  }
}
