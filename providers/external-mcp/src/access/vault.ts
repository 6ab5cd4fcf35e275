import type { Disposable, Event } from '@vscode-mcp/api';
import { Emitter, isObject } from '@vscode-mcp/base';

/** A key's first word tells its format. `oauth` is a sign-in by URL, which `sign-in` replaces. */
const versionOf = (key: string): number => (key.startsWith('sign-in ') ? 2 : 1);

/** The editor's secret storage, which all of its windows share. */
export interface SecretStorage {
  get(key: string): PromiseLike<string | undefined>;
  store(key: string, value: string): PromiseLike<void>;
  delete(key: string): PromiseLike<void>;
  readonly onDidChange: Event<{ readonly key: string }>;
}

/** Values in secret storage, each as `{ version, value }`. A read there is slow, so it is kept. */
export class Vault implements Disposable {
  private readonly known = new Map<string, Promise<unknown>>();
  private readonly changed = new Emitter<string>();
  private readonly changes: Disposable;

  /** With the key, also for what another window has stored. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly storage: SecretStorage) {
    this.changes = storage.onDidChange(({ key }) => {
      this.known.delete(key);
      this.changed.fire(key);
    });
  }

  /** What cannot be read counts as missing, so the person is asked for it again. */
  read<T>(key: string, { isFresh = false } = {}): Promise<T | undefined> {
    if (isFresh || !this.known.has(key))
      this.known.set(
        key,
        this.load(key).catch(() => undefined),
      );
    return this.known.get(key) as Promise<T | undefined>;
  }

  /** With no value, it is forgotten. */
  async write(key: string, value: unknown): Promise<void> {
    if (value === undefined) await this.storage.delete(key);
    else await this.storage.store(key, JSON.stringify({ version: versionOf(key), value }));
    this.known.delete(key);
  }

  dispose(): void {
    this.changes.dispose();
  }

  private async load(key: string): Promise<unknown> {
    const stored: unknown = JSON.parse((await this.storage.get(key)) ?? 'null');
    return isObject(stored) && stored.version === versionOf(key) ? stored.value : undefined;
  }
}
