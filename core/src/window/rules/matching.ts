// Finds an `ask` or a `deny` rule in a command, however the command is spelt.
import { isPlain, parseCommand, type ParsedCommand } from './arguments';
import type { CommandRule } from './rule';
import { hasShortFlag, isFlag, literal, programOf, type Word } from './words';

export interface Match {
  readonly rule: CommandRule;
  /** How far into the command's words it goes. */
  readonly reach: number;
  /** The command may be another spelling of the rule's. */
  readonly isDoubtful?: boolean;
}

/** `git push --force` is also found in `/usr/bin/git -C app push origin --force`. */
export function matchWidely(
  rules: readonly CommandRule[],
  words: readonly Word[],
  parsed: ParsedCommand,
): Match[] {
  const program = programOf(words[0]!.value);
  return rules.flatMap((rule): Match | [] => {
    const [name] = rule.words;
    const isStem = rule.words.length === 1 && rule.stem && program.startsWith(programOf(rule.stem));
    if (name !== undefined && programOf(name) !== program && !isStem) return [];
    const reach = rule.unusable === undefined ? reachOf(rule, words, parsed) : 'doubtful';
    if (reach === 'doubtful') return { rule, reach: words.length, isDoubtful: true };
    return reach === undefined ? [] : { rule, reach };
  });
}

function reachOf(
  rule: CommandRule,
  words: readonly Word[],
  parsed: ParsedCommand,
): number | 'doubtful' | undefined {
  if (rule.words.length < 2) return rule.words.length;
  const wanted = parseCommand(rule.words.map(literal));
  // Subcommands go by their first names, so that `npm i` is `npm install`.
  const skipped = words.length - parsed.plainWords.length;
  const named = words.map((word, at) =>
    at > skipped && at < skipped + parsed.name.length ? parsed.plainWords[at - skipped]! : word,
  );
  const ruleWords = wanted.plainWords.length === rule.words.length ? wanted.plainWords : undefined;
  const [, ...rest] = ruleWords?.map(({ value }) => value) ?? rule.words;

  let next = 1;
  let reach = 1;
  const missingFlags: string[] = [];
  for (const [index, word] of rest.entries()) {
    const stem = index === rest.length - 1 ? rule.stem : undefined;
    const isIt = ({ value }: Word): boolean => value === word || (!!stem && value.startsWith(stem));
    if (isFlag(literal(word))) {
      const at = Math.max(named.findIndex(isIt), placeOfFlag(named, word));
      if (at < 0) missingFlags.push(word);
      reach = Math.max(reach, at + 1);
      continue;
    }
    const searched = named.slice(0, endOfOperand(named, next));
    const at = searched.findIndex((each, place) => place >= next && isIt(each));
    if (at < 0) {
      const mayBeIt = searched.slice(next).some((each) => mayBe(each, word));
      return mayBeIt || mayBeAnAlias(parsed, wanted) ? 'doubtful' : undefined;
    }
    next = at + 1;
    reach = Math.max(reach, next);
  }
  return missingFlags.length === 0 ? reach : byOtherSpelling(parsed, wanted, words.length);
}

/** The rule's flags are not there as it spells them. Only a flag that we know is surely none of them. */
function byOtherSpelling(
  parsed: ParsedCommand,
  wanted: ParsedCommand,
  length: number,
): number | 'doubtful' | undefined {
  const names = parsed.flags.map(({ safe }) => safe?.name);
  if (wanted.flags.every(({ safe }) => safe && !safe.value && names.includes(safe.name)))
    return length;
  // `git push origin +main` forces with no flag.
  const isOdd = parsed.operands.some(
    (operand) =>
      operand.word.kind === 'unknown' ||
      mayBe(operand.word, '-') ||
      (operand !== parsed.script && !isPlain(parsed, operand.word)),
  );
  const mayShareAValue = wanted.flags.some(({ safe }) => safe?.value && names.includes(safe.name));
  return parsed.hasUnknownFlag || isOdd || mayShareAValue ? 'doubtful' : undefined;
}

/** A subcommand that we do not know may stand for the rule's, as an alias of git's does. */
function mayBeAnAlias({ known, name, operands }: ParsedCommand, wanted: ParsedCommand): boolean {
  const ruleWords = wanted.plainWords.filter((word) => !isFlag(word));
  return (
    Boolean(known?.subcommands.size) &&
    operands.length > 0 &&
    ruleWords.length > name.length &&
    name.every((word, at) => at === 0 || ruleWords[at]!.value === word)
  );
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
