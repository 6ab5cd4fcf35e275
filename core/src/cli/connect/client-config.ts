import { PRODUCT } from '../../state/product';
import type { StateFolder } from '../../state/state-folder';
import { here, type AgentClient, type ConfigLocation } from './clients';
import { ConfigFile, isTable, same } from './config-file';
import type { Keys, Table } from './format';
import { launcherCommand } from './launcher';
import type { Part } from './part';

const NAME = PRODUCT.name;

/** Our entry in one client's user-level configuration. It holds no port and no token. */
export class ClientConfig implements Part {
  readonly file: string;
  readonly wanted: Table;
  private readonly config: ConfigFile;

  constructor(
    private readonly client: AgentClient,
    state: StateFolder,
    place: ConfigLocation = here(),
  ) {
    this.file = client.file(place);
    this.config = new ConfigFile(
      this.file,
      'Mend it, or add by hand the entry that connect prints.',
    );
    this.wanted = client.entry(
      launcherCommand(state, ['bridge', ...(client.bridgeFlags ?? [])], place.platform),
    );
  }

  /** A whole file with nothing but our entry. */
  snippet(): string {
    return this.config.format.set('', this.client.section, NAME, this.wanted);
  }

  /** @throws If the file cannot be parsed. */
  async readEntry(): Promise<Table | undefined> {
    const entry = await this.config.get([this.client.section, NAME]);
    if (entry === undefined || isTable(entry)) return entry;
    throw this.config.refusal(`"${NAME}" is not an object`);
  }

  missing(): Promise<Keys[]> {
    return this.config.missing([[], [this.client.section]]);
  }

  async write(): Promise<boolean> {
    const { section } = this.client;
    const entry = (await this.readEntry()) ?? {};
    // With a command added, some clients would go on using the URL, and Codex would not start.
    if (isUrl(entry)) throw this.config.refusal(`its "${NAME}" entry is a URL, not a command`);
    const changes = this.changesTo(entry);
    if (Object.keys(changes).length === 0) return false;
    await this.config.update(
      section,
      (text) => this.config.format.set(text, section, NAME, changes),
      (all) => (all[section] = { ...(all[section] as Table), [NAME]: { ...entry, ...changes } }),
    );
    return true;
  }

  async remove(made: readonly Keys[]): Promise<boolean> {
    const entry = await this.readEntry();
    const isOurs = entry !== undefined && !isUrl(entry);
    if (isOurs) await this.config.remove([this.client.section, NAME]);
    await this.config.prune(made);
    return isOurs;
  }

  /** The fields that an entry needs set. A longer timeout and further variables are the person's. */
  changesTo(entry: Table): Table {
    const fields = Object.entries(this.wanted).map(([key, value]): [string, unknown] => {
      const present = entry[key];
      if (typeof value === 'number' && typeof present === 'number')
        return [key, Math.max(value, present)];
      if (key === 'env_vars' && Array.isArray(present))
        return [key, [...new Set([...present, ...(value as string[])])]];
      return [key, value];
    });
    return Object.fromEntries(fields.filter(([key, value]) => !same(entry[key], value)));
  }
}

function isUrl(entry: Table): boolean {
  return 'url' in entry || 'httpUrl' in entry;
}
