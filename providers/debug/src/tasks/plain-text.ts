import { stripVTControlCharacters } from 'node:util';

const TO_LINE_START = /\r|\p{Cc}\[[01]?G/u;
const ERASES = /^\p{Cc}\[[02]?K/u;

/** Of a line that was written over, as by a progress bar, the last state. */
export function plainText(raw: string): string {
  const lastState = (line: string): string =>
    line
      .split(TO_LINE_START)
      .findLast((part) => ERASES.test(part) || stripVTControlCharacters(part)) ?? '';
  return stripVTControlCharacters(raw.split('\n').map(lastState).join('\n')).trimEnd();
}
