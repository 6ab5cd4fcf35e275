import { DEFAULT_HUB_PORT, PRODUCT } from '../../state/product';
import type { StateFolder } from '../../state/state-folder';
import { here, type AgentClient, type ConfigLocation } from './clients';
import { ConfigFile, isTable, same } from './config-file';
import type { Keys, Table } from './format';
import { hasHomeForm, IN_HOME, launcherInHome, prefersHomeForm } from './home-form';
import { launcherCommand } from './launcher';
import type { Part } from './part';

/** Ours is the first that no other product has. Hooks know our tools under each (`ownToolIn`). */
const NAMES = ['', 2, 3, 4].map((suffix) => `${PRODUCT.name}${suffix}`);
const RUNS_BRIDGE = /vscode-mcp.*\sbridge(\s|$)/s;
const HUB_ADDRESS = new RegExp(`//(127\\.0\\.0\\.1|localhost):${DEFAULT_HUB_PORT}/`);
const ADVICE = 'Mend it, or add by hand the entry that connect prints.';

/** Our entry in one client's user-level configuration. It holds no port and no token. */
export class ClientConfig implements Part {
  /** What our entry is called, as of the last reading. */
  name = PRODUCT.name;
  /** Each form of our entry that works here. The first is the one to write. */
  private readonly forms: Table[];
  private readonly config: ConfigFile;

  constructor(
    private readonly client: AgentClient,
    private readonly state: StateFolder,
    private readonly place: ConfigLocation = here(),
    readonly file = client.file(place),
  ) {
    this.config = new ConfigFile(file, ADVICE);
    const args = ['bridge', ...(client.bridgeFlags ?? [])];
    const direct = launcherCommand(state, args, place.platform);
    const inHome = [
      launcherInHome(args),
      ...(client.homeNames ?? []).map((home) => ({ command: home + IN_HOME, args })),
    ].filter(() => hasHomeForm(state, place));
    const lines = prefersHomeForm(file, state, place) ? [...inHome, direct] : [direct, ...inHome];
    this.forms = lines.map((line) => client.entry(line));
  }

  /** The same in the client's other files, which it merges with this one. */
  get siblings(): ClientConfig[] {
    return (this.client.mergedFiles?.(this.place) ?? [])
      .filter((file) => file !== this.file)
      .map((file) => new ClientConfig(this.client, this.state, this.place, file));
  }

  /** A whole file with nothing but our entry. */
  snippet(): string {
    return this.config.format.set('', this.client.section, this.name, this.forms[0]!);
  }

  /** @throws If the file cannot be parsed. */
  async readEntry(): Promise<Table | undefined> {
    const entries = await this.entries();
    // A sibling that does not parse gives its client no servers.
    const others = await Promise.all(this.siblings.map((each) => each.entries().catch(() => [])));
    const isFree = (at: number): boolean =>
      [entries, ...others].every((all) => !all[at] || this.isOurs(all[at]));
    const ours = entries.findIndex((entry) => entry && this.isOurs(entry));
    const at = ours >= 0 ? ours : NAMES.findIndex((_name, each) => isFree(each));
    if (at < 0) throw this.config.refusal(`other servers have the names ${NAMES.join(', ')}`);
    this.name = NAMES[at]!;
    return entries[at];
  }

  missing(): Promise<Keys[]> {
    return this.config.missing([[], [this.client.section]]);
  }

  /** Whether `write` would leave the file alone. It throws where that would. */
  async isCurrent(): Promise<boolean> {
    const entry = (await this.readEntry()) ?? {};
    // With a command added, some clients would go on using the URL, and Codex would not start.
    if (urlOf(entry)) throw this.config.refusal(`its "${this.name}" entry is a URL, not a command`);
    return Object.keys(this.changesTo(entry)).length === 0;
  }

  async write(): Promise<boolean> {
    if (await this.isCurrent()) return false;
    const entry = (await this.readEntry()) ?? {};
    const changes = this.changesTo(entry);
    const [{ section }, name] = [this.client, this.name];
    await this.config.update(
      section,
      (text) => this.config.format.set(text, section, name, changes),
      (all) => (all[section] = { ...(all[section] as Table), [name]: { ...entry, ...changes } }),
    );
    return true;
  }

  async remove(made: readonly Keys[]): Promise<boolean> {
    const entry = await this.readEntry();
    const isWritten = entry !== undefined && !urlOf(entry);
    if (isWritten) await this.config.remove([this.client.section, this.name]);
    await this.config.prune(made);
    return isWritten;
  }

  /** Whether the entry starts this state folder's launcher. */
  runsLauncher(entry: Table): boolean {
    return this.formOf(entry) !== undefined;
  }

  /** The fields that an entry needs set. A longer timeout and further variables are the person's. */
  changesTo(entry: Table): Table {
    const wanted = this.formOf(entry) ?? this.forms[0]!;
    const fields = Object.entries(wanted).map(([key, value]): [string, unknown] => {
      const present = entry[key];
      if (typeof value === 'number' && typeof present === 'number')
        return [key, Math.max(value, present)];
      if (key === 'env_vars' && Array.isArray(present))
        return [key, [...new Set([...present, ...(value as string[])])]];
      return [key, value];
    });
    return Object.fromEntries(fields.filter(([key, value]) => !same(entry[key], value)));
  }

  private formOf(entry: Table): Table | undefined {
    return this.forms.find(({ command }) => same(command, entry.command));
  }

  /** What the file has under each of our names. */
  private async entries(): Promise<(Table | undefined)[]> {
    const servers = await this.config.get([this.client.section]);
    if (servers === undefined) return [];
    if (!isTable(servers)) throw this.config.refusal(`"${this.client.section}" is not an object`);
    return NAMES.map((name) => {
      const entry = servers[name];
      if (entry === undefined || isTable(entry)) return entry;
      throw this.config.refusal(`"${name}" is not an object`);
    });
  }

  /** One that names no program yet is the person's start on ours. */
  private isOurs(entry: Table): boolean {
    const url = urlOf(entry);
    if (!url)
      return !entry.command || RUNS_BRIDGE.test([entry.command, entry.args].flat().join(' '));
    const token = this.state.readToken('hub-token');
    const headers = Object.values({ ...(entry.headers ?? entry.http_headers ?? {}) }).join(' ');
    return HUB_ADDRESS.test(url) || (token !== undefined && (url + headers).includes(token));
  }
}

function urlOf({ url, httpUrl }: Table): string | undefined {
  return [url, httpUrl].find((each) => typeof each === 'string');
}
