import { errorCode, messageOf, realPath, writeFileAtomic } from '@vscode-mcp/kit';
import { isUtf8 } from 'node:buffer';
import { chmod, mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { PRODUCT } from '../product';
import type { StateFolder } from '../state/state-folder';
import { here, type AgentClient, type Place } from './clients';
import { formatOf, type Format, type Table } from './formats';
import { launcherCommand } from './launcher';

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
    const changes = Object.fromEntries(
      Object.entries(this.wanted).filter(([key, value]) => !same(entry[key], value)),
    );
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

    // Through a link, as a dotfile manager makes, and with the permissions that it had.
    const target = realPath(this.file);
    await mkdir(path.dirname(target), { recursive: true });
    const mode = (await stat(target).catch(() => undefined))?.mode;
    await writeFileAtomic(target, bom + edited);
    if (mode !== undefined) await chmod(target, mode);
    return true;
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
      // A parser's further lines quote the file, which may hold secrets.
      throw this.refusal(messageOf(error).split('\n')[0]!, error);
    }
  }

  private refusal(why: string, cause: unknown): Error {
    return new Error(
      `${this.file} cannot be used, and was left as it is: ${why}. Mend it, or add the entry by hand.`,
      { cause },
    );
  }
}

function asTable(value: unknown, what: string): Table | undefined {
  if (value === undefined || isTable(value)) return value;
  throw new Error(`${what} is not an object`);
}

function isTable(value: unknown): value is Table {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date)
  );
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
