import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from './data';
import { deepestFolder, deepestHolders } from './deepest-folder';
import { isInside, realPath } from './paths';

/** One working copy of a git repository: the main one, or a worktree. */
export interface Checkout {
  readonly root: string;
  /** The git folder that all copies of the repository share. */
  readonly repository: string;
  readonly isWorktree: boolean;
}

/** The checkout that holds a path. A submodule counts as part of the one around it. */
export function checkoutOf(file: string): Checkout | undefined {
  const entry = path.join(file, '.git');
  try {
    const stats = statSync(entry, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return { root: file, repository: realPath(entry), isWorktree: false };
    const link =
      stats && /^gitdir: (.*)[/\\]worktrees[/\\][^/\\]+$/m.exec(readFileSync(entry, 'utf8'));
    if (link)
      return { root: file, repository: realPath(path.resolve(file, link[1]!)), isWorktree: true };
  } catch {
    // The path is a file, or cannot be read.
  }
  return path.dirname(file) === file ? undefined : checkoutOf(path.dirname(file));
}

/** Whether these are two copies of one repository. */
export function areTwins(a: Checkout | undefined, b: Checkout | undefined): boolean {
  return Boolean(a && b && a.repository === b.repository && realPath(a.root) !== realPath(b.root));
}

/** The place in the checkout `own` that stands for a real path of another copy. Else the path itself. */
export function copyIn(own: Checkout | undefined, real: string): string {
  const other = own && checkoutOf(real);
  return areTwins(own, other) ? path.join(own!.root, path.relative(other!.root, real)) : real;
}

/** The real roots of all copies of a repository, as git has recorded them. The main one is first. */
export function checkoutRootsOf({ repository }: Checkout): string[] {
  const records = path.join(repository, 'worktrees');
  const worktrees = (attempt(() => readdirSync(records)) ?? []).flatMap((name) => {
    const link = attempt(() => readFileSync(path.join(records, name, 'gitdir'), 'utf8').trim());
    return link ? path.dirname(realPath(path.resolve(records, name, link))) : [];
  });
  const main = path.basename(repository) === '.git' ? [path.dirname(repository)] : [];
  return [...main, ...worktrees].filter((root) => checkoutOf(root)?.root === root);
}

/**
 * Of the windows that have a worktree's repository open, those that serve a real path in it best: the
 * worktree's own, else the main checkout's, else another worktree's. None for any other path.
 */
export function windowsOfWorktree<W>(
  real: string,
  windows: readonly W[],
  realFoldersOf: (window: W) => readonly string[],
): W[] {
  const own = checkoutOf(real);
  if (!own?.isWorktree) return [];
  const folders = windows.flatMap((window) =>
    realFoldersOf(window).flatMap((folder) => {
      const checkout = checkoutOf(folder);
      if (checkout?.repository !== own.repository) return [];
      const rank = checkout.root === own.root ? 0 : checkout.isWorktree ? 2 : 1;
      return { window, rank, copy: copyIn(own, folder) };
    }),
  );
  for (const rank of [0, 1, 2]) {
    const ranked = folders.filter((folder) => folder.rank === rank);
    const holding = deepestHolders(ranked, ({ copy }) => deepestFolder(real, [copy]));
    // The agent may work in the whole of a project, of which windows have parts.
    const found = holding.length > 0 ? holding : ranked.filter(({ copy }) => isInside(copy, real));
    if (found.length > 0) return [...new Set(found.map(({ window }) => window))];
  }
  return [];
}
