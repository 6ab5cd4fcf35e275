import type { CallContext } from '@vscode-mcp/api';
import { firstChars, shellQuote, someOf } from '@vscode-mcp/base';

export type Paths = Pick<CallContext, 'displayPath'>;

/** Joins the lines that are there. */
export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

/** At most `max` characters, and a note where there were more. */
export function clip(text: string, max: number, advice = ''): string {
  if (text.length <= max) return text;
  return `${firstChars(text, max)}… [cut at ${max} characters${advice}]`;
}

export function indented(items: readonly string[]): string {
  return items.map((item) => `  ${item}`).join('\n');
}

export function commandLine(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : shellQuote(word)))
    .join(' ');
}

/** A heading over its rows, if there are any. */
export function section(heading: string, rows: readonly string[], max = Infinity): string {
  return rows.length > 0 ? `${heading}\n${indented(someOf(rows, max))}` : '';
}
