import type { CallContext } from '@vscode-mcp/api';
import {
  areTwins,
  checkoutOf,
  checkoutRootsOf,
  copyIn,
  isInside,
  realPath,
} from '@vscode-mcp/base';
import type { Checkout } from '@vscode-mcp/base';
import path from 'node:path';

// A git worktree is a second copy of the project, and no answer or edit may mix the two.

/** Tells the files that lie in another copy than `subject` does. */
export function inOtherCheckout(subject: string): (file: string) => boolean {
  return inTwinOf([checkoutOf(subject)]);
}

/** Tells the files that lie in another copy than the one that the caller works in. */
export function foreignTo({ client, projectFolders }: CallContext): (file: string) => boolean {
  const open = projectFolders.map((folder) => checkoutOf(realPath(folder)));
  // The window may have a folder that holds several checkouts, and is none itself.
  const own = client.directory === undefined ? undefined : checkoutOf(realPath(client.directory));
  return inTwinOf(open.some((it) => areTwins(it, own)) ? open : [...open, own]);
}

/** The other copies that lie under this folder, as paths from it. */
export function checkoutsUnder(folder: string): string[] {
  const real = realPath(folder);
  const own = checkoutOf(real);
  return (own ? checkoutRootsOf(own) : [])
    .filter((root) => root !== real && isInside(root, real))
    .map((root) => path.relative(real, root));
}

/** The folders to search for what concerns this file. */
export function foldersAround(file: string, folders: readonly string[]): string[] {
  const own = checkoutOf(file);
  const around = folders.map((folder) => copyIn(own, folder));
  const isCovered = around.some((folder) => isInside(file, folder));
  return [...new Set(isCovered || !own?.isWorktree ? around : [...around, own.root])];
}

function inTwinOf(checkouts: readonly (Checkout | undefined)[]): (file: string) => boolean {
  const own = checkouts.filter((it) => it !== undefined);
  const verdicts = new Map<string, boolean>();
  return (file) => {
    const folder = path.dirname(file);
    if (own.length > 0 && !verdicts.has(folder)) {
      const other = checkoutOf(folder);
      const copies = own.filter(({ repository }) => repository === other?.repository);
      verdicts.set(folder, copies.length > 0 && copies.every((it) => areTwins(it, other)));
    }
    return verdicts.get(folder) ?? false;
  };
}
