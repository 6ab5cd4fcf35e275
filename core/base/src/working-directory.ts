import type { CallContext } from '@vscode-mcp/api';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { deepestFolder, deepestHolders } from './deepest-folder';
import { realPath } from './paths';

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

function defaultDirectory({ client: { directory }, projectFolders: folders }: CallContext): string {
  const [holder] =
    folders.length > 1 && directory !== undefined
      ? deepestHolders(folders, (folder) => deepestFolder(realPath(directory), [realPath(folder)]))
      : [];
  return holder ?? folders[0] ?? homedir();
}
