import { settingsOf, type Setting, type Syntax } from '../languages/syntax';
import { comparePositions, occurrences, type Position, type Range } from '../text/positions';

/** A place where the name stands as a whole word. */
export interface Mention extends Position {
  readonly setting: Setting;
  /** Written as a member or a named argument is: the only ways to reach into a function. */
  readonly isMemberLike: boolean;
  /** Between the braces of an import or a re-export. */
  readonly isImported: boolean;
}

const IMPORT_HEAD = /\bimport\s+(type\s+)?([\w$]+\s*,\s*)?\{[^{}]*$/;
const REEXPORT_TAIL = /^[^{}]*\}\s*from\b/;
const CONTEXT = 2000;

export function mentionsIn(lines: readonly string[], word: string, syntax: Syntax): Mention[] {
  const positions = [...occurrences(lines, word)];
  const text = lines.join('\n');
  let length = 0;
  const starts = lines.map((line) => (length += line.length + 1) - line.length - 1);
  const offsets = positions.map(({ line, character }) => starts[line]! + character);
  return settingsOf(text, word, offsets, syntax).map((setting, index) => {
    const offset = offsets[index]!;
    const before = text.slice(Math.max(offset - CONTEXT, 0), offset);
    const after = text.slice(offset + word.length, offset + CONTEXT);
    return {
      ...positions[index]!,
      setting,
      isMemberLike: /(\.|->)$/.test(before.slice(-2)) || /^ ?[=:](?![=:])/.test(after),
      isImported: IMPORT_HEAD.test(before) || REEXPORT_TAIL.test(after),
    };
  });
}

/** Whether a server's range stands for this mention: it holds the word, or is a part of it. */
export function covers({ start, end }: Range, mention: Position, word: string): boolean {
  const wordEnd = { line: mention.line, character: mention.character + word.length };
  const [opens, closes] = [comparePositions(start, mention), comparePositions(end, wordEnd)];
  return (opens <= 0 && closes >= 0) || (opens >= 0 && closes <= 0);
}
