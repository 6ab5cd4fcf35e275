// What the `ask` and `deny` rules make of a line. A spelling that we cannot clear of one asks.
import type { PlannedCommand } from '@vscode-mcp/api';
import { reasonsByCommand, startsWith, whyNoneAllowed, type Rules } from './allowing';
import { parseCommand, type ParsedCommand } from './arguments';
import { lineOf } from './line-of';
import { matchWidely, type Match } from './matching';
import { nameOf, type CommandRule } from './rule';
import type { ShellCommand } from './shell-line';
import { literal, programOf } from './words';

/** It holds in every mode. */
export interface Restriction {
  readonly verdict: 'ask' | 'deny';
  readonly reason: string;
}

/** How far a command that is mentioned in another's arguments is read. */
const MENTION_WORDS = 30;
const MAX_MENTIONS = 100;

export function restrictionOn(planned: PlannedCommand, rules: Rules): Restriction | undefined {
  const strict = rules.settings.filter(({ verdict }) => verdict !== 'allow');
  if (strict.length === 0) return undefined;
  const line = lineOf(planned);
  const matches: Match[] = [];
  const excepted: ShellCommand[] = [];
  for (const command of line.commands) {
    const parsed = parseCommand(command.words);
    const found = [...matchWidely(strict, command.words, parsed), ...mentioned(strict, command)];
    const [longest] = found.filter(({ isDoubtful }) => !isDoubtful).sort(byRank);
    if (longest && isOutreached(longest, command, parsed, rules)) excepted.push(command);
    else if (longest) matches.push(longest);
    matches.push(...found.filter(({ isDoubtful }) => isDoubtful).slice(0, 1));
  }
  const denial = matches.find(({ rule, isDoubtful }) => rule.verdict === 'deny' && !isDoubtful);
  if (denial) return { verdict: 'deny', reason: `the rule ${nameOf(denial.rule)}` };

  const ask = (reason: string): Restriction => ({ verdict: 'ask', reason });
  const [match] = matches;
  if (match?.rule.unusable !== undefined)
    return ask(
      `Your rule ${nameOf(match.rule)} cannot be used as it is written, and may be meant for this`,
    );
  if (match)
    return ask(`Your rule ${nameOf(match.rule)} ${match.isDoubtful ? 'may apply' : 'applies'}`);
  if (line.isOpaque) return ask(`It ${line.obstacle}, so your rules cannot be checked`);
  const named = line.isForeign && namedIn(planned.command, strict);
  if (named) return ask(`Your rule ${nameOf(named)} may apply`);

  // A longer `allow` is an exception only for what it really covers.
  if (excepted.length === 0) return undefined;
  const obstacle = whyNoneAllowed(planned);
  if (obstacle) return ask(obstacle);
  const reasons = reasonsByCommand(planned, { ...rules, stored: [] });
  const reason = excepted.map((command) => reasons.get(command)).find(Boolean);
  return reason ? ask(reason) : undefined;
}

/** The longest first, and of two as long the stricter. */
function byRank(a: Match, b: Match): number {
  return b.reach - a.reach || Number(b.rule.verdict === 'deny') - Number(a.rule.verdict === 'deny');
}

function isOutreached(
  { reach }: Match,
  { words }: ShellCommand,
  { plainWords }: ParsedCommand,
  { settings }: Rules,
): boolean {
  // A `cd` inside the workspace needs no rule.
  if (reach === 0 && words[0]!.value === 'cd') return true;
  const skipped = words.length - plainWords.length;
  return settings.some(
    (rule) =>
      rule.verdict === 'allow' &&
      rule.words.length > 0 &&
      ((startsWith(words, rule) && rule.words.length > reach) ||
        (startsWith(plainWords, rule) && rule.words.length + skipped > reach)),
  );
}

/** A program that we do not know may run its arguments, as `direnv exec . git push` does. */
function mentioned(rules: readonly CommandRule[], { words, innerAt }: ShellCommand): Match[] {
  const own = words.slice(0, innerAt);
  const { kind, operands, hasUnknownFlag } = parseCommand(own);
  const mayRun = kind === 'choice' || hasUnknownFlag || (kind === 'none' && operands.length > 0);
  if (!mayRun) return [];
  const tokens = own
    .slice(1)
    .flatMap(({ value }) => value.match(/[^\s'"`=,;&|!<>()[\]{}]+/g) ?? []);
  const named = rules.filter((rule) => rule.words.length > 0);
  const programs = new Map(named.map((rule) => [programOf(rule.words[0]!), rule]));
  const starts = tokens.flatMap((token, at) => (programs.has(programOf(token)) ? at : []));
  if (starts.length > MAX_MENTIONS)
    return [{ rule: programs.get(programOf(tokens[starts[0]!]!))!, reach: 0, isDoubtful: true }];
  return starts.flatMap((at) => {
    const inner = tokens.slice(at, at + MENTION_WORDS).map(literal);
    return matchWidely(named, inner, parseCommand(inner)).map((it) => ({
      ...it,
      isDoubtful: true,
    }));
  });
}

/** For a language that we cannot parse: a rule whose words, but for its flags, are all in the text. */
function namedIn(text: string, rules: readonly CommandRule[]): CommandRule | undefined {
  const tokensOf = (source: string): string[] =>
    source
      .toLowerCase()
      .replace(/['"`^]/g, '')
      .match(/[\p{L}\p{N}_-]+/gu) ?? [];
  const tokens = new Set(tokensOf(text));
  return rules.find(({ words }) =>
    tokensOf(words.join(' ')).every((token) => token.startsWith('-') || tokens.has(token)),
  );
}
