import { isStringArray } from '@vscode-mcp/base';
import type { StateFolder } from '../../state/state-folder';
import { ClientConfig } from './client-config';
import { CLIENTS, here, type AgentClient, type ConfigLocation } from './clients';
import { CommandHooks } from './command-hooks';
import { ConfigFile, same } from './config-file';
import type { Keys } from './format';
import { OwnFile } from './own-file';
import type { Hooks, Part } from './part';

/** By file, the containers that `connect` had to make, so that `disconnect` takes no others. */
const MADE = 'connected.json';
const VERSION = 1;

/** All that `connect` adds to one client. */
export class Connection {
  readonly client: AgentClient;
  readonly entry: ClientConfig;
  readonly hooks?: Hooks;

  /** @throws If there is no such client. */
  constructor(
    readonly name: string,
    private readonly state: StateFolder,
    private readonly place: ConfigLocation = here(),
  ) {
    if (!Object.hasOwn(CLIENTS, name)) {
      throw new Error(
        `"${name}" is not a known client. Choose from: ${Object.keys(CLIENTS).join(', ')}. Any other can run "vscode-mcp bridge" as a stdio server.`,
      );
    }
    this.client = CLIENTS[name as keyof typeof CLIENTS];
    const { hooks, ownFile } = this.client;
    this.entry = new ClientConfig(this.client, state, place);
    if (hooks) this.hooks = new CommandHooks(name, hooks, state, place);
    if (ownFile) this.hooks = new OwnFile(ownFile, state, place);
  }

  /** Whether the client gets the server and the hooks from our plugin. */
  async hasPlugin(): Promise<boolean> {
    const { plugin } = this.client;
    if (!plugin) return false;
    const config = new ConfigFile(plugin.file(this.place), '');
    return (await config.get(plugin.keys).catch(() => false)) === true;
  }

  /** @throws If its configuration cannot be parsed. */
  async isConnected(): Promise<boolean> {
    return (await this.hasPlugin()) || (await this.entry.readEntry()) !== undefined;
  }

  /** Whether its file had to change. */
  async add(part: Part): Promise<boolean> {
    const missing = await part.missing();
    if (!(await part.write())) return false;
    const earlier = this.madeIn(part.file);
    const added = missing.filter((keys) => !earlier.some((each) => same(each, keys)));
    if (added.length > 0) await this.remember(part.file, [...earlier, ...added]);
    return true;
  }

  /** Gives the files that it changed. */
  async remove(): Promise<string[]> {
    const parts = [this.hooks ?? [], this.entry, this.entry.siblings].flat();
    const changed = new Set<string>();
    for (const part of parts) if (await part.remove(this.madeIn(part.file))) changed.add(part.file);
    for (const { file } of parts) if (this.madeIn(file).length > 0) await this.remember(file);
    return [...changed];
  }

  private madeIn(file: string): Keys[] {
    const made = this.made()[file];
    return Array.isArray(made) ? made.filter(isStringArray) : [];
  }

  private remember(file: string, made?: Keys[]): Promise<void> {
    return this.state.writeJson(MADE, { version: VERSION, made: { ...this.made(), [file]: made } });
  }

  private made(): Record<string, unknown> {
    const stored = this.state.readJson(MADE);
    return stored?.version === VERSION ? { ...(stored.made as object) } : {};
  }
}
