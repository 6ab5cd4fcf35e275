// What paths mean for one caller. One that works in a git worktree has its own copy of each file.
import type { CallContext } from '@vscode-mcp/api';
import { areTwins, checkoutOf, copyIn, realPath, type Checkout } from '@vscode-mcp/base';
import type { Folder } from '../ports';
import { displayPath, isRelative, resolvePath } from './workspace-paths';

export type CallerPaths = Pick<CallContext, 'projectFolders' | 'resolvePath' | 'displayPath'>;

/** @param openFolders Those of all windows. */
export function pathsFor(
  directory: string | undefined,
  folders: readonly Folder[],
  openFolders: () => readonly string[],
): CallerPaths {
  const ordinary = pathsIn(folders, folders);
  if (directory === undefined || folders.every((folder) => folder.path === directory))
    return ordinary;
  const own = checkoutOf(realPath(directory));
  if (!own) return ordinary;
  const isOwn = (folder: string): boolean => checkoutOf(realPath(folder))?.root === own.root;
  if (ordinary.projectFolders.some(isOwn)) {
    const kept = folders.filter((folder) => !areTwins(own, checkoutOf(realPath(folder.path))));
    if (kept.length === folders.length) return ordinary;
    // The window has several checkouts open, and a path that starts with a folder's name means that one.
    const isNamed = (given: string): boolean =>
      folders.some(({ name }) => given.split(/[/\\]/)[0] === name);
    const { projectFolders, resolvePath: resolveOwn } = pathsIn(kept, folders);
    return {
      projectFolders,
      resolvePath: (given) => (isNamed(given) ? ordinary.resolvePath(given) : resolveOwn(given)),
      displayPath: ordinary.displayPath,
    };
  }
  const copies = folders.map((folder) => folderIn(own, folder, folders));
  if (copies.every((copy, at) => copy === folders[at])) return ordinary;

  const callers = pathsIn(copies, folders);
  if (!openFolders().some(isOwn)) return callers;
  // It has a window of its own, so it may have come here on purpose.
  return {
    ...ordinary,
    displayPath: (file) => file,
    resolvePath(given) {
      if (!isRelative(given)) return ordinary.resolvePath(given);
      throw new Error(
        `"${given}" is ambiguous: you work in ${own.root}, and this window has another checkout of that repository. Give ${callers.resolvePath(given)} or ${ordinary.resolvePath(given)}.`,
      );
    },
  };
}

function folderIn(own: Checkout, folder: Folder, folders: readonly Folder[]): Folder {
  const real = realPath(folder.path);
  const copy = copyIn(own, real);
  return copy === real ? folder : { name: folder.name, path: resolvePath(copy, folders) };
}

function pathsIn(project: readonly Folder[], folders: readonly Folder[]): CallerPaths {
  return {
    projectFolders: project.map((folder) => folder.path),
    resolvePath: (given) => resolvePath(given, isRelative(given) ? project : folders),
    displayPath: (file) => displayPath(file, project),
  };
}
