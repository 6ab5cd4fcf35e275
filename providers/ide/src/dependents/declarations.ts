// A file's declarations, told from its indentation. They only put checks in order, and tell what a
// change touches where nothing better is known, so a rough reading serves for every language.
import type { Syntax } from '../languages/syntax';

export interface Declaration {
  /** None for a statement, or for an import. */
  readonly names: readonly string[];
  /** The name of the class, or the like, that it is a member of. */
  readonly owner?: string;
  /** All of it that can decide its type. */
  readonly surface: string;
  readonly text: string;
  /** Lines count from 0, and the last is not included. */
  readonly from: number;
  readonly to: number;
}

export const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
export const IMPORT = /^\s*(import\b|from\b|use\b|export\s+(type\s+)?[{*])/;

const NAME = WORD.source;
const KEYWORDS =
  'function|class|interface|type|enum|const|let|var|namespace|def|func|fn|struct|union|trait|mod|define';
const DECLARED = new RegExp(
  String.raw`^[^=(:]*?\b(?:(?:${KEYWORDS}|mut)[\s*]+)+(?:\([^)]*\)\s*)?(${NAME})`,
  'u',
);
const ASSIGNED = new RegExp(String.raw`(${NAME})['"?!]*\s*(?:[(=:<;,[]|$)`, 'u');
const UNPACKED = /^[^=(:]*\b(?:const|let|var)\s*([{[][^=]*)=|^\s*(\w+\s*,[\w\s,]+)=/;
/** Rust's methods stand apart from their type, which is the last name before any bounds. */
const IMPLEMENTED = /^\s*(?:unsafe )?impl\b(?:[^]*\sfor|<[^]*?>)?\s+&?(?:\w+::)*(\w+)/;
const FIELD = new RegExp(String.raw`^\s*(?:self|this)\.(${NAME})\s*(?::|=(?!=))`, 'u');
const HAS_MEMBERS =
  /^[^=(:]*\b(class|interface|enum|struct|union|trait|namespace|mod)\s|^\s*(unsafe )?impl[\s<]/;
const IS_BLOCK = /^\s*(if|else|elif|try|except|with|declare (global|module)|extern|<script)\b/;
const CONTINUES = /^\s*([)\]{}>|&.?:]|$)/;
const MAX_DEPTH = 8;
const MAX_HEAD = 2000;

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** @param code Without comments. */
export function declarationsIn(code: string, { sealed }: Syntax): Declaration[] {
  const lines = code.split('\n').map((line) => line.trimEnd());
  const found: Declaration[] = [];
  const textOf = (from: number, to: number): string =>
    lines.slice(from, to).filter(Boolean).join('\n');

  const read = (start: number, end: number, depth: number, owner?: string): void => {
    for (const [from, next] of blocksIn(lines, start, end)) {
      // What closes the block around it is no part of it.
      let to = next;
      while (indentOf(lines[to - 1]!) < indentOf(lines[from]!)) to--;
      const text = textOf(from, to);
      const body = bodyOf(lines, from, to);
      const head = textOf(from, body);
      const bare = head.slice(0, MAX_HEAD).replace(/^(\s*@.*\n)+/, '');
      const isBlock = IS_BLOCK.test(bare);
      const names = isBlock || IMPORT.test(bare) ? [] : namesIn(bare, text);
      if ((isBlock || HAS_MEMBERS.test(bare)) && body < to && depth < MAX_DEPTH) {
        found.push({ names, owner, surface: head, text: head, from, to: body });
        read(body, to, depth + 1, names[0] ?? owner);
        continue;
      }
      const isSealed = head.length < MAX_HEAD && sealed?.test(head);
      found.push({ names, owner, surface: isSealed ? head : text, text, from, to });
      for (let at = body; owner && at < to; at++) {
        const [, field] = FIELD.exec(lines[at]!) ?? [];
        const surface = lines[at]!;
        if (field)
          found.push({ names: [field], owner, surface, text: surface, from: at, to: at + 1 });
      }
    }
  };
  read(0, lines.length, 0);
  return found;
}

function namesIn(head: string, text: string): string[] {
  const unpacked = UNPACKED.exec(text.slice(0, MAX_HEAD));
  if (unpacked) return wordsIn(unpacked[1] ?? unpacked[2]!);
  const name = (IMPLEMENTED.exec(head) ?? DECLARED.exec(head) ?? ASSIGNED.exec(head))?.[1];
  // A type's name can also follow its members.
  const last = /^\s*typedef\b/.test(head) ? wordsIn(text).slice(-1) : [];
  return [...(name ? [name] : []), ...last];
}

/** Each line that is indented least starts a block, unless it carries on the one before. */
function blocksIn(lines: readonly string[], start: number, end: number): [number, number][] {
  const starts: number[] = [];
  let [level, isDecorated] = [Infinity, false];
  for (let at = start; at < end; at++) {
    const line = lines[at]!;
    if (CONTINUES.test(line) || indentOf(line) > level) continue;
    level = indentOf(line);
    if (!isDecorated) starts.push(at);
    isDecorated = /^\s*@[\w.]+(\(.*)?$/.test(line) && !line.endsWith(';');
  }
  return starts.map((from, n) => [from, starts[n + 1] ?? end]);
}

/** The line after the one that opens the block's body, or else its end. */
function bodyOf(lines: readonly string[], from: number, to: number): number {
  let depth = 0;
  for (let at = from; at < to; at++) {
    for (const [bracket] of lines[at]!.matchAll(/[()]/g)) depth += bracket === '(' ? 1 : -1;
    if (depth <= 0 && /[{:]$|^<script.*>$/.test(lines[at]!)) return at + 1;
  }
  return to;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
