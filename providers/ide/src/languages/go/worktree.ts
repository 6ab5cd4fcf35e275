import { existsSync } from 'node:fs';
import path from 'node:path';
import type { WorktreeRules } from '../worktree-rules';

/**
 * gopls builds a file with its own module only inside a workspace folder. Outside, it takes the
 * main checkout's packages. A go.work that the worktree lacks would join the main checkout's modules.
 */
export const GO_WORKTREES: WorktreeRules = {
  isServedAsGuest: ({ root, others, isInWorkspace }) =>
    isInWorkspace && (hasWorkFile(root) || !others.some(hasWorkFile)),
};

function hasWorkFile(folder: string): boolean {
  return existsSync(path.join(folder, 'go.work'));
}
