// Edits of a client's file that leave every other entry and comment as it is.

export type Table = Record<string, unknown>;

/** The way to a value: names in tables, and places in lists. */
export type Keys = readonly (string | number)[];

export interface Format {
  /** @throws If the text is not of this format. */
  parse(text: string): unknown;
  /** Sets fields of one entry, and keeps the others that it has. */
  set(text: string, section: string, name: string, fields: Table): string;
  /** Takes out a value that is there, and leaves the comments around it. */
  remove(text: string, keys: Keys): string;
}

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
export const withLineEnd = (text: string): string =>
  /(^|\n)$/.test(text) ? text : text + lineEndOf(text);
