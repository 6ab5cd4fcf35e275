// Where the workspace ends, for what may run or be read unasked.
import { checkoutOf, copyIn, isInside, realPath } from '@vscode-mcp/base';

/** Whether a file, once links are followed, is in one of the folders or in a worktree's copy of one. */
export function isInWorkspace(file: string, folders: readonly string[]): boolean {
  const real = realPath(file);
  // A real path holds no link, so a folder that holds it is real as well.
  if (folders.some((folder) => isInside(real, folder))) return true;
  const own = checkoutOf(real);
  return folders
    .map(realPath)
    .some((folder) => isInside(real, folder) || isInside(real, copyIn(own, folder)));
}

/** git runs the hooks and the programs that are named in there. */
export function isInGitFolder(file: string): boolean {
  return [file, realPath(file)].some((each) => /[/\\]\.git([/\\]|$)/i.test(each));
}
