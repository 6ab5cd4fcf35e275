import { visible } from '@vscode-mcp/base';
import { wrap } from '../internals/wrapping';
import type { Row } from './row';

/** What fits under a row of a section, in a side bar of the usual width. */
const COLUMNS = 34;
const MAX_ROWS = 8;

/** A tree cuts each row at its edge, so a text that must be read takes several. */
export function textRows(
  text: string,
  { isQuiet = false, onClick }: { isQuiet?: boolean; onClick?: Row['onClick'] },
): Row[] {
  const lines = linesOf(text);
  if (lines.length > MAX_ROWS) lines.splice(MAX_ROWS - 1, Infinity, '…');
  return lines.map((line) => ({
    key: `text ${line}`,
    ...(isQuiet ? { label: '', description: line } : { label: line }),
    tooltip: text,
    onClick,
  }));
}

export function fitsInRows(text: string): boolean {
  return linesOf(text).length <= MAX_ROWS;
}

function linesOf(text: string): string[] {
  const start = visible(text.slice(0, 2 * COLUMNS * MAX_ROWS));
  // In a command, a new line is not the same as a wrapped one.
  return wrap(start, COLUMNS).map((line) => line.replace(/\n$/, ' ↵'));
}
