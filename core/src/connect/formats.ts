// Edits of a client's file that leave every other entry and comment as it is.
import { lineAndColumn } from '@vscode-mcp/kit';
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
  type FormattingOptions,
  type ParseError,
} from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';

export type Table = Record<string, unknown>;

/** The way to a value: names in tables, and places in lists. */
export type Keys = readonly (string | number)[];

export interface Format {
  /** @throws If the text is not of this format. */
  parse(text: string): unknown;
  /** Sets fields of one entry, and keeps the others that it has. */
  set(text: string, section: string, name: string, fields: Table): string;
  /** Takes out a value that is there, and leaves the comments around it. */
  remove(text: string, keys: Keys): string;
}

export function formatOf(file: string): Format {
  return file.endsWith('.toml') ? toml : json;
}

const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const withLineEnd = (text: string): string =>
  /(^|\n)$/.test(text) ? text : text + lineEndOf(text);

const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
    const [problem] = errors;
    if (!problem) return value === undefined ? {} : value;
    const { line, column } = lineAndColumn(text, problem.offset);
    throw new Error(`${printParseErrorCode(problem.error)} at line ${line}, column ${column}`);
  },
  set(text, section, name, fields) {
    const formattingOptions = layoutOf(text);
    return Object.entries(fields).reduce((before, [key, value]) => {
      const edited = withCommentsAbove(before, [section, name, key]);
      // At the front: after the last entry, its trailing comment would end up on ours.
      const getInsertionIndex = (keys: string[]): number =>
        keys.some((each) => each in fields) ? keys.length : 0;
      return applyEdits(
        edited,
        modify(edited, [section, name, key], value, { formattingOptions, getInsertionIndex }),
      );
    }, withRoot(text));
  },
  // The library's own removal takes the neighbours' comments too.
  remove(text, keys) {
    const value = findNodeAtLocation(parseTree(text)!, [...keys])!;
    const item = value.parent!.type === 'property' ? value.parent! : value;
    const siblings = item.parent!.children!;
    const previous = siblings[siblings.indexOf(item) - 1];
    const end = item.offset + item.length;
    const [ownComma, earlierComma] = [item, previous].map(
      (node) => node && commaAt(text, node.offset + node.length),
    );
    let before = text.slice(0, item.offset);
    let after = text.slice(end);
    const gapStart = previous ? previous.offset + previous.length : item.parent!.offset;
    const followsComment = before.includes('/', gapStart);
    if (ownComma) after = text.slice(end, ownComma) + text.slice(ownComma + 1);
    else if (earlierComma) before = before.slice(0, earlierComma) + before.slice(earlierComma + 1);
    if (!followsComment || /^\r?\n/.test(after)) before = before.trimEnd();
    if (siblings.length === 1 && !followsComment) after = after.replace(/^\s+(?=[\]}])/, '');
    return before + after;
  },
};

/** Sets a value, or adds one to the end of a list. */
export function putJson(text: string, keys: Keys, value: unknown): string {
  const start = withRoot(text);
  const options = {
    formattingOptions: layoutOf(text),
    isArrayInsertion: typeof keys.at(-1) === 'number',
    getInsertionIndex: () => 0,
  };
  return applyEdits(start, modify(start, [...keys], value, options));
}

function layoutOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return { eol: lineEndOf(text), insertSpaces: !indent.includes('\t'), tabSize: indent.length };
}

function withRoot(text: string): string {
  const hasValue = parse(text, [], { allowEmptyContent: true }) !== undefined;
  return hasValue ? text : `${withLineEnd(text)}{}${lineEndOf(text)}`;
}

/** Where the next token is, if it is a comma. */
function commaAt(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Copies the comments inside a value to above its key, where they outlive the value. */
function withCommentsAbove(text: string, keys: string[]): string {
  const value = findNodeAtLocation(parseTree(text)!, keys);
  if (!value) return text;
  const source = text.slice(value.offset, value.offset + value.length);
  const [before, after] = [text.slice(0, value.parent!.offset), text.slice(value.parent!.offset)];
  const indent = /^[ \t]*/.exec(before.slice(before.lastIndexOf('\n') + 1))![0];
  let comments = '';
  visit(source, {
    onComment(offset, length) {
      comments += source.slice(offset, offset + length) + lineEndOf(text) + indent;
    },
  });
  return before + comments + after;
}

const toml: Format = {
  parse(text) {
    try {
      return parseToml(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The further lines quote the file, which may hold secrets.
      const [problem] = error.message.split('\n');
      throw new Error(`${problem} at line ${error.line}, column ${error.column}`, { cause: error });
    }
  },
  set(text, section, name, fields) {
    const eol = lineEndOf(text);
    const all = statements(withLineEnd(text));
    const header = new RegExp(String.raw`^\s*\[${key(section)}\.${key(name)}\]`);
    if (!all.some((each) => header.test(each))) {
      all.push(...(all.length > 0 ? [eol] : []), `[${section}.${name}]${eol}`);
    }

    const first = all.findIndex((each) => header.test(each)) + 1;
    let next = first;
    for (const [field, value] of Object.entries(fields)) {
      const end = all.findIndex((each, at) => at >= first && /^\s*\[/.test(each));
      const table = all.slice(first, end < 0 ? undefined : end);
      const old = table.find((each) => new RegExp(`^${key(field)}=`).test(each));
      if (old) next = all.indexOf(old, first);
      all.splice(next++, old ? 1 : 0, assignment(field, value, old ?? '', eol));
    }
    return all.join('');
  },
  // With the tables under it, where Codex keeps its answers about our tools.
  remove(text, keys) {
    const header = new RegExp(String.raw`^\s*\[${keys.map(key).join('\\.')}[.\]]`);
    const kept: string[] = [];
    let isInside = false;
    for (const statement of statements(withLineEnd(text))) {
      if (/^\s*\[/.test(statement)) isInside = header.test(statement);
      if (header.test(statement) && kept.at(-1)?.trim() === '') kept.pop();
      if (!isInside || /^\s*(#|$)/.test(statement)) kept.push(statement);
    }
    return kept.join('');
  },
};

function key(word: string | number): string {
  return String.raw`\s*["']?${word}["']?\s*`;
}

/** Splits valid TOML into headers, assignments and other lines. Each runs on until it parses. */
function statements(text: string): string[] {
  const found = [];
  let pending = '';
  for (const line of text.match(/[^\n]*\n/g) ?? []) {
    pending += line;
    try {
      parseToml(pending, { integersAsBigInt: 'asNeeded' });
      found.push(pending);
      pending = '';
    } catch {
      // An array or a string of several lines.
    }
  }
  return found;
}

const TOML_STRING_OR_COMMENT =
  /"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*/g;

/** With the indentation and the comments of the one that it replaces. */
function assignment(field: string, value: unknown, old: string, eol: string): string {
  const [indent] = /^[ \t]*/.exec(old)!;
  const comments = old.match(TOML_STRING_OR_COMMENT)?.filter((each) => each.startsWith('#')) ?? [];
  // A JSON string or number is the same in TOML.
  const literal = Array.isArray(value)
    ? `[${value.map((each) => JSON.stringify(each)).join(', ')}]`
    : JSON.stringify(value);
  const line = [`${field} = ${literal}`, ...comments.splice(-1)].join(' ');
  return [...comments, line].map((each) => indent + each + eol).join('');
}
