// A tab that opened out of sight is made narrow for an instant when it is first shown. The editor
// wraps every other line again afterwards, but the cursor's line stays cut, and that is the question.

/** The narrowest that a tab gets. */
const SAFE_COLUMNS = 10;
const MAX_ROWS = 5;

export function mayBeCut(line: string | undefined): line is string {
  return line !== undefined && line.length > SAFE_COLUMNS;
}

/**
 * What writes the cursor's line again, or nothing where part of it may have left the screen.
 * @param columns The width at which the line was written. It still has the rows that it took then.
 */
export function redrawOf(line: string, columns: number): string {
  const rowsAbove = Math.floor(([...line].length - 1) / columns);
  if (rowsAbove >= MAX_ROWS) return '';
  return `${rowsAbove > 0 ? `\x1b[${rowsAbove}A` : ''}\r\x1b[J${line}`;
}
