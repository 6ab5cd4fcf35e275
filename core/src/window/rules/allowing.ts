// Whether `allow` rules cover a line. A rule covers its own words, and then only what we know to be harmless.
import type { PlannedCommand } from '@vscode-mcp/api';
import { parseCommand, type ParsedCommand } from './arguments';
import { NO_RULE, whyNotCovered } from './covering';
import type { Bounds, Cover } from './cover';
import { UNKNOWN_DIRECTORY } from './covering-files';
import { lineOf } from './line-of';
import { directoryNamedBy, entriesIn, filesNamedBy } from './named-files';
import type { CommandRule } from './rule';
import type { ShellCommand } from './shell-line';
import { programOf, spell } from './words';

export interface Rules {
  /** From `commandRules`. */
  readonly settings: readonly CommandRule[];
  /** From Always Allow. They never outweigh the settings. */
  readonly stored: readonly CommandRule[];
  readonly bounds: Bounds;
}

const CHANGES_DIRECTORY = /^(cd|chdir|pushd|popd|sl|(set|push|pop)-location)$/;
const MAX_COMMANDS = 50;
const MAX_DIRECTORIES = 16;
/** cmd.exe looks for a program in the current directory first. */
const CMD_PROGRAM = /\.(com|exe|bat|cmd|vbs|vbe|js|jse|wsf|wsh|msc)$/i;

/** Why the rules do not allow a command that none of them restricts. Nothing, if they do. */
export function whyNotAllowed(planned: PlannedCommand, rules: Rules): string | undefined {
  return whyNoneAllowed(planned) ?? reasonsByCommand(planned, rules).values().next().value;
}

/** Why no rule could allow the line. */
export function whyNoneAllowed(planned: PlannedCommand): string | undefined {
  if (Object.keys(planned.env ?? {}).length > 0) return 'It is given environment variables';
  if (planned.stdin) return 'It is given input';
  const { obstacle, commands } = lineOf(planned);
  if (obstacle) return `It ${obstacle}`;
  if (commands.length > MAX_COMMANDS) return 'It has too many commands to check';
  return commands.length === 0 ? NO_RULE : undefined;
}

/** The commands of a line that the rules do not cover, in order, each with the reason. */
export function reasonsByCommand(planned: PlannedCommand, rules: Rules): Map<ShellCommand, string> {
  const { commands, inputs, hasLoop, shell } = lineOf(planned);
  const { bounds } = rules;
  const reasons = new Map<ShellCommand, string>();
  // A `cd` may fail, so a command must be safe in each directory that it may run in.
  let directories = [planned.cwd ?? bounds.defaultDirectory];
  const visited = new Set(directories);

  for (const command of commands) {
    const parsed = parseCommand(command.words.slice(0, command.innerAt));
    const program = programOf(parsed.name[0]!);
    const judge = (): string | undefined =>
      whyNotCovered({ command, parsed, directories, bounds }, coversOf(command, parsed, rules)) ??
      (shell === 'cmd' ? whyShadowed(parsed.name[0]!, directories) : undefined);
    let reason: string | undefined;
    if (CHANGES_DIRECTORY.test(program)) {
      const targets = hasLoop ? undefined : targetsOf(command, directories);
      if (!targets) reason = UNKNOWN_DIRECTORY;
      else if (parsed.name[0] !== 'cd' || !targets.every(bounds.isInside)) reason = judge();
      const staying = command.gatesTheRest && targets ? [] : directories;
      directories = [...new Set([...staying, ...(targets ?? [])])];
      for (const each of directories) visited.add(each);
    } else {
      reason = judge();
    }
    if (reason === NO_RULE && commands.length > 1)
      reason = `No rule allows ${spell(command.words.slice(0, 2).map(({ value }) => value))}`;
    if (reason) reasons.set(command, reason);
  }

  const isOpen = (file: string): boolean => bounds.isInside(file) && !bounds.isPrivate(file);
  const input = inputs.find((word) =>
    [...visited].some((directory) => !filesNamedBy(word, directory)?.every(isOpen)),
  );
  if (input && commands[0])
    reasons.set(commands[0], `It reads ${input.value}, which is private or outside the workspace`);
  return reasons;
}

/** How far each rule that applies spells out the command. */
function coversOf(command: ShellCommand, parsed: ParsedCommand, rules: Rules): Cover[] {
  const { words } = command;
  const { name, plainWords } = parsed;
  const skipped = words.slice(0, command.innerAt).length - plainWords.length;
  const plain = [...plainWords, ...words.slice(command.innerAt ?? Infinity)];
  const candidates = candidatesFor(command, rules);
  // `pytest --pdb` also lets the rule `pytest` have that flag anywhere.
  const flags = candidates.flatMap(({ words: own, isExact }) => {
    const rest = own.slice(name.length);
    const isFlags = name.every((word, at) => own[at] === word) && rest.every((it) => it[0] === '-');
    return isFlags && !isExact ? rest : [];
  });
  return candidates.flatMap((rule) => {
    const { length } = rule.words;
    if (startsWith(words, rule)) return { rule, flags, from: 0, to: length };
    if (!startsWith(plain, rule)) return [];
    return { rule, flags, from: skipped + 1, to: skipped + length };
  });
}

/** The rule `timeout 60 npm test` is also a rule `npm test` for the command within. */
function candidatesFor({ words, outer }: ShellCommand, rules: Rules): CommandRule[] {
  const isCandidate = (rule: CommandRule): boolean =>
    rule.verdict === 'allow' && rule.words[0] === words[0]!.value;
  const inherited = (outer ? candidatesFor(outer.command, rules) : [])
    .filter((rule) => startsWith(outer!.command.words, { words: rule.words.slice(0, outer!.at) }))
    .map((rule) => ({ ...rule, words: rule.words.slice(outer!.at) }));
  return [rules.settings, rules.stored, inherited].flatMap((each) => each.filter(isCandidate));
}

export function startsWith(
  words: ShellCommand['words'],
  rule: Pick<CommandRule, 'words' | 'isExact'>,
): boolean {
  return (
    rule.words.every((word, at) => words[at]?.value === word && words[at].kind === 'literal') &&
    (!rule.isExact || words.length === rule.words.length)
  );
}

/** Where `cd` leads from each directory. */
function targetsOf({ words }: ShellCommand, directories: readonly string[]): string[] | undefined {
  if (words.length !== 2 || directories.length > MAX_DIRECTORIES) return undefined;
  const found = directories.flatMap((from) => directoryNamedBy(words[1]!, from) ?? []);
  return found.length === directories.length ? found : undefined;
}

function whyShadowed(program: string, directories: readonly string[]): string | undefined {
  const shadow = directories
    .flatMap(entriesIn)
    .find(
      ({ name }) => name.replace(CMD_PROGRAM, '/').toLowerCase() === `${program}/`.toLowerCase(),
    );
  return shadow && `cmd would run the file ${shadow.name} in place of ${program}`;
}
