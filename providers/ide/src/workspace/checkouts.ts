import { areTwins, checkoutOf, isInside } from '@vscode-mcp/base';
import path from 'node:path';

// A git worktree is a second copy of the project, and no answer or edit may mix the two.

/** Tells the files that lie in another copy than `subject` does. */
export function inOtherCheckout(subject: string): (file: string) => boolean {
  const own = checkoutOf(subject);
  const verdicts = new Map<string, boolean>();
  return (file) => {
    const folder = path.dirname(file);
    if (own && !verdicts.has(folder)) verdicts.set(folder, areTwins(own, checkoutOf(folder)));
    return verdicts.get(folder) ?? false;
  };
}

/** The folders to search for what concerns this file. */
export function foldersAround(file: string, folders: readonly string[]): string[] {
  const own = checkoutOf(file);
  const around = folders.map((folder) => {
    const other = checkoutOf(folder);
    return areTwins(own, other) ? path.join(own!.root, path.relative(other!.root, folder)) : folder;
  });
  const isCovered = around.some((folder) => isInside(file, folder));
  return [...new Set(isCovered || !own?.isWorktree ? around : [...around, own.root])];
}
