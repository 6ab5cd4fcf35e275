import { errorCode, isObject, messageOf } from '@vscode-mcp/kit';
import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { PRODUCT } from '../product';
import type { StateFolder } from '../state/state-folder';
import { here, type AgentClient, type Place } from './clients';
import { formatOf, type Format, type Table } from './formats';
import { launcherCommand } from './launcher';
import { replaceFile } from './replace-file';

const BOM = '\uFEFF';
const NAME = PRODUCT.name;

/** Our entry in one client's user-level configuration. It holds no port and no token. */
export class ClientConfig {
  readonly file: string;
  readonly wanted: Table;
  private readonly format: Format;

  constructor(
    private readonly client: AgentClient,
    state: StateFolder,
    place: Place = here(),
  ) {
    this.file = client.file(place);
    this.format = formatOf(this.file);
    this.wanted = client.entry(
      launcherCommand(state, ['bridge', ...(client.bridgeFlags ?? [])], place.platform),
    );
  }

  /** A whole file with nothing but our entry. */
  snippet(): string {
    return this.format.set('', this.client.section, NAME, this.wanted);
  }

  /** @throws If the file cannot be parsed. */
  async readEntry(): Promise<Table | undefined> {
    return (await this.read()).entry;
  }

  /**
   * Whether the file had to change.
   * @throws If it cannot be parsed, or edited without loss. It is then left as it was.
   */
  async write(): Promise<boolean> {
    const { section } = this.client;
    const { bom, text, all, entry = {} } = await this.read();
    // With a command added, some clients would go on using the URL, and Codex would not start.
    if ('url' in entry || 'httpUrl' in entry)
      throw this.refusal(`its "${NAME}" entry is a URL, not a command`);
    const changes = this.changesTo(entry);
    if (Object.keys(changes).length === 0) return false;

    const expected = {
      ...all,
      [section]: { ...(all[section] as Table), [NAME]: { ...entry, ...changes } },
    };
    let edited: string;
    try {
      edited = this.format.set(text, section, NAME, changes);
      if (!same(this.format.parse(edited), expected))
        throw new Error('the edit would change more than our entry');
    } catch (error) {
      throw this.refusal(`its "${section}" is in a form that cannot be edited safely`, error);
    }

    await replaceFile(this.file, bom + edited).catch((error: unknown) => {
      throw this.refusal(`it cannot be written (${errorCode(error) ?? messageOf(error)})`, error);
    });
    return true;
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

  private async read(): Promise<{ bom: string; text: string; all: Table; entry?: Table }> {
    try {
      const bytes = await readFile(this.file).catch((error: unknown) => {
        if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
        throw error;
      });
      if (!isUtf8(bytes)) throw new Error('it is not UTF-8');
      const whole = bytes.toString();
      const bom = whole.startsWith(BOM) ? BOM : '';
      const text = whole.slice(bom.length);
      const all = asTable(this.format.parse(text), 'it')!;
      const servers = asTable(all[this.client.section], `"${this.client.section}"`);
      return { bom, text, all, entry: asTable(servers?.[NAME], `"${NAME}"`) };
    } catch (error) {
      throw this.refusal(messageOf(error), error);
    }
  }

  private refusal(why: string, cause?: unknown): Error {
    return new Error(
      `${this.file} cannot be used, and was left as it is: ${why}. Mend it, or add by hand the entry that connect prints.`,
      { cause },
    );
  }
}

function asTable(value: unknown, what: string): Table | undefined {
  if (value === undefined || isTable(value)) return value;
  throw new Error(`${what} is not an object`);
}

function isTable(value: unknown): value is Table {
  return isObject(value) && !(value instanceof Date);
}

/** Equal as data, whatever the order of keys or the parser's prototypes. */
export function same(a: unknown, b: unknown): boolean {
  const canonical = (value: unknown): string =>
    JSON.stringify(value, (_key, part: unknown) => {
      if (typeof part === 'bigint') return String(part);
      return isTable(part)
        ? Object.fromEntries(Object.entries(part).sort(([x], [y]) => (x < y ? -1 : 1)))
        : part;
    });
  return canonical(a) === canonical(b);
}
