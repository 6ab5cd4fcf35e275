import { checkoutOf, copyIn } from '@vscode-mcp/base';
import path from 'node:path';
import { listFiles } from '../../search/workspace-search';
import type { Lack, Visit, WorktreeRules } from '../worktree-rules';
import { missingPackage, packageLeadingOut } from './installation';

const ADVICE = "Run the package manager's install there";

/** It holds for a whole worktree: a change in one package is missed in another that cannot see it. */
const lacks = new WeakMap<Visit, Promise<Lack | undefined>>();

/** The server finds a file's project from the file, wherever that lies. */
export const TYPESCRIPT_WORKTREES: WorktreeRules = {
  isServedAsGuest: () => true,
  lackAt: (visit) => lacks.get(visit) ?? lacks.set(visit, lackOf(visit)).get(visit),
};

async function lackOf({ result, root, others }: Visit): Promise<Lack | undefined> {
  const listed = await listFiles(result, { folders: [root], extensions: ['package.json'] });
  const packages = listed.filter((it) => path.basename(it) === 'package.json').map(path.dirname);
  const linked = packageLeadingOut(root, packages);
  if (linked) {
    return {
      reason: `has no dependencies of its own: its imports of ${linked} lead through node_modules into another checkout. ${ADVICE}`,
    };
  }
  const main = others[0] === undefined ? undefined : checkoutOf(others[0]);
  const missing = missingPackage(root, packages, (folder) => copyIn(main, folder));
  return missing === undefined
    ? undefined
    : { reason: `does not have its dependencies installed, such as ${missing}. ${ADVICE}` };
}
