// Edits of a client's file that leave every other entry and comment as it is.
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';

export type Table = Record<string, unknown>;

export interface Format {
  /** @throws If the text is not of this format. */
  parse(text: string): unknown;
  /** Sets fields of one entry, and keeps the others that it has. */
  set(text: string, section: string, name: string, fields: Table): string;
}

export function formatOf(file: string): Format {
  return file.endsWith('.toml') ? toml : json;
}

const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
    const [problem] = errors;
    if (!problem) return value === undefined ? {} : value;
    const lines = text.slice(0, problem.offset).split('\n');
    throw new Error(
      `${printParseErrorCode(problem.error)} at line ${lines.length}, column ${lines.at(-1)!.length + 1}`,
    );
  },
  set(text, section, name, fields) {
    const eol = lineEndOf(text);
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { eol, insertSpaces: !indent.includes('\t'), tabSize: indent.length };
    const hasValue = parse(text, [], { allowEmptyContent: true }) !== undefined;
    const start = hasValue ? text : `${text}${/(^|\n)$/.test(text) ? '' : eol}{}${eol}`;
    return Object.entries(fields).reduce((edited, [key, value]) => {
      // At the front: after the last entry, its trailing comment would end up on ours.
      const getInsertionIndex = (keys: string[]): number =>
        keys.some((each) => each in fields) ? keys.length : 0;
      return applyEdits(
        edited,
        modify(edited, [section, name, key], value, { formattingOptions, getInsertionIndex }),
      );
    }, start);
  },
};

const toml: Format = {
  parse: (text) => parseToml(text, { integersAsBigInt: 'asNeeded' }),
  set(text, section, name, fields) {
    const eol = lineEndOf(text);
    const lines = text.split(/(?<=\n)/).filter(Boolean);
    if (lines.length > 0 && !text.endsWith('\n')) lines[lines.length - 1] += eol;
    const key = (word: string): string => String.raw`\s*["']?${word}["']?\s*`;
    const header = new RegExp(String.raw`^\s*\[${key(section)}\.${key(name)}\]`);
    if (!lines.some((line) => header.test(line))) {
      lines.push(...(lines.length > 0 ? [eol] : []), `[${section}.${name}]${eol}`);
    }

    const first = lines.findIndex((line) => header.test(line)) + 1;
    let next = first;
    for (const [field, value] of Object.entries(fields)) {
      const assignment = new RegExp(`^${key(field)}=`);
      const found = statements(lines, first).find(({ start }) => assignment.test(lines[start]!));
      const start = found?.start ?? next;
      // A JSON string, number or array of them is the same in TOML.
      lines.splice(start, found?.length ?? 0, `${field} = ${JSON.stringify(value)}${eol}`);
      next = start + 1;
    }
    return lines.join('');
  },
};

/** The statements of the table that starts at `first`. One runs on until it parses. */
function statements(lines: readonly string[], first: number): { start: number; length: number }[] {
  const found = [];
  for (
    let start = first, end = first + 1;
    end <= lines.length && !/^\s*\[/.test(lines[start]!);
    end++
  ) {
    try {
      toml.parse(lines.slice(start, end).join(''));
      found.push({ start, length: end - start });
      start = end;
    } catch {
      // An array or a string of several lines.
    }
  }
  return found;
}
