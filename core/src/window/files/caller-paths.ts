// What paths mean for one caller. One that works in a git worktree has its own copy of each file.
import type { CallContext } from '@vscode-mcp/api';
import { areTwins, checkoutOf, realPath, type Checkout } from '@vscode-mcp/base';
import path from 'node:path';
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
  if (directory === undefined || folders.some((folder) => folder.path === directory))
    return ordinary;
  const own = checkoutOf(realPath(directory));
  if (!own) return ordinary;
  const isOwn = (folder: string): boolean => checkoutOf(realPath(folder))?.root === own.root;
  if (ordinary.projectFolders.some(isOwn)) return ordinary;
  const copies = folders.map((folder) => copyIn(own, folder, folders));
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

function copyIn(own: Checkout, folder: Folder, folders: readonly Folder[]): Folder {
  const real = realPath(folder.path);
  const other = checkoutOf(real);
  if (!areTwins(own, other)) return folder;
  const copy = path.join(own.root, path.relative(other!.root, real));
  return { name: folder.name, path: resolvePath(copy, folders) };
}

function pathsIn(project: readonly Folder[], folders: readonly Folder[]): CallerPaths {
  return {
    projectFolders: project.map((folder) => folder.path),
    resolvePath: (given) => resolvePath(given, isRelative(given) ? project : folders),
    displayPath: (file) => displayPath(file, project),
  };
}
