// Reads a command's words as its program would, as far as the list of known jobs tells how.
import { knownProgram, operandsOf, safeFlags, type KnownJob, type SafeFlag } from './known';
import type { Operands } from './known/job';
import { isFlag, literal, type Word } from './words';

export interface Argument {
  readonly word: Word;
  /** Its place among the command's words. */
  readonly at: number;
}

export interface Flag extends Argument {
  /** Missing if we do not know it to be harmless. */
  readonly safe?: SafeFlag;
  readonly value?: Argument;
}

export interface ParsedCommand {
  /** Missing for a program that we do not know. */
  readonly known?: KnownJob;
  /** The program as it was typed, and its subcommands by their first names. */
  readonly name: readonly string[];
  /** `name`, then the words after it: `git --no-pager diff a` is `git diff a`. */
  readonly plainWords: readonly Word[];
  readonly flags: readonly Flag[];
  /** Its plain arguments. */
  readonly operands: readonly Argument[];
  /** What those are. An unknown program's may choose what it does. */
  readonly kind: Operands;
  /** The first of them, if it is a pattern or a script. */
  readonly script?: Argument;
  /** It has a flag that may change the meaning of any other word. */
  readonly hasUnknownFlag: boolean;
}

export function parseCommand(words: readonly Word[]): ParsedCommand {
  const program = words[0]!.value;
  let known = knownProgram(program);
  const name = [program];
  const flags: Flag[] = [];
  let at = 1;

  const leading = known?.job.leadingFlags;
  while (leading && words[at] && isFlag(words[at]!)) {
    const found = flagsAt(words, at, safeFlags(leading), false);
    if (!found) break;
    flags.push(...found);
    at = endOf(found);
  }
  while (words[at]?.kind === 'literal' && known?.subcommands.has(words[at]!.value)) {
    known = known.subcommands.get(words[at++]!.value)!;
    name.push(known.name);
  }
  const plainWords = [...name.map(literal), ...words.slice(at)];

  const operands: Argument[] = [];
  const { bundles = false, flags: list } = known?.job ?? {};
  let takesFlags = !known?.job.hasNoFlags;
  while (at < words.length) {
    const word = words[at]!;
    if (takesFlags && word.value === '--' && word.kind === 'literal') {
      // A program that does not bundle may hand the rest on, as npm does, so flags stay flags.
      takesFlags = !bundles;
      at++;
    } else if (takesFlags && isFlag(word)) {
      const found = (known && flagsAt(words, at, safeFlags(list), bundles)) ?? [{ word, at }];
      for (const flag of found) flags.push(flag);
      at = endOf(found);
    } else {
      operands.push({ word, at: at++ });
    }
  }
  const { first, inPlaceOfFirst = [] } = known?.job ?? {};
  const hasScript = first && !flags.some(({ safe }) => safe && inPlaceOfFirst.includes(safe.name));
  return {
    known,
    name,
    plainWords,
    flags,
    operands,
    kind: known ? operandsOf(known) : 'choice',
    script: hasScript ? operands[0] : undefined,
    hasUnknownFlag: flags.some(({ safe }) => !safe),
  };
}

export function hasFlag({ flags }: ParsedCommand, name: string): boolean {
  return flags.some(({ safe }) => safe?.name === name);
}

/** Anything else may be an option (`+x`, `of=x`), a file of more arguments (`@x`) or an address. */
export function isPlain({ kind }: ParsedCommand, { value }: Word): boolean {
  // Some programs expand `{/a,b}` themselves.
  return kind === 'text' || value === '-' || !/^[-+@:]|=|:\/\/|\{[^}]*([/\\~]|\.\.)/.test(value);
}

/** The flags in one word. Nothing, unless all of them are harmless and have the values they need. */
function flagsAt(
  words: readonly Word[],
  at: number,
  table: ReadonlyMap<string, SafeFlag>,
  bundles: boolean,
): Flag[] | undefined {
  const word = words[at]!;
  const text = word.value;
  const complete = (safe: SafeFlag | undefined, attached?: string): Flag[] | undefined => {
    // `--include=*.ts` can match only names that start with that flag.
    if (!safe || word.kind === 'unknown' || (word.kind === 'pattern' && safe.value !== 'text'))
      return undefined;
    if (attached !== undefined)
      return safe.value && [{ word, at, safe, value: { word: literal(attached), at } }];
    if (!safe.value || safe.value === 'optional') return [{ word, at, safe }];
    const next = words[at + 1];
    // Should the list be wrong about the value, a flag must not pass for one.
    if (!next || (isFlag(next) && !/^-(\d+\w?|[\s-]*\s[^]*)$/.test(next.value))) return undefined;
    return [{ word, at, safe, value: { word: next, at: at + 1 } }];
  };

  const whole = table.get(text) ?? (/^-\d+$/.test(text) ? table.get('-#') : undefined);
  if (whole) return complete(whole);
  const [, long, value] = /^(-[^=]{2,})=([^]*)$/.exec(text) ?? [];
  if (long && table.has(long)) return complete(table.get(long), value);
  if (!bundles) {
    const [, short, number] = /^(-\w)(\d+)$/.exec(text) ?? [];
    return short ? complete(table.get(short), number) : undefined;
  }

  const found: Flag[] = [];
  for (let index = 1; index < text.length; index++) {
    const safe = table.get(`-${text[index]}`);
    const flag = complete(safe, (safe?.value && text.slice(index + 1)) || undefined);
    if (!flag) return undefined;
    found.push(...flag);
    if (safe!.value) break;
  }
  return found;
}

function endOf(flags: readonly Flag[]): number {
  const last = flags.at(-1)!;
  return (last.value ?? last).at + 1;
}
