import { constants } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from '../../../kit/src/errors';
import { whenReleased } from '../atomic-file';

/** One change on disk, which happens wholly or not at all, and has an inverse. */
export type Step = WriteStep | MoveStep | FolderStep | ModeStep | LinkStep;

export interface WriteStep {
  readonly kind: 'write';
  readonly path: string;
  /** `undefined` stands for no file. */
  readonly before?: Buffer;
  readonly after?: Buffer;
  /** For a file that comes back after it was deleted. */
  readonly mode?: number;
}

export interface MoveStep {
  readonly kind: 'move';
  readonly from: string;
  readonly path: string;
}

export interface FolderStep {
  readonly kind: 'make folder' | 'remove folder';
  readonly path: string;
}

export interface ModeStep {
  readonly kind: 'mode';
  readonly path: string;
  readonly from: number;
  readonly to: number;
}

export interface LinkStep {
  readonly kind: 'make link' | 'remove link';
  readonly path: string;
  readonly target: string;
}

/** Somebody else wrote first. Working the edit out again may succeed. */
export class ConcurrentWrite extends Error {}

export function inverse(step: Step): Step {
  if (step.kind === 'write') return { ...step, before: step.after, after: step.before };
  if (step.kind === 'move') return { kind: 'move', from: step.path, path: step.from };
  if (step.kind === 'mode') return { ...step, from: step.to, to: step.from };
  if ('target' in step)
    return { ...step, kind: step.kind === 'make link' ? 'remove link' : 'make link' };
  return { kind: step.kind === 'make folder' ? 'remove folder' : 'make folder', path: step.path };
}

export function pathsOf(step: Step): string[] {
  if (step.kind === 'move') return [step.from, step.path];
  return step.kind.endsWith('folder') ? [] : [step.path];
}

/** Whether the disk is as the step expects to find it. */
export async function isDue(step: Step): Promise<boolean> {
  if (step.kind === 'write') return isSameBytes(await readIfThere(step.path), step.before);
  if (step.kind === 'mode') return (await modeOf(step.path)) === step.from;
  if (step.kind === 'make link') return !(await pathExists(step.path));
  if (step.kind === 'remove link')
    return (await fs.readlink(step.path).catch(() => undefined)) === step.target;
  if (step.kind !== 'move') return true;
  if (await isCaseChange(step.from, step.path)) return isSpelt(step.from);
  return (await pathExists(step.from)) && !(await pathExists(step.path));
}

export async function requireDue(step: Step): Promise<void> {
  if (await isDue(step)) return;
  throw new ConcurrentWrite('it changed on disk meanwhile, and the newer text would be lost');
}

/** Renaming a new file into place would get past a file's own protection. */
export async function requireWritable(file: string): Promise<void> {
  const { mode } = await fs.stat(file);
  // The superuser passes the first test on any file.
  const isDenied = await fs.access(file, constants.W_OK).catch(() => true);
  if (isDenied || !(mode & 0o222)) throw new Error('it is read-only');
}

export function perform(step: Step): Promise<void> {
  return whenReleased(async (isRepeat) => {
    // Whoever held the file may have been writing it.
    if (isRepeat) await requireDue(step);
    await attempt(step);
  });
}

async function attempt(step: Step): Promise<void> {
  if (step.kind === 'write') await write(step);
  else if (step.kind === 'move') await fs.rename(step.from, step.path);
  else if (step.kind === 'mode') await fs.chmod(step.path, step.to);
  else if (step.kind === 'make link') await fs.symlink(step.target, step.path);
  else if (step.kind === 'remove link') await fs.unlink(step.path);
  else if (step.kind === 'make folder') await fs.mkdir(step.path, { recursive: true });
  // A folder that has gained other files stays.
  else await fs.rmdir(step.path).catch(() => undefined);
}

async function write({ path: file, before, after, mode }: WriteStep): Promise<void> {
  if (!after) return fs.rm(file, { force: true });
  if (!before) return replace(file, after, mode);
  if ((await fs.stat(file)).nlink === 1) return replace(file, after);
  // A new file would part this name from its hard links.
  try {
    await overwrite(file, after);
  } catch (error) {
    await overwrite(file, before);
    throw error;
  }
}

/** The library writes once and ignores how much of it fitted, so the draft is filled here. */
function replace(file: string, content: Buffer, mode?: number): Promise<void> {
  const tmpfileCreated = (draft: string): Promise<void> => fs.writeFile(draft, content);
  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- It is awaited, whatever its type says.
  return writeFileAtomic(file, '', { mode, tmpfileCreated });
}

/** It frees no block until the end, so the old text still fits after a failure. */
export async function overwrite(file: string, content: Buffer): Promise<void> {
  await fs.writeFile(file, content, { flag: 'r+' });
  await fs.truncate(file, content.length);
}

/** Removes the half-written copy that a killed process left beside the file. */
export async function removeDrafts({ path: file, before, after }: WriteStep): Promise<void> {
  const real = await fs.realpath(file).catch(() => file);
  const folder = path.dirname(real);
  for (const name of await fs.readdir(folder).catch(() => [])) {
    const draft = path.join(folder, name);
    if (!draft.startsWith(real) || !/^\.\d{5,10}$/.test(draft.slice(real.length))) continue;
    const held = await readIfThere(draft).catch(() => undefined);
    const isOurs = held && [before, after].some((it) => it?.subarray(0, held.length).equals(held));
    if (isOurs) await fs.rm(draft);
  }
}

export async function readIfThere(file: string): Promise<Buffer | undefined> {
  try {
    return await fs.readFile(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw errorCode(error) === 'EISDIR' ? new Error('it is a folder') : error;
  }
}

async function modeOf(file: string): Promise<number | undefined> {
  const stats = await fs.lstat(file).catch(() => undefined);
  return stats && stats.mode & 0o7777;
}

export function pathExists(file: string): Promise<boolean> {
  return fs.lstat(file).then(Boolean, () => false);
}

/** Whether these are two spellings of one entry, on a file system that ignores case. */
export async function isCaseChange(from: string, to: string): Promise<boolean> {
  if (from === to || from.toLowerCase() !== to.toLowerCase()) return false;
  if (!(await pathExists(from)) || !(await pathExists(to))) return false;
  return !(await isSpelt(from)) || !(await isSpelt(to));
}

async function isSpelt(file: string): Promise<boolean> {
  return (await fs.readdir(path.dirname(file))).includes(path.basename(file));
}

export function isSameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** The file itself, or all the files in the folder. */
export async function filesUnder(top: string): Promise<string[]> {
  const stats = await fs.lstat(top).catch(() => undefined);
  if (!stats?.isDirectory()) return stats ? [top] : [];
  const names = await fs.readdir(top);
  return (await Promise.all(names.map((name) => filesUnder(path.join(top, name))))).flat();
}
