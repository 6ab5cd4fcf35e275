import { deepestFolder, deepestHolders, isInside, realPath, withSlashes } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Folder } from '../ports';

/** See `CallContext.resolvePath`. */
export function resolvePath(given: string, folders: readonly Folder[]): string {
  if (given.includes('\0')) throw new Error('A path cannot hold a NUL character.');
  const absolute = asAbsolute(given);
  if (absolute !== undefined) return inFolderSpelling(absolute, folders);

  const [first] = folders;
  if (!first) {
    throw new Error(
      `This window has no folder for "${given}" to be relative to. Give an absolute path.`,
    );
  }
  return folders.length === 1 ? path.resolve(first.path, given) : resolveAmong(given, folders);
}

/** As `resolvePath`, but every path outside the workspace gets one answer, whatever is there. */
export function resolveInside(given: string, folders: readonly Folder[]): string {
  const assertInside = (file: string): string => {
    const real = realPath(file);
    if (folders.some((folder) => isInside(real, realPath(folder.path)))) return file;
    throw new Error(
      'That path is outside the workspace, which an endpoint with no token cannot reach. Use "vscode-mcp bridge" for it.',
    );
  };
  // Before the choice among several folders, which looks at what exists.
  if (isRelative(given)) Object.values(readingsOf(given, folders)).flat().forEach(assertInside);
  return assertInside(resolvePath(given, folders));
}

/** See `CallContext.displayPath`. */
export function displayPath(file: string, folders: readonly Folder[]): string {
  const spelt = inFolderSpelling(file, folders);
  const [folder] = deepestHolders(folders, (each) => deepestFolder(spelt, [each.path]));
  if (!folder) return file;

  const relative = withSlashes(path.relative(folder.path, spelt));
  if (folders.length > 1 && !hasUsableName(folder, folders)) return spelt;
  const short = folders.length > 1 ? path.posix.join(folder.name, relative) : relative || '.';
  // A file named `~` or `file:` must not be read back as something else.
  return isRelative(short) ? short : spelt;
}

export function isRelative(given: string): boolean {
  return asAbsolute(given) === undefined;
}

function asAbsolute(given: string): string | undefined {
  // Under SSH or in a browser, the editor's own URIs name this machine as the authority.
  const uri = /^(?:file:(?=\/)|vscode-remote:\/\/[^/]*)(.*)$/is.exec(given);
  if (uri) return pathOfUri(given, uri[1]!);
  if (/^[a-z][\w+.-]+:\/\//i.test(given)) {
    throw new Error(`"${given}" is not on disk. Give a path or a file: URI.`);
  }
  if (/^~($|[/\\])/.test(given)) return path.join(homedir(), given.slice(1));
  return path.isAbsolute(given) ? path.resolve(given) : undefined;
}

function pathOfUri(given: string, rest: string): string {
  // Agents often leave these unescaped, and dropping the tail would name another file.
  const escaped = rest.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent);
  try {
    return path.resolve(fileURLToPath(`file:${escaped}`));
  } catch {
    throw new Error(`"${given}" is not a valid file URI. Give a path instead.`);
  }
}

/** The editor takes a file reached through a symlinked folder for another file. */
function inFolderSpelling(file: string, folders: readonly Folder[]): string {
  if (folders.some((folder) => isInside(file, folder.path))) return file;
  const real = realPath(file);
  for (const folder of folders) {
    const realFolder = realPath(folder.path);
    if (isInside(real, realFolder)) return path.join(folder.path, path.relative(realFolder, real));
  }
  return file;
}

/** A relative path may start with a folder's name, or lie in any folder. */
function readingsOf(
  given: string,
  folders: readonly Folder[],
): Record<'named' | 'plain', string[]> {
  const [head, ...rest] = withSlashes(given).split('/');
  const named = folders
    .filter((folder) => folder.name === head)
    .map((folder) => path.join(folder.path, ...rest));
  const plain = [...new Set(folders.map((folder) => path.resolve(folder.path, given)))];
  return { named, plain };
}

function resolveAmong(given: string, folders: readonly Folder[]): string {
  const { named, plain } = readingsOf(given, folders);
  // Results print a folder's name first, so that reading wins wherever it exists.
  const candidates = [named.filter(existsSync), plain.filter(existsSync), named, plain].find(
    (paths) => paths.length > 0,
  )!;
  if (candidates.length === 1) return path.resolve(candidates[0]!);
  const problem = existsSync(candidates[0]!)
    ? 'is ambiguous: it is in several workspace folders'
    : 'does not exist in any workspace folder';
  const choices = candidates.map((file) => displayPath(file, folders)).join(', ');
  throw new Error(`"${given}" ${problem}. Name the folder too: ${choices}.`);
}

function hasUsableName({ name }: Folder, folders: readonly Folder[]): boolean {
  const isSegment = !/[/\\]|^\.{0,2}$/.test(name);
  return isSegment && folders.filter((other) => other.name === name).length === 1;
}
