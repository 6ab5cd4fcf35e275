import { errorCode, isObject, messageOf } from '@vscode-mcp/base';
import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { lstat, readFile, rm } from 'node:fs/promises';
import type { Format, Keys, Table } from './format';
import { json, putJson } from './json-format';
import { replaceFile } from './replace-file';
import { toml } from './toml-format';

const BOM = '\uFEFF';

/** One of a client's own files. Whatever throws has left it as it was. */
export class ConfigFile {
  readonly format: Format;

  /** @param advice What to do about a file that cannot be used. */
  constructor(
    readonly path: string,
    private readonly advice: string,
  ) {
    this.format = path.endsWith('.toml') ? toml : json;
  }

  /** The value at these keys, all of whose parents must be tables. */
  async get(keys: readonly string[]): Promise<unknown> {
    let value = (await this.read()).all as unknown;
    for (const [at, key] of keys.entries()) {
      if (value !== undefined && !isTable(value))
        throw this.refusal(`"${keys[at - 1]}" is not an object`);
      value = value?.[key];
    }
    return value;
  }

  /** Which of these containers a write would have to make. No keys stand for the file itself. */
  async missing(containers: readonly (readonly string[])[]): Promise<Keys[]> {
    const { all } = await this.read();
    return containers.filter((keys) =>
      keys.length === 0 ? !existsSync(this.path) : valueAt(all, keys) === undefined,
    );
  }

  /**
   * @param edit Gives the new text.
   * @param change Makes the same change to the data, by which the new text is checked.
   */
  async update(
    section: Keys[number],
    edit: (text: string) => string,
    change: (all: Table) => void,
  ): Promise<void> {
    const { bom, text, all } = await this.read();
    let edited: string;
    try {
      edited = edit(text);
      change(all);
      const result = this.format.parse(edited) as Table;
      // A TOML table that is only implied goes with its last member.
      if (isEmpty(all[section])) result[section] ??= all[section];
      if (!same(result, all)) throw new Error('the edit would change more than our entry');
    } catch (error) {
      throw this.refusal(`its "${section}" is in a form that cannot be edited safely`, error);
    }
    await replaceFile(this.path, bom + edited).catch((error: unknown) => {
      throw this.refusal(`it cannot be written (${errorCode(error) ?? messageOf(error)})`, error);
    });
  }

  /** Sets a value in a JSON file, or adds one to the end of a list. */
  put(keys: Keys, value: unknown): Promise<void> {
    return this.update(
      keys[0]!,
      (text) => putJson(text, keys, value),
      (all) => {
        let parent = all;
        for (const [at, key] of keys.slice(0, -1).entries())
          parent = (parent[key] ??= typeof keys[at + 1] === 'number' ? [] : {}) as Table;
        parent[keys.at(-1)!] = value;
      },
    );
  }

  remove(keys: Keys): Promise<void> {
    const last = keys.at(-1)!;
    return this.update(
      keys[0]!,
      (text) => this.format.remove(text, keys),
      (all) => {
        const parent = valueAt(all, keys.slice(0, -1));
        if (Array.isArray(parent)) parent.splice(Number(last), 1);
        else delete (parent as Table)[last];
      },
    );
  }

  /** Removes those of these containers that hold nothing, the deepest first. */
  async prune(containers: readonly Keys[]): Promise<void> {
    for (const keys of [...containers].sort((a, b) => b.length - a.length)) {
      const { text, all } = await this.read();
      if (!isEmpty(valueAt(all, keys))) continue;
      if (keys.length > 0) await this.remove(keys);
      else if (/^[\s{}]*$/.test(text) && (await lstat(this.path).catch(() => null))?.isFile())
        await rm(this.path);
    }
  }

  refusal(why: string, cause?: unknown): Error {
    return new Error(`${this.path} cannot be used, and was left as it is: ${why}. ${this.advice}`, {
      cause,
    });
  }

  private async read(): Promise<{ bom: string; text: string; all: Table }> {
    try {
      const bytes = await readFile(this.path).catch((error: unknown) => {
        if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
        throw error;
      });
      if (!isUtf8(bytes)) throw new Error('it is not UTF-8');
      const whole = bytes.toString();
      const bom = whole.startsWith(BOM) ? BOM : '';
      const text = whole.slice(bom.length);
      const all = this.format.parse(text);
      if (!isTable(all)) throw new Error('it is not an object');
      return { bom, text, all };
    } catch (error) {
      throw this.refusal(messageOf(error), error);
    }
  }
}

export function valueAt(all: unknown, keys: Keys): unknown {
  return keys.reduce((value, key) => (value as Table | undefined)?.[key], all);
}

export function isTable(value: unknown): value is Table {
  return isObject(value) && !(value instanceof Date);
}

function isEmpty(value: unknown): boolean {
  return (isTable(value) || Array.isArray(value)) && Object.keys(value).length === 0;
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
