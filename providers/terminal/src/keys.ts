/* eslint-disable no-control-regex */
const SPELLED = String.raw`\\(?:x|u00)(?:[01][\da-f]|7f)`;
/** Only at either end: within a line, as in `printf '\x1b'`, the spelling is meant as text. */
const SPELLED_AT_AN_END = new RegExp(`^(?:${SPELLED})+|(?<!\\\\)(?:${SPELLED}){1,64}$`, 'gi');
const ENDS_IN_KEY = /(?:[\x00-\x1f\x7f]|\x1b(?:\[[\d;]*[~A-Z]|O[A-Z]))$/;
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
