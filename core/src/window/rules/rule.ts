// Rules as people write them in the setting `commandRules`.
import { programOf } from './words';

export interface CommandRule {
  /** None, for an `ask` or a `deny` of every command. */
  readonly words: readonly string[];
  readonly verdict: 'allow' | 'ask' | 'deny';
  /** It covers no command with more words. */
  readonly isExact?: boolean;
  /** It came from a click on Always Allow, so it covers only the job that the person saw. */
  readonly isStored?: boolean;
  /** For an `ask` or a `deny`: its last word also matches any word that starts with this. */
  readonly stem?: string;
  /** Its key, if we cannot tell what that means. It allows nothing, and else its program asks. */
  readonly unusable?: string;
}

/** How other tools write a rule for their shell. */
const WRAPPED = /^(?:bash|shell|powershell|run_shell_command)\((.*)\)$/is;
const WORD = /"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g;
const NOT_PLAIN = /["'`*?|&;<>(){}$^]|\S[[\]]|,$/;

export function parseRules(setting: Readonly<Record<string, unknown>>): CommandRule[] {
  return Object.entries(setting).flatMap(([key, value]) => {
    const given = String(value).trim().toLowerCase();
    // A verdict that is misspelt asks, since it may have been meant to deny.
    const verdict = given === 'allow' || given === 'deny' ? given : 'ask';
    const text = (WRAPPED.exec(key.trim())?.[1] ?? key).trim();
    // Other tools write `git push *`, `git push:*` or `git push*`.
    const found = [...text.replace(/:?\*$/, '').matchAll(WORD)];
    const words = found.map(([bare, double, single]) => double ?? single ?? bare);
    const isRegExp = /^\/.*\/[imsu]{0,3}$/.test(text) && !/\s\//.test(text);
    const isUsable =
      !isRegExp &&
      (words.length > 0 || verdict !== 'allow') &&
      !words[0]?.includes('=') &&
      found.every(([bare, double, single]) => (double ?? single) || !NOT_PLAIN.test(bare));
    if (!isUsable) return standIns(key, isRegExp ? text : (text.split(/\s/)[0] ?? ''), verdict);
    const stem = verdict !== 'allow' && /(\S+)\*$/.exec(text)?.[1];
    return [{ words, verdict, ...(stem && { stem }) }];
  });
}

export function nameOf({ words, verdict, unusable }: CommandRule): string {
  return unusable === undefined ? `"${words.join(' ') || '*'}": "${verdict}"` : `"${unusable}"`;
}

/** One for each program that the start of a key may name. With none, every command asks. */
function standIns(key: string, start: string, verdict: CommandRule['verdict']): CommandRule[] {
  if (verdict === 'allow') return [{ words: [], verdict, unusable: key }];
  const isOpenEnded = /^\W*\*|=/.test(start);
  const names = isOpenEnded ? [] : (start.replace(/\\\w/g, ' ').match(/\w[\w.-]*\w|\w/g) ?? []);
  const programs = names.length > 0 ? names.map((name) => [programOf(name)]) : [[]];
  return programs.map((words) => ({ words, verdict: 'ask', unusable: key }));
}
