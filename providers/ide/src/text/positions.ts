// The editor counts from 0 in UTF-16 code units. Agents count from 1 in characters.

export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export const LINE_BREAK = /\r\n|\r|\n/;

const WORD_CHARACTER = '[\\p{ID_Continue}$]';
const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

export function columnAt(line: string, character: number): number {
  return character + 1 - (line.slice(0, character).match(SURROGATE_PAIR)?.length ?? 0);
}

/** `<line>:<column>`, as results print it. */
export function printPosition(lines: readonly string[], { line, character }: Position): string {
  return `${line + 1}:${columnAt(lines[line] ?? '', character)}`;
}

/** @throws If the file has no such line. */
export function lineAt(lines: readonly string[], line: number): string {
  const text = lines[line - 1];
  if (text !== undefined) return text;
  throw new Error(`Line ${line} is out of range: the file ends at line ${lines.length}.`);
}

/** @throws If the file has no such place. The column just past a line's end is one. */
export function positionAt(lines: readonly string[], line: number, column: number): Position {
  const characters = [...lineAt(lines, line)];
  if (column > characters.length + 1) {
    throw new Error(
      `Column ${column} is out of range: line ${line} ends at column ${characters.length + 1}.`,
    );
  }
  return { line: line - 1, character: characters.slice(0, column - 1).join('').length };
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

/** Where `word` stands whole, in order, within the range if one is given. */
export function* occurrences(
  lines: readonly string[],
  word: string,
  range?: Range,
): Generator<Position, undefined> {
  const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const pattern = new RegExp(`(?<!${WORD_CHARACTER})${literal}(?!${WORD_CHARACTER})`, 'gu');
  const last = Math.min(range?.end.line ?? Infinity, lines.length - 1);
  for (let line = range?.start.line ?? 0; line <= last; line++) {
    for (const { index } of lines[line]!.matchAll(pattern)) {
      const position = { line, character: index };
      if (range && comparePositions(position, range.end) > 0) return;
      if (!range || comparePositions(position, range.start) >= 0) yield position;
    }
  }
}

/** The identifier that holds or touches the position. */
export function wordAt(lines: readonly string[], position: Position): string | undefined {
  return wordRangeAt(lines, position)?.word;
}

export function wordRangeAt(
  lines: readonly string[],
  { line, character }: Position,
): { word: string; start: Position } | undefined {
  const words = lines[line]?.matchAll(new RegExp(`${WORD_CHARACTER}+`, 'gu')) ?? [];
  for (const { 0: word, index } of words) {
    if (index <= character && character <= index + word.length) {
      return { word, start: { line, character: index } };
    }
  }
  return undefined;
}
