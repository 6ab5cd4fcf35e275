// An undo as steps for the writer. It touches only the files of the chosen hunks.
import { attempt, realPath, type Step } from '@vscode-mcp/base';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { modeOf, statsOf } from '../disk/stamps';
import { hashOf, MAX_FILE_BYTES } from '../disk/version';
import type { Blobs } from '../store/blobs';
import { hunksOf, nameIn, pathOf, type Hunk, type Turn, type TurnFile } from '../store/turn';
import {
  hasSameContent,
  isFile,
  isLink,
  rework,
  type Body,
  type Direction,
  type Reworked,
} from './rework';

export interface Obstacle {
  /** From the turn's root. */
  readonly path: string;
  readonly why: string;
}

export interface Rewrite {
  readonly file: string;
  readonly from: Body;
  readonly to: Body;
}

export interface UndoPlan {
  readonly rewrites: readonly Rewrite[];
  readonly steps: readonly Step[];
  /** With any, nothing may be written. */
  readonly obstacles: readonly Obstacle[];
}

export function planUndo(
  turn: Turn,
  chosen: ReadonlySet<Hunk>,
  direction: Direction,
  blobs: Blobs,
  hasUnsavedText: (file: string) => boolean,
): UndoPlan {
  const obstacles: Obstacle[] = [];
  const files = turn.files.filter((it) => hunksOf([it]).some((hunk) => chosen.has(hunk)));
  const rewrites = files.flatMap((each): Rewrite | [] => {
    const file = pathOf(turn, each);
    const from = isReachedDirectly(file, turn.root) ? bodyAt(file) : undefined;
    const { body: to, obstacle } =
      from === null
        ? { body: undefined, obstacle: 'replaced since' }
        : (direction === 'redo' && beforeLastUndo(each, chosen, from, blobs)) ||
          rework(each, chosen, direction, from, blobs);
    const why = hasUnsavedText(file) ? 'it has unsaved text' : obstacle;
    if (why) obstacles.push({ path: each.path, why });
    return why || from === null ? [] : { file, from, to };
  });

  const leaving = new Set(rewrites.flatMap(({ file, from, to }) => (from && !to ? file : [])));
  for (const { file } of rewrites.filter(({ from, to }) => to && !from)) {
    if (!isFree(file, turn.root, leaving))
      obstacles.push({
        path: nameIn(turn, file),
        why: 'something else is in its place',
      });
  }
  const isAll = hunksOf(turn.files).every(
    (hunk) => chosen.has(hunk) || (hunk.state === 'undone') === (direction === 'undo'),
  );
  const [made, removed] = [turn.madeFolders, turn.removedFolders].map((names) =>
    names.map((name) => path.join(turn.root, name)),
  );
  const [going, coming] = direction === 'undo' ? [made!, removed!] : [removed!, made!];
  return { rewrites, obstacles, steps: stepsOf(rewrites, turn.root, going, coming, isAll) };
}

export function indexesOf(file: TurnFile, chosen: ReadonlySet<Hunk>): number[] {
  return hunksOf([file]).flatMap((hunk, at) => (chosen.has(hunk) ? at : []));
}

function beforeLastUndo(
  file: TurnFile,
  chosen: ReadonlySet<Hunk>,
  now: Body,
  blobs: Blobs,
): Reworked | undefined {
  const { lastUndo } = file;
  if (!lastUndo || isLink(now) || lastUndo.to !== (now && hashOf(now.bytes))) return undefined;
  if (`${lastUndo.hunks}` !== `${indexesOf(file, chosen)}`) return undefined;
  if (!lastUndo.from) return { body: undefined };
  const bytes = blobs.read(lastUndo.from);
  // Somebody may have set another mode since.
  const { body } = rework(file, chosen, 'redo', now, blobs);
  const mode = now ? (isFile(body) ? body : now).mode : lastUndo.mode!;
  return bytes ? { body: { bytes, mode } } : undefined;
}

/** `null` stands for what we cannot read. A folder counts as nothing. */
export function bodyAt(file: string): Body | null {
  const stats = statsOf(file);
  if (!stats || stats.isDirectory()) return undefined;
  const read = (): Body =>
    stats.isSymbolicLink()
      ? { target: readlinkSync(file) }
      : { bytes: readFileSync(file), mode: modeOf(stats) };
  const isReadable = stats.isSymbolicLink() || (stats.isFile() && stats.size <= 2 * MAX_FILE_BYTES);
  return (isReadable && attempt(read)) || null;
}

/** Removals first, since a file and a folder can have changed places. A folder that has other files stays. */
function stepsOf(
  rewrites: readonly Rewrite[],
  root: string,
  going: readonly string[],
  coming: readonly string[],
  withEmptyFolders: boolean,
): Step[] {
  const [removals, writes]: [Step[], Step[]] = [[], []];
  for (const { file, from, to } of rewrites) {
    if (isFile(from) && isFile(to)) {
      if (!hasSameContent(from, to))
        writes.push({ kind: 'write', path: file, before: from.bytes, after: to.bytes });
      if (from.mode !== to.mode)
        writes.push({ kind: 'mode', path: file, from: from.mode, to: to.mode });
    } else if (!hasSameContent(from, to)) {
      if (isFile(from))
        removals.push({ kind: 'write', path: file, before: from.bytes, mode: from.mode });
      else if (from) removals.push({ kind: 'remove link', path: file, target: from.target });
      if (isFile(to)) writes.push({ kind: 'write', path: file, after: to.bytes, mode: to.mode });
      else if (to) writes.push({ kind: 'make link', path: file, target: to.target });
    }
  }
  const above = (steps: Step[]): Set<string> =>
    new Set(steps.flatMap((step) => foldersAbove(step.path, root)));
  const [emptied, needed] = [above(removals), above(writes)];
  const isLeft = new Set(removals.map((step) => step.path));
  const isReal = (folder: string): boolean => isReachedDirectly(folder, root);
  const unwanted = going.filter(
    (it) => (withEmptyFolders || emptied.has(it)) && !needed.has(it) && isReal(it),
  );
  const empty = withEmptyFolders ? coming.filter((it) => isFree(it, root, isLeft)) : [];
  const wanted = [...new Set([...needed, ...empty])].filter((it) => !statsOf(it)?.isDirectory());
  return [
    ...removals,
    ...unwanted
      .sort()
      .reverse()
      .map((folder): Step => ({ kind: 'remove folder', path: folder })),
    ...wanted.sort().map((folder): Step => ({ kind: 'make folder', path: folder })),
    ...writes,
  ];
}

/** Whether something can be made at this path once these files have gone. */
function isFree(file: string, root: string, leaving: ReadonlySet<string>): boolean {
  const isEmptied = (it: string): boolean =>
    statsOf(it)?.isDirectory()
      ? (attempt(() => readdirSync(it)) ?? []).every((name) => isEmptied(path.join(it, name)))
      : !statsOf(it) || leaving.has(it);
  const blocker = foldersAbove(file, root).findLast((it) => statsOf(it)?.isDirectory() === false);
  return blocker ? leaving.has(blocker) : isEmptied(file);
}

/** A link among its folders would lead to somebody else's file. */
function isReachedDirectly(file: string, root: string): boolean {
  const folder = path.dirname(file);
  return realPath(folder) === path.join(realPath(root), path.relative(root, folder));
}

/** The nearest first. */
function foldersAbove(file: string, root: string): string[] {
  const folder = path.dirname(file);
  return folder.length > root.length ? [folder, ...foldersAbove(folder, root)] : [];
}
