import type { PlannedCommand } from '@vscode-mcp/api';
import { INERT, riskOf } from './risky-arguments';
import { bestMatch, type CommandRule } from './rule-matching';
import { dialectOf, readLine, type ShellCommand, type ShellLine } from './shell-line';
import { programOf, spell, type Word } from './words';

export interface Rules {
  /** From `commandRules`. */
  readonly settings: readonly CommandRule[];
  /** From Always Allow. They never outweigh the settings. */
  readonly stored: readonly CommandRule[];
  /** Whether an argument names a private file, seen from this directory. */
  namesPrivate(word: Word, cwd?: string): boolean;
}

/** `ask` and `deny` hold in every mode. What is `open` is left to the mode. */
export interface Judgement {
  readonly verdict: 'ask' | 'deny' | 'open';
  readonly reason: string;
}

/** Words with nothing in them that any shell would expand. */
const PLAIN_LINE = /^ *\w[\w./:=+-]*( +[\w./:=+-]+)* *$/;

/** What the `ask` and `deny` rules make of a command, if anything. */
export function restrictionOn(
  planned: PlannedCommand,
  rules: readonly CommandRule[],
): Judgement | undefined {
  const strict = rules.filter(({ verdict }) => verdict !== 'allow');
  if (strict.length === 0) return undefined;
  const line = lineOf(planned);
  const matches = line.commands
    .flatMap(({ words }) => bestMatch(rules, words) ?? [])
    .filter(({ rule }) => rule.verdict !== 'allow');
  const denial = matches.find(({ rule, isDoubtful }) => rule.verdict === 'deny' && !isDoubtful);
  if (denial) return { verdict: 'deny', reason: `the rule ${nameOf(denial.rule)}` };

  const ask = (reason: string): Judgement => ({ verdict: 'ask', reason });
  const [match] = matches;
  if (match) {
    return ask(`Your rule ${nameOf(match.rule)} ${match.isDoubtful ? 'may apply' : 'applies'}`);
  }
  if (line.isOpaque) return ask(`It ${line.obstacle}, so your rules cannot be checked`);
  const named = dialectOf(planned.shell) === 'other' && namedIn(planned.command, strict);
  return named ? ask(`Your rule ${nameOf(named)} may apply`) : undefined;
}

/** Why the rules do not allow a command that none of them restricts. Nothing, if they do. */
export function whyNotAllowed(planned: PlannedCommand, rules: Rules): string | undefined {
  if (Object.keys(planned.env ?? {}).length > 0) return 'It is given environment variables';
  if (planned.stdin) return 'It is given input';
  const line = lineOf(planned);
  if (dialectOf(planned.shell) === 'other') {
    const exact = rules.stored.filter(({ isExact }) => isExact);
    if (PLAIN_LINE.test(planned.command) && !whyNotCovered(line, exact, rules, planned.cwd))
      return undefined;
    return `Rules cannot read commands for ${programOf(planned.shell!)}`;
  }
  const allowing = [...rules.settings, ...rules.stored].filter(
    ({ verdict }) => verdict === 'allow',
  );
  return whyNotCovered(line, allowing, rules, planned.cwd);
}

/** One decision asks several times. */
const lines = new WeakMap<PlannedCommand, ShellLine>();

export function lineOf(planned: PlannedCommand): ShellLine {
  const { command, shell, stdin } = planned;
  if (!lines.has(planned)) lines.set(planned, readLine(command, dialectOf(shell), stdin));
  return lines.get(planned)!;
}

function whyNotCovered(
  { commands, inputs, obstacle }: ShellLine,
  allowing: readonly CommandRule[],
  { namesPrivate }: Rules,
  cwd: string | undefined,
): string | undefined {
  if (obstacle) return `It ${obstacle}`;
  if (commands.length === 0) return 'No rule allows it';
  for (const command of commands) {
    const covered = coveredWords(command, allowing);
    const { words } = command;
    if (covered < 1) {
      const start = spell(words.slice(0, 2).map(({ value }) => value));
      return commands.length > 1 ? `No rule allows ${start}` : 'No rule allows it';
    }
    const risk = riskOf(words, covered);
    if (risk) return `It ${risk}`;
  }
  const named = commands.flatMap(({ words }) => (INERT.has(words[0]!.value) ? [] : words.slice(1)));
  const moves = commands.some(({ words }) => /^(cd|pushd|popd)$/.test(words[0]!.value));
  if (moves && named.some(({ kind }) => kind === 'pattern'))
    return 'It matches files in another directory';
  const secret = [...inputs, ...named].find((word) => namesPrivate(word, cwd));
  return secret && `It may read a private file: ${secret.value}`;
}

/** The rule `timeout 60 npm test` also covers the `npm test` within it. */
export function coveredWords(
  { words, outer }: ShellCommand,
  rules: readonly CommandRule[],
): number {
  const inherited = outer ? coveredWords(outer.command, rules) - outer.at : 0;
  return Math.max(bestMatch(rules, words)?.reach ?? 0, inherited);
}

/** For a language that we cannot parse: a rule all of whose words are somewhere in the text. */
function namedIn(text: string, rules: readonly CommandRule[]): CommandRule | undefined {
  const tokensOf = (source: string): string[] =>
    source
      .toLowerCase()
      .replace(/['"`^]/g, '')
      .match(/[\p{L}\p{N}_-]+/gu) ?? [];
  const tokens = new Set(tokensOf(text));
  return rules.find(({ words }) => tokensOf(words.join(' ')).every((token) => tokens.has(token)));
}

function nameOf({ words, verdict }: CommandRule): string {
  return `"${words.join(' ') || '*'}": "${verdict}"`;
}
