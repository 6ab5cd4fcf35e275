// How changes become the edits of a turn.
import { isBinary, isSameVersion, type KeptVersion, type Version } from '../disk/version';
import type { Blobs } from '../store/blobs';
import { nameIn, type Edit, type Turn, type UnkeptFile } from '../store/turn';
import { differences, linesOf } from '../lines';

/** A change whose bytes are in the store. */
export interface LoggedChange {
  readonly file: string;
  readonly before?: Version;
  readonly after?: Version;
  readonly movedFrom?: string;
  readonly call?: string;
  readonly isUnsure?: boolean;
  /** The agent's tool named the file. */
  readonly isNamed?: boolean;
}

const MAX_MINOR = 50;

export function addToTurn(turn: Turn, changes: readonly LoggedChange[], blobs: Blobs): void {
  const files = new Map(turn.files.map((file) => [file.path, file]));
  const unkept = new Map(turn.unkept.map((file) => [file.path, file]));
  for (const change of changes) {
    const { before, after, call, isUnsure } = change;
    const name = nameIn(turn, change.file);
    const why =
      unkept.get(name)?.why ??
      [before, after].flatMap((it) => (it?.type === 'unkept' ? it.why : []))[0];
    const file = files.get(name) ?? { path: name, edits: [] };
    files.delete(name);
    if (why) {
      const isMinor = why === 'ignored' && !change.isNamed && unkept.get(name)?.isMinor !== false;
      unkept.set(name, { path: name, why, isMinor });
      continue;
    }
    const last = file.edits.at(-1);
    const follows =
      last &&
      isSameVersion(last.after, before) &&
      last.call === call &&
      Boolean(last.isUnsure) === Boolean(isUnsure) &&
      last.hunks.every(({ state }) => state === 'open');
    const from = follows ? file.edits.pop()!.before : (before as KeptVersion | undefined);
    if (!isSameVersion(from, after))
      file.edits.push({ ...editOf(from, after as KeptVersion | undefined, blobs), call, isUnsure });
    if (change.movedFrom) file.movedFrom = nameIn(turn, change.movedFrom);
    if (file.edits.length > 0) files.set(name, file);
  }
  turn.files = [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const isGone = (name: string | undefined): boolean =>
    Boolean(name && files.has(name) && !files.get(name)!.edits.at(-1)!.after);
  for (const file of turn.files)
    if (!isGone(file.movedFrom) || isGone(file.path)) delete file.movedFrom;
  const [minor, major] = [true, false].map((wanted): UnkeptFile[] =>
    [...unkept.values()].filter(({ isMinor }) => Boolean(isMinor) === wanted),
  );
  turn.unkept = [...major!, ...minor!.slice(0, MAX_MINOR)];
  if (changes.length > 0) turn.isReviewed = false;
}

/** A folder that came and went within the turn is neither. */
export function addFolders(turn: Turn, made: readonly string[], removed: readonly string[]): void {
  const [came, went] = [new Set(turn.madeFolders), new Set(turn.removedFolders)];
  for (const name of removed.map((it) => nameIn(turn, it))) if (!came.delete(name)) went.add(name);
  for (const name of made.map((it) => nameIn(turn, it))) if (!went.delete(name)) came.add(name);
  [turn.madeFolders, turn.removedFolders] = [[...came], [...went]];
}

function editOf(
  before: KeptVersion | undefined,
  after: KeptVersion | undefined,
  blobs: Blobs,
): Edit {
  const [old, made] = [before, after].map((version) => {
    const bytes = version?.type === 'file' ? blobs.read(version.hash) : undefined;
    return bytes && !isBinary(bytes) ? linesOf(bytes) : undefined;
  });
  const changed = differences(old ?? [], made ?? []);
  const isByLine = old && made && changed.length > 0;
  return {
    before,
    after,
    hunks: isByLine ? changed.map((lines) => ({ lines, state: 'open' })) : [{ state: 'open' }],
    added: changed.reduce((sum, [, , start, end]) => sum + end - start, 0),
    removed: changed.reduce((sum, [from, to]) => sum + to - from, 0),
  };
}
