/** What fits the editor's narrowest dialog on a laptop's screen. */
export const DIALOG_COLUMNS = 55;
export const DIALOG_ROWS = 20;

/** Splits a text into pages that each fit a dialog, between lines where it can. */
export function dialogPages(text: string): string[] {
  const longestPart = new RegExp(`.{1,${DIALOG_COLUMNS * DIALOG_ROWS}}`, 'gsu');
  const pages: string[][] = [];
  let rowsLeft = 0;
  for (const part of text.split('\n').flatMap((line) => line.match(longestPart) ?? [''])) {
    const rows = Math.max(Math.ceil(part.length / DIALOG_COLUMNS), 1);
    if (rows > rowsLeft) {
      pages.push([]);
      rowsLeft = DIALOG_ROWS;
    }
    pages.at(-1)!.push(part);
    rowsLeft -= rows;
  }
  return pages.map((lines) => lines.join('\n'));
}
