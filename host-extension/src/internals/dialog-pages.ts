import { wrap } from './wrapping';

/** What fits the editor's narrowest dialog on a laptop's screen. */
export const DIALOG_COLUMNS = 56;
export const DIALOG_ROWS = 20;

/** Splits a text into pages that each fit a dialog. */
export function dialogPages(text: string): string[] {
  const rows = wrap(text, DIALOG_COLUMNS);
  return Array.from({ length: Math.ceil(rows.length / DIALOG_ROWS) || 1 }, (_, page) =>
    rows.slice(page * DIALOG_ROWS, (page + 1) * DIALOG_ROWS).join(''),
  );
}
