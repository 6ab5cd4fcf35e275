// Holds what the agent was told against the checker's errors before and after an edit.

const ERROR = /^(?<file>\S.*?):(?<line>\d+):\d+ error (?<message>.*)/gm;
const MARKER = /\[(?:not analysed|may be stale|incomplete)\b.*/g;
/** The list was too long to print. That leaves no doubt, so it is counted apart from the markers. */
const CUT = /^\[incomplete: (\d+) more\b/;

function grouped(errors) {
  const groups = new Map();
  for (const error of errors) {
    // A message may name another place, which moves too.
    const key = `${error.file} ${error.message.replace(/(?<=\bline |\w:)\d+/g, '')}`;
    groups.set(key, [...(groups.get(key) ?? []), error]);
  }
  return groups;
}

/** A file's errors of one message, where there are more than before. Any `added` of them may be the new ones. */
function newErrors(before, after) {
  const old = grouped(before);
  return [...grouped(after)]
    .map(([key, errors]) => ({ errors, added: errors.length - (old.get(key)?.length ?? 0) }))
    .filter(({ added }) => added > 0);
}

/** `untold` are new errors that were not told, and `falseAlarms` are told errors that are not new or not there. */
export function judge(
  { isExact = false, stopsEarly = false, otherBuild = undefined },
  before,
  after,
  text,
) {
  const told = [...text.matchAll(ERROR)].map(({ groups }) => ({
    ...groups,
    line: Number(groups.line),
  }));
  const notes: string[] = text.match(MARKER) ?? [];
  // The list at the turn's end has all the earlier ones in it.
  const unlisted = Math.max(0, ...notes.map((note) => Number(CUT.exec(note)?.[1] ?? 0)));
  const agree = (ours, theirs) =>
    [theirs.file, theirs.unit].includes(ours.file) && (!isExact || ours.line === theirs.line);
  const groups = newErrors(before, after);

  const absent = groups.flatMap(({ errors, added }) => {
    const left = errors.filter((theirs) => !told.some((ours) => agree(ours, theirs)));
    return left.slice(0, Math.max(added - (errors.length - left.length), 0));
  });
  const places = new Set(absent.map(({ file, line }) => (isExact ? `${file}:${line}` : file)));
  const unconfirmed = told.filter(
    (ours) => !groups.some(({ errors }) => errors.some((theirs) => agree(ours, theirs))),
  );
  // Behind a checker's first failure, it can judge only whether the error was there before.
  const isBeyond = (ours) =>
    otherBuild?.test(ours.message) ||
    (stopsEarly && groups.length > 0 && !before.some((old) => agree(ours, old)));
  return {
    isBreak: groups.length > 0,
    isCut: unlisted > 0,
    untold: places.size > unlisted ? absent : [],
    falseAlarms: unconfirmed.filter((ours) => !isBeyond(ours)),
    unjudged: unconfirmed.filter(isBeyond),
    markers: notes.filter((note) => !CUT.test(note)),
  };
}
