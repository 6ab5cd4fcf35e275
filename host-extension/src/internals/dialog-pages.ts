/** What fits the editor's narrowest dialog on a laptop's screen. */
export const DIALOG_COLUMNS = 56;
export const DIALOG_ROWS = 20;

/** Splits a text into pages that each fit a dialog. */
export function dialogPages(text: string): string[] {
  const rows = text.split(/(?<=\n)/).flatMap(rowsOf);
  return Array.from({ length: Math.ceil(rows.length / DIALOG_ROWS) || 1 }, (_, page) =>
    rows.slice(page * DIALOG_ROWS, (page + 1) * DIALOG_ROWS).join(''),
  );
}

/** Roughly as a dialog wraps a line: after a space where it can, and sooner with wide letters. */
function rowsOf(line: string): string[] {
  const wide = line.match(/[^ -~\n]|[MWmw@%]/gu)?.length ?? 0;
  const columns = Math.floor((DIALOG_COLUMNS * line.length) / (line.length + wide)) || 1;
  return line.match(new RegExp(`.{1,${columns}}(?:[ \\n]|$)|.{1,${columns}}`, 'gsu')) ?? [];
}
