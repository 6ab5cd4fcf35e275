// Whether a command keeps to the workspace, and away from private and protected files.
import path from 'node:path';
import { hasFlag, type Argument, type ParsedCommand } from './arguments';
import { isSpeltOut, type Cover, type Subject } from './cover';
import { directoryNamedBy, filesNamedBy } from './named-files';
import { searchedFiles } from './searched-files';

export const UNKNOWN_DIRECTORY = 'It changes to a directory that cannot be told beforehand';

/** One decision asks several times, and a folder is slow to go through. */
const searches = new WeakMap<Subject['command'], Map<string, string | undefined>>();

export function whyNotTheFiles(subject: Subject, cover: Cover): string | undefined {
  const { parsed, directories, bounds } = subject;
  const moves = parsed.flags.filter(({ safe }) => safe?.value === 'directory');
  if (moves.length > 1) return UNKNOWN_DIRECTORY;
  const move = moves[0]?.value;
  for (const start of directories) {
    // `npm test` in another project is another program.
    if (parsed.kind !== 'text' && !bounds.isInside(start)) return 'It runs outside this workspace';
    const directory = move ? directoryNamedBy(move.word, start) : start;
    if (directory === undefined) return UNKNOWN_DIRECTORY;
    for (const argument of pathArguments(parsed)) {
      const reason = whyNotThePath(subject, cover, argument, argument === move ? start : directory);
      if (reason) return reason;
    }
    const known = searches.get(subject.command) ?? new Map<string, string | undefined>();
    searches.set(subject.command, known);
    if (!known.has(directory)) known.set(directory, whyNotTheFolders(subject, directory));
    if (known.get(directory)) return known.get(directory);
  }
  return undefined;
}

function whyNotThePath(
  { parsed: { kind, hasUnknownFlag }, bounds }: Subject,
  cover: Cover,
  argument: Argument,
  directory: string,
): string | undefined {
  const { value, kind: form } = argument.word;
  const files = filesNamedBy(argument.word, directory);
  if (!files) return `It names files that cannot be told beforehand: ${value}`;
  const onlyLists = (kind === 'listed' || kind === 'text') && !hasUnknownFlag;
  if (!onlyLists && files.some(bounds.isPrivate)) return `It may read a private file: ${value}`;

  // A relative path is another file in another directory, which one click cannot have meant.
  const isFixed = !cover.rule.isStored || path.isAbsolute(value) || /^~|:/.test(value);
  if ((isSpeltOut(argument, cover) && isFixed) || cover.flags.includes(value)) return undefined;
  if (!files.every(bounds.isInside)) return `It names ${value}, which is outside the workspace`;
  const mayWrite = kind === 'changed' || hasUnknownFlag;
  if (mayWrite && files.some(bounds.isProtected))
    return `It may change the protected file ${value}`;

  // A pattern hands a file's name to the program, which may take it for an option.
  const option = form === 'pattern' && /^[*?[]/.test(value) ? /^[-+@]/ : mayWrite && /^-./;
  if (option && value[0] !== '-' && files.some((file) => option.test(path.basename(file))))
    return `It names a file that could pass for a flag: ${value}`;
  return undefined;
}

/** A search of a folder prints the private files in it, though it names none. */
function whyNotTheFolders(
  { command, parsed, bounds }: Subject,
  directory: string,
): string | undefined {
  const { known, operands, script, kind, hasUnknownFlag } = parsed;
  const { descends } = known?.job ?? {};
  if (!descends || hasFlag(parsed, '--files')) return undefined;
  if (descends === '-r' && !hasFlag(parsed, '-r') && !hasUnknownFlag) return undefined;

  // The last argument of `cp` is where things go.
  const sources = operands.slice(
    script ? 1 : 0,
    kind === 'changed' && !hasUnknownFlag ? -1 : undefined,
  );
  const folders = sources.flatMap(({ word }) => filesNamedBy(word, directory) ?? []);
  const readsPipe = descends === 'dotless' && command.input === 'pipe';
  // What looks like a folder may be the value of an unknown flag.
  const mayHaveNone = sources.length === 0 || (hasUnknownFlag && descends !== 'all');
  if (mayHaveNone && !readsPipe) folders.push(directory);
  for (const folder of new Set(folders)) {
    const files = searchedFiles(parsed, folder);
    if (!files) return 'It reads a folder that has too many files to check for private ones';
    const secret = files.find(bounds.hasPrivateName);
    if (secret) return `It may read a private file: ${path.relative(directory, secret)}`;
  }
  return undefined;
}

/** The words that may be paths. Beside a flag that we do not know, any may be. */
function pathArguments(parsed: ParsedCommand): Argument[] {
  const { known, flags, operands, script, kind, hasUnknownFlag } = parsed;
  const isDoubtful = ({ word }: Argument): boolean => hasUnknownFlag || word.kind === 'pattern';
  const values = flags.flatMap((flag): Argument | [] => {
    const { safe, value } = flag;
    if (!safe) return flag;
    if (!value) return [];
    if (safe.value === 'path' || safe.value === 'directory') return value;
    // On BSD, all after the first plain argument are files.
    const isLate = known!.job.bundles && value.at > (operands[0]?.at ?? Infinity);
    return value.at > flag.at && (isLate || isDoubtful(value)) ? value : [];
  });
  const isText = (operand: Argument): boolean => kind === 'text' || operand === script;
  return [...values, ...operands.filter((operand) => !isText(operand) || isDoubtful(operand))];
}
