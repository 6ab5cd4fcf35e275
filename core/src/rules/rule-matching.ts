// Which rule a command falls under. An `allow` is read narrowly, and an `ask` or a `deny` widely.
import { hasShortFlag, isFlag, programOf, type Word } from './words';

export interface CommandRule {
  /** None, for an `ask` or a `deny` of every command. */
  readonly words: readonly string[];
  readonly verdict: 'allow' | 'ask' | 'deny';
  /** It covers no command with more words. */
  readonly isExact?: boolean;
}

export interface Match {
  readonly rule: CommandRule;
  /** How far into the command's words it goes. */
  readonly reach: number;
  /** It depends on a word that is worked out as the command runs. */
  readonly isDoubtful?: boolean;
}

const STRICTNESS = ['allow', 'ask', 'deny'];

/** A verdict that is misspelt asks, since it may have been meant to deny. */
export function parseRules(setting: Readonly<Record<string, unknown>>): CommandRule[] {
  return Object.entries(setting).flatMap(([key, value]) => {
    // Other tools write `git status *` or `git status:*`.
    const words = key.replace(/(^|[\s:])\*\s*$/, '').match(/\S+/g) ?? [];
    const given = String(value).trim().toLowerCase();
    const verdict = given === 'allow' || given === 'deny' ? given : 'ask';
    return verdict === 'allow' && words.length === 0 ? [] : [{ words, verdict }];
  });
}

/** The longest match, and of two as long the stricter. */
export function bestMatch(
  rules: readonly CommandRule[],
  words: readonly Word[],
): Match | undefined {
  const program = programOf(words[0]!.value);
  const rank = ({ rule, reach, isDoubtful }: Match): number =>
    8 * reach + 2 * STRICTNESS.indexOf(rule.verdict) + (isDoubtful ? 0 : 1);
  let best: Match | undefined;
  for (const rule of rules) {
    const match = rule.verdict === 'allow' ? narrowly(rule, words) : widely(rule, words, program);
    if (match && (!best || rank(match) > rank(best))) best = match;
  }
  return best;
}

function narrowly(rule: CommandRule, words: readonly Word[]): Match | undefined {
  const isMatch =
    rule.words.every((word, at) => words[at]?.value === word && words[at].kind === 'literal') &&
    (!rule.isExact || words.length === rule.words.length);
  return isMatch ? { rule, reach: rule.words.length } : undefined;
}

/** `git push --force` is also found in `/usr/bin/git -C app push origin --force`. */
function widely(rule: CommandRule, words: readonly Word[], program: string): Match | undefined {
  const [name, ...wanted] = rule.words;
  if (name === undefined) return { rule, reach: 0 };
  if (programOf(name) !== program) return undefined;

  let next = 1;
  let reach = 1;
  for (const word of wanted) {
    const isOption = word.startsWith('-');
    const searched = isOption ? words : words.slice(0, endOfOperand(words, next));
    const at = isOption
      ? placeOfFlag(words, word)
      : searched.findIndex(({ value }, index) => index >= next && value === word);
    if (at < 0) {
      const isDoubtful = searched.slice(isOption ? 1 : next).some((each) => mayBe(each, word));
      return isDoubtful ? { rule, reach: words.length, isDoubtful } : undefined;
    }
    if (!isOption) next = at + 1;
    reach = Math.max(reach, at + 1);
  }
  return { rule, reach };
}

/** Past the flags, the words that may be their values, and the first word that is neither. */
function endOfOperand(words: readonly Word[], from: number): number {
  const mayTakeValue = (word: Word): boolean => isFlag(word) && !word.value.includes('=');
  const at = words.findIndex(
    (word, index) => index >= from && !isFlag(word) && !mayTakeValue(words[index - 1]!),
  );
  return at < 0 ? words.length : at + 1;
}

/** `-rf` is also found in `-fr` and in `-r -f`. */
function placeOfFlag(words: readonly Word[], flag: string): number {
  const whole = words.findIndex(({ value }) => value === flag || value.startsWith(`${flag}=`));
  if (whole >= 0 || !/^-\w{1,3}$/.test(flag)) return whole;
  const places = [...flag.slice(1)].map((letter) =>
    words.findIndex(({ value }) => hasShortFlag(value, letter)),
  );
  return places.includes(-1) ? -1 : Math.max(...places);
}

function mayBe({ kind, value }: Word, word: string): boolean {
  return kind === 'unknown' || (kind === 'pattern' && word.startsWith(value.split(/[*?[]/, 1)[0]!));
}
