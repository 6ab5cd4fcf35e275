/* eslint-disable no-control-regex */
const SPELLED = String.raw`\\(?:x|u00)(?:[01][\da-f]|7f)`;
/** Only at either end: within a line, as in `printf '\x1b'`, the spelling is meant as text. */
const SPELLED_AT_AN_END = new RegExp(`^(?:${SPELLED})+|(?<!\\\\)(?:${SPELLED}){1,64}$`, 'gi');
const ENDS_IN_KEY = /(?:[\x00-\x1f\x7f]|\x1b(?:\[[\d;]*[~A-Z]|O[A-Z]))$/;
const HAS_KEY = /[\x00-\x08\x0a-\x0c\x0e-\x1f\x7f]/;
/* eslint-enable no-control-regex */

/** The keys that a person would press for this text. */
export function keysOf(text: string, addNewline: boolean): string {
  const keys = text
    .replace(SPELLED_AT_AN_END, (run) =>
      run.replace(/\\(?:x|u00)(..)/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    )
    .replace(/\r?\n/g, '\r');
  return addNewline && !ENDS_IN_KEY.test(keys) ? `${keys}\r` : keys;
}

/**
 * Several lines as a paste, which a line editor neither indents nor completes. At a shell, later
 * lines may be answers to the first, so they are pasted only if a tab would spoil them.
 */
export function asPaste(keys: string, reader: 'shell' | 'program'): string {
  const enter = keys.endsWith('\r') ? '\r' : '';
  const text = enter ? keys.slice(0, -1) : keys;
  if (!text.includes('\r') || HAS_KEY.test(text)) return keys;
  if (reader === 'shell' && !text.includes('\t')) return keys;
  // Python ends an indented block only at an empty line.
  const blockEnd = enter && reader === 'program' && /\r[ \t][^\r]*$/.test(text) ? '\r' : '';
  return `\x1b[200~${text}${blockEnd}\x1b[201~${enter}`;
}
