// A table can be written under a header, by dotted keys or inline, and each is edited as it stands.
import { isObject } from '@vscode-mcp/base';
import { parse, stringify, TomlError } from 'smol-toml';
import { lineEndOf, withLineEnd, type Format, type Keys, type Table } from './format';

/** A header, an assignment, or a line with neither. */
interface Statement {
  readonly text: string;
  /** Those of the header that it is, or is under. */
  readonly table: Keys;
  /** From the root, for a header or an assignment. */
  readonly keys?: Keys;
  readonly isHeader?: boolean;
}

const KEY = /^\s*(\[*)((?:"(?:\\.|[^"\\])*"|'[^']*'|[^"'=#\]\n])+)[=\]]/;
const STRING_OR_COMMENT =
  /"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*/g;

const read = (text: string): Table => parse(text, { integersAsBigInt: 'asNeeded' });

export const toml: Format = {
  parse(text) {
    try {
      return read(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The further lines quote the file, which may hold secrets.
      const [problem] = error.message.split('\n');
      throw new Error(`${problem} at line ${error.line}, column ${error.column}`, { cause: error });
    }
  },
  set: (text, section, name, fields) =>
    Object.entries(fields).reduce(
      (before, [field, value]) =>
        setField(
          before,
          [section, name],
          field,
          Number.isInteger(value) ? BigInt(value as number) : value,
        ),
      text,
    ),
  // With the tables under it, where Codex keeps its answers about our tools.
  remove(text, keys) {
    const eol = lineEndOf(text);
    const kept: string[] = [];
    for (const each of statements(text)) {
      if (!each.keys) kept.push(each.text);
      else if (!startsWith(each.keys, keys))
        kept.push(holds(each, keys) ? rewritten(each, keys, undefined, eol) : each.text);
      else if (each.isHeader && kept.at(-1)?.trim() === '') kept.pop();
    }
    return kept.join('');
  },
};

function setField(text: string, entry: Keys, field: string, value: unknown): string {
  const eol = lineEndOf(text);
  const keys = [...entry, field];
  const all = statements(text);
  const texts = all.map((each) => each.text);
  const holder = all.findIndex((each) => holds(each, keys));
  const last = all.findLastIndex(
    (each) => each.keys && startsWith(each.keys, entry) && each.table.length <= entry.length,
  );
  const line = (depth: number): string => assignment(keys.slice(depth), value, '', eol);
  if (holder >= 0) texts[holder] = rewritten(all[holder]!, keys, value, eol);
  else if (last >= 0) texts.splice(last + 1, 0, line(all[last]!.table.length));
  else texts.push(text && eol, `[${entry.join('.')}]${eol}`, line(entry.length));
  return texts.join('');
}

/** Whether it assigns the value at these keys, or an inline table around it. */
function holds({ keys: own, isHeader }: Statement, keys: Keys): boolean {
  return !isHeader && own !== undefined && startsWith(keys, own);
}

function rewritten(statement: Statement, keys: Keys, value: unknown, eol: string): string {
  const { text, table, keys: own = [] } = statement;
  const changed = (holder: unknown, [key, ...rest]: Keys): unknown =>
    key === undefined
      ? value
      : { ...(holder as Table), [key]: changed((holder as Table | undefined)?.[key], rest) };
  const written = own.slice(table.length);
  // So that the neighbours in an inline table keep their types.
  const whole = parse(text, { integersAsBigInt: true });
  const present = written.reduce((holder: unknown, key) => (holder as Table)[key], whole);
  return assignment(written, changed(present, keys.slice(own.length)), text, eol);
}

/** Splits valid TOML. Each statement runs on until it parses. */
function statements(source: string): Statement[] {
  const found: Statement[] = [];
  let text = '';
  let table: Keys = [];
  for (const line of withLineEnd(source).match(/[^\n]*\n/g) ?? []) {
    text += line;
    try {
      read(text);
    } catch {
      // An array or a string of several lines.
      continue;
    }
    const [, brackets, key] = KEY.exec(text) ?? [];
    if (brackets) table = keysOf(key!);
    const keys = brackets ? table : key ? [...table, ...keysOf(key)] : undefined;
    found.push({ text, table, keys, isHeader: Boolean(brackets) });
    text = '';
  }
  return found;
}

function keysOf(dotted: string): string[] {
  const keys = [];
  for (let at: unknown = read(`${dotted}=0`); isObject(at); at = Object.values(at)[0])
    keys.push(Object.keys(at)[0]!);
  return keys;
}

function startsWith(keys: Keys, start: Keys): boolean {
  return start.every((key, at) => keys[at] === key);
}

/** With the indentation and the comments of the one that it replaces. */
function assignment(keys: Keys, value: unknown, old: string, eol: string): string {
  const [indent] = /^[ \t]*/.exec(old)!;
  const comments = old.match(STRING_OR_COMMENT)?.filter((each) => each.startsWith('#')) ?? [];
  const line = [`${keys.map(spelt).join('.')} = ${literal(value)}`, ...comments.splice(-1)].join(
    ' ',
  );
  return [...comments, line].map((each) => indent + each + eol).join('');
}

/** The library writes a table only under a header. A number is a float, and a bigint an integer. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (Object.is(value, -0)) return '-0.0';
  if (!isObject(value) || value instanceof Date)
    return stringify({ value }, { numbersAsFloat: true }).slice('value = '.length).trimEnd();
  const fields = Object.entries(value).flatMap(([key, each]) =>
    each === undefined ? [] : `${spelt(key)} = ${literal(each)}`,
  );
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}

function spelt(key: Keys[number]): string {
  return /^[\w-]+$/.test(String(key)) ? String(key) : literal(key);
}
