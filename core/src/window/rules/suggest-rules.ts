// What Always Allow would store for a call's commands.
import type { PlannedCommand } from '@vscode-mcp/api';
import { reasonsByCommand, whyNoneAllowed, whyNotAllowed, type Rules } from './allowing';
import { parseCommand } from './arguments';
import { lineOf } from './line-of';
import type { CommandRule } from './rule';
import type { ShellCommand } from './shell-line';

/** More would not fit on a button. */
const MAX_RULES = 3;

/** The fewest rules that would let these commands run unasked. None, if no rule can. */
export function suggestRules(planned: readonly PlannedCommand[], rules: Rules): CommandRule[] {
  if (planned.some(whyNoneAllowed)) return [];
  const added: CommandRule[] = [];
  const withMore = (more: readonly CommandRule[] = []): Rules => ({
    ...rules,
    stored: [...rules.stored, ...added, ...more],
  });
  for (const each of planned) {
    const { commands } = lineOf(each);
    for (const command of new Set([...reasonsByCommand(each, withMore()).keys()].map(outermost))) {
      const chain = commands.filter((other) => outermost(other) === command);
      const suffices = (more: readonly CommandRule[]): boolean => {
        const reasons = reasonsByCommand(each, withMore(more));
        return !chain.some((link) => reasons.has(link));
      };
      const enough = choicesFor(chain).find(suffices);
      if (!enough || added.push(...enough) > MAX_RULES) return [];
    }
  }
  return planned.some((each) => whyNotAllowed(each, withMore())) ? [] : added;
}

/** @param chain A command, and those that it runs. */
function choicesFor(chain: readonly ShellCommand[]): CommandRule[][] {
  const rule = (words: readonly string[]): CommandRule => ({
    words,
    verdict: 'allow',
    isStored: true,
  });
  const valuesOf = (words: ShellCommand['words']): string[] => words.map(({ value }) => value);
  const whole = [{ ...rule(valuesOf(chain[0]!.words)), isExact: true }];

  const runners = chain.slice(0, -1).map(({ words, innerAt }) => words.slice(0, innerAt));
  const { known, name, kind, flags } = parseCommand(chain.at(-1)!.words);
  const isOneJob =
    known?.subcommands.size === 0 &&
    known.job.does !== 'acts' &&
    kind !== 'choice' &&
    kind !== 'changed' &&
    runners.map(parseCommand).every((runner) => runner.known && !runner.hasUnknownFlag);
  if (!isOneJob) return [[], whole];

  const job = [...runners.flatMap(valuesOf), ...name];
  const unknown = [...new Set(flags.flatMap(({ safe, word }) => (safe ? [] : word.value)))];
  if (unknown.length === 0) return [[], [rule(job)], whole];
  if (known.job.hasActions) return [[], whole];
  const withFlags = rule([...job, ...unknown]);
  return [[], [withFlags], [rule(job), withFlags], whole];
}

function outermost(command: ShellCommand): ShellCommand {
  return command.outer ? outermost(command.outer.command) : command;
}
