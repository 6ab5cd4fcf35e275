// A declaration's head, read from its text, for the servers that give none in an outline.
import { firstChars } from '@vscode-mcp/base';
import { oneLine } from '../text/listing';
import type { Position } from '../text/positions';

const MAX_LINES = 40;
const MAX_LENGTH = 200;
/** Between a name and the function that it is given. */
const ASSIGNED_FUNCTION = /^\s*[=:]\s*(async\s*)?(function\b\s*\*?\s*[\w$]*\s*|(?=[(<][^]*=>))/;
const HEAD_START = /^\s*([(<[]|[?!]?:|\?[(<]|extends\b|implements\b)/;

/**
 * What follows a name up to its body or value: parameters, a type, or base classes.
 * @param prose Matches comments, in its first group, and strings.
 */
export function headAfter(
  lines: readonly string[],
  nameEnd: Position,
  lastLine: number,
  prose: RegExp,
): string {
  const source = lines
    .slice(nameEnd.line, Math.min(lastLine + 1, nameEnd.line + MAX_LINES))
    .join('\n')
    .slice(nameEnd.character, nameEnd.character + MAX_LENGTH * MAX_LINES)
    .replace(prose, (token, comment?: string) => (comment === undefined ? token : ' '));
  const text = source.replace(ASSIGNED_FUNCTION, '');
  if (!HEAD_START.test(text)) return '';
  const masked = text.replace(prose, (token) => '_'.repeat(token.length));
  return text.slice(0, endOfHead(masked, text !== source));
}

/** On one line, and no longer than is worth reading. */
export function printSignature(head: string): string {
  const line = oneLine(head)
    .replace(/([(<[]) /g, '$1')
    .replace(/,? ([)\]])/g, '$1')
    .trim();
  return line.length > MAX_LENGTH ? `${firstChars(line, MAX_LENGTH)}…` : line;
}

function endOfHead(text: string, isAssigned: boolean): number {
  let [depth, angles] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/[=-]>|:(?=\s*$)|[()[\]{}<>=;\n]/gm)) {
    const before = text.slice(0, index).trimEnd();
    const isOutermost = depth === 0 && angles === 0;
    if (token === '{' && isOutermost && !/([:|&]|=>)$/.test(before)) return index;
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) && --depth < 0) return index;
    else if (token === '<' && depth === 0) angles++;
    else if (token === '>' && depth === 0) angles = Math.max(angles - 1, 0);
    else if (isOutermost && token === '\n') {
      if (!/^\s*(extends|implements|[|&])/.test(text.slice(index))) return index;
    } else if (isOutermost && ('=;:'.includes(token) || (token === '=>' && isAssigned)))
      return index;
  }
  return text.length;
}
