import type { CallContext } from '@vscode-mcp/api';
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/** Whether `inner` is `outer` or lies under it. `/r2` is not inside `/r`. */
export function isInside(inner: string, outer: string, paths: path.PlatformPath = path): boolean {
  const relative = paths.relative(outer, inner);
  return relative !== '..' && !relative.startsWith(`..${paths.sep}`) && !paths.isAbsolute(relative);
}

/** A path of this system as globs and results spell it. */
export function withSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

/** Resolves symlinks in as much of an absolute path as exists. */
export function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

/**
 * Where a command runs: in `cwd`, else in the workspace folder that holds the agent's
 * directory, else in the first, else at home.
 * @throws If that is not a directory.
 */
export function workingDirectory(call: CallContext, cwd?: string): string {
  const directory = cwd === undefined ? defaultDirectory(call) : call.resolvePath(cwd);
  let problem: string | undefined;
  try {
    if (!statSync(directory).isDirectory()) problem = 'is not a directory';
  } catch {
    problem = 'does not exist';
  }
  if (!problem) return directory;
  const choices = call.folders.length > 0 ? `, such as ${call.folders.join(' or ')}` : '';
  throw new Error(`The cwd ${directory} ${problem}. Give an existing directory${choices}.`);
}

function defaultDirectory({ client, projectFolders: folders }: CallContext): string {
  if (folders.length > 1 && client.directory !== undefined) {
    const agentDirectory = realPath(client.directory);
    const [deepest] = folders
      .filter((folder) => isInside(agentDirectory, realPath(folder)))
      .sort((a, b) => realPath(b).length - realPath(a).length);
    if (deepest) return deepest;
  }
  return folders[0] ?? homedir();
}
