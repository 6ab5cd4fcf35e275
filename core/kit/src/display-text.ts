import { firstChars } from './cut-text';

const INVISIBLE = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\t': '\\t', '\r': '\\r' };

/** Spells out the characters that hide or reorder text. Spaces and newlines stay. */
export function visible(text: string): string {
  return text.replace(
    INVISIBLE,
    (char) => SHORT_ESCAPES[char] ?? `\\u{${char.codePointAt(0)!.toString(16)}}`,
  );
}

/**
 * One line of somebody else's text for a notification, a label or the status bar, where
 * `[a](command:b)` would be a live link and `$(name)` an icon.
 */
export function inert(text: string, maxLength = 200): string {
  const whole = text.length <= maxLength;
  const line = visible(whole ? text : firstChars(text, maxLength));
  return line.replace(/\n/g, '\\n').replace(/([\]$])\(/g, '$1\u200a(') + (whole ? '' : '…');
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
