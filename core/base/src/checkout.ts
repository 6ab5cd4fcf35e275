import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { realPath } from './paths';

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
