// What a file becomes when some of a turn's hunks are taken out of it, or put back.
import { isBinary, type KeptVersion } from '../disk/version';
import type { Blobs } from '../store/blobs';
import type { Edit, Hunk, TurnFile } from '../store/turn';
import { bytesOf, linesOf, patched, place, type Patch, type Placed } from '../lines';

/** What is at a path: a file, a link or nothing. */
export type Body = FileBody | { readonly target: string } | undefined;

interface FileBody {
  readonly bytes: Buffer;
  readonly mode: number;
}

export type Direction = 'undo' | 'redo';

export interface Reworked {
  readonly body: Body;
  /** Why `body` must not be written. It is still good to look at. */
  readonly obstacle?: string;
}

const CHANGED = 'changed since, in the same lines';
const LOST = 'its earlier text is no longer kept';

export function rework(
  { edits }: TurnFile,
  chosen: ReadonlySet<Hunk>,
  direction: Direction,
  now: Body,
  blobs: Blobs,
): Reworked {
  let [body, obstacle]: [Body, string | undefined] = [now, undefined];
  for (const edit of direction === 'undo' ? edits.toReversed() : edits) {
    if (!edit.hunks.some((hunk) => chosen.has(hunk))) continue;
    const reworked = reworkEdit(edit, chosen, direction, body, blobs);
    [body, obstacle] = [reworked.body, obstacle ?? reworked.obstacle];
  }
  return { body, obstacle };
}

/** Where in these lines each of a file's open hunks stands. Those that are gone already are left out. */
export function openPlaces(
  { edits }: TurnFile,
  now: readonly string[],
  blobs: Blobs,
): (Placed & { hunk: Hunk })[] {
  return edits.flatMap((edit) => {
    const open = edit.hunks.filter(({ state }) => state === 'open');
    if (open.length > 0 && !open[0]!.lines)
      return { hunk: open[0]!, start: 0, end: now.length, lines: [], fit: 'clean' as const };
    const made = open.length > 0 && patchesFor(edit, new Set(open), blobs);
    const places = made ? place(made.base, now, made.patches) : [];
    return places.map((it, at) => ({ ...it, hunk: open[at]! })).filter(({ fit }) => fit !== 'done');
  });
}

/** `null`, if its bytes are gone from the store. */
export function bodyOf(version: KeptVersion | undefined, blobs: Blobs): Body | null {
  if (version?.type !== 'file') return version && { target: version.target };
  const bytes = blobs.read(version.hash);
  return bytes ? { bytes, mode: version.mode } : null;
}

export function isFile(body: Body | null): body is FileBody {
  return Boolean(body && 'bytes' in body);
}

export function isLink(body: Body): body is { readonly target: string } {
  return body !== undefined && !isFile(body);
}

export function hasSameContent(a: Body, b: Body): boolean {
  if (isFile(a) || isFile(b)) return isFile(a) && isFile(b) && a.bytes.equals(b.bytes);
  return a?.target === b?.target;
}

function reworkEdit(
  edit: Edit,
  chosen: ReadonlySet<Hunk>,
  direction: Direction,
  now: Body,
  blobs: Blobs,
): Reworked {
  const versions = direction === 'undo' ? [edit.after, edit.before] : [edit.before, edit.after];
  const [from, to] = versions.map((version) => bodyOf(version, blobs));
  if (from === null || to === null) return { body: now, obstacle: LOST };
  // The mode goes with the last of the hunks, unless somebody has set another since.
  const isWhole = edit.hunks.every((hunk) => chosen.has(hunk) || hunk.state === 'undone');
  const withMode = (bytes: Buffer, { mode }: { mode: number }): Body => ({
    bytes,
    mode: isWhole && isFile(from) && isFile(to) && mode === from.mode ? to.mode : mode,
  });

  if (!edit.hunks[0]?.lines) {
    if (isFile(now) && isFile(to) && (hasSameContent(from, to) || hasSameContent(now, to)))
      return { body: withMode(now.bytes, now) };
    const body = isFile(now) && isFile(to) ? withMode(to.bytes, now) : to;
    const isExpected = hasSameContent(now, from) || hasSameContent(now, to);
    return { body, obstacle: isExpected ? undefined : now ? 'changed since' : 'deleted since' };
  }
  if (!isFile(now) || isBinary(now.bytes))
    return { body: to, obstacle: now ? 'replaced since' : 'deleted or moved since' };
  const { base, patches } = patchesFor(edit, chosen, blobs)!;
  if (bytesOf(patched(base, patches)).equals(now.bytes)) return { body: withMode(now.bytes, now) };
  const lines = linesOf(now.bytes);
  const places = place(base, lines, patches).filter(({ fit }) => fit !== 'done');
  const result = patched(lines, places);
  // A line with no end would run into the one that somebody has put after it.
  const isJoining = result.slice(0, -1).some((line) => !line.endsWith('\n'));
  const isClean = !isJoining && places.every(({ fit }) => fit === 'clean');
  return { body: withMode(bytesOf(result), now), obstacle: isClean ? undefined : CHANGED };
}

/** The text as the edit has left it, less its undone hunks, and the patches that turn the chosen ones over. */
function patchesFor(
  { before, after, hunks }: Edit,
  chosen: ReadonlySet<Hunk>,
  blobs: Blobs,
): { base: string[]; patches: Patch[] } | undefined {
  const [was, is] = [bodyOf(before, blobs), bodyOf(after, blobs)];
  if (!isFile(was) || !isFile(is)) return undefined;
  const [old, made] = [linesOf(was.bytes), linesOf(is.bytes)];
  const [standing, patches]: [Patch[], Patch[]] = [[], []];
  let shift = 0;
  for (const hunk of hunks) {
    const [from, to, start, end] = hunk.lines!;
    const sides = [made.slice(start, end), old.slice(from, to)];
    const [present, other] = (hunk.state === 'undone' ? sides.reverse() : sides) as [
      string[],
      string[],
    ];
    standing.push({ start: from, end: to, lines: present });
    if (chosen.has(hunk))
      patches.push({ start: from + shift, end: from + shift + present.length, lines: other });
    shift += present.length - (to - from);
  }
  return { base: patched(old, standing), patches };
}
