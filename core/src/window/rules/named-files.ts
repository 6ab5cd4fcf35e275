// The files that a command's argument leads to.
import { attempt, realPath } from '@vscode-mcp/base';
import { readdirSync, statSync, type Dirent } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Word } from './words';

const MAX_MATCHES = 1000;
const MAX_WALKED = 20_000;
/** They hold other people's published code, or build output, and can be very large. */
const NOT_WALKED = /^(\.git|node_modules|\.venv|venv|target|__pycache__)$/;

/**
 * Every absolute path that a word may stand for, also as a part of it: `HEAD:.env`, `--file=.env`.
 * Nothing, where that cannot be told.
 */
export function filesNamedBy({ value, kind }: Word, directory: string): string[] | undefined {
  const parts = value.split(/[=@]|(?<!^[a-z]):|(?<=^[a-z]):(?![/\\])/i).slice(1);
  const found: string[] = [];
  for (const name of [value, ...parts.filter(Boolean)]) {
    if (/^~[^/\\]/.test(name)) return undefined;
    const full = name.replace(/^~/, homedir);
    const matches = kind === 'pattern' ? expand(full, directory) : [];
    if (!matches) return undefined;
    found.push(path.resolve(directory, full), ...matches);
    // After a link, `..` leads to the parent of its target.
    if (full.includes('..')) found.push(realPath(joined(directory, full)));
  }
  return found;
}

/** Where `cd` or `-C` leads. Nothing for a name that is not there, which `CDPATH` may supply. */
export function directoryNamedBy(word: Word, from: string): string | undefined {
  if (word.kind !== 'literal' || /^([-+]|~[^/\\])/.test(word.value)) return undefined;
  const name = word.value.replace(/^~/, homedir);
  const directory = path.resolve(from, name);
  // Shells differ on `..` after a link.
  if (name.includes('..') && realPath(joined(from, name)) !== realPath(directory)) return undefined;
  return attempt(() => (statSync(directory).isDirectory() ? directory : undefined));
}

/** The files under a folder, but for those in `NOT_WALKED`. Nothing, if they are too many. */
export function filesUnder(
  folder: string,
  enters: (name: string) => boolean,
): string[] | undefined {
  const files: string[] = [];
  const folders = [folder];
  for (const each of folders) {
    for (const entry of entriesIn(each)) {
      const file = path.join(each, entry.name);
      if (!entry.isDirectory()) files.push(file);
      else if (!NOT_WALKED.test(entry.name) && enters(entry.name)) folders.push(file);
    }
    if (files.length + folders.length > MAX_WALKED) return undefined;
  }
  return files;
}

export function entriesIn(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** What a shell finds for a pattern, and perhaps more. */
function expand(pattern: string, directory: string): string[] | undefined {
  // A shell may be set to follow `**` to any depth, and old ones match `..` with `.*`.
  if (/\*\*|(^|[/\\])\.[*?[]/.test(pattern)) return undefined;
  const { root } = path.parse(pattern);
  let found = [root || directory];
  for (const part of pattern.slice(root.length).split(path.sep === '/' ? '/' : /[/\\]/)) {
    // Windows has no rule that keeps `*` from matching a leading dot.
    const dot = process.platform === 'win32';
    const matches = /[*?[]/.test(part) && picomatch(loosely(part), { dot, nocase: true });
    found = found.flatMap((folder) =>
      (matches ? entriesIn(folder).map(({ name }) => name) : [part])
        .filter((name) => !matches || matches(name))
        .map((name) => joined(folder, name)),
    );
    if (found.length > MAX_MATCHES) return undefined;
  }
  return found.flatMap((file) => [
    path.resolve(file),
    ...(file.includes('..') ? [realPath(file)] : []),
  ]);
}

/** Shells and picomatch differ on brackets and on what is special, so each of those matches anything. */
function loosely(part: string): string {
  return part.replace(/\[.*\]|[^\w .-]/gu, '*').replace(/\*+/g, '*');
}

/** Unlike `path.join`, it leaves `..` for the system to follow. */
function joined(folder: string, name: string): string {
  return path.isAbsolute(name) ? name : `${folder.replace(/[/\\]$/, '')}${path.sep}${name}`;
}
