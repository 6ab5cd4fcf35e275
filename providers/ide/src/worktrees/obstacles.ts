// Why this window's language servers cannot be believed about a file in a git worktree.
import { checkoutOf, checkoutRootsOf, copyIn, inert, isInside, realPath } from '@vscode-mcp/base';
import { RecentMap } from '@vscode-mcp/base';
import path from 'node:path';
import { addedAnalysers } from '../languages/extensions';
import { byFamily, directServerOf, type Family } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { guests } from './guests';
import type { Lack, Visit } from './rules';

export interface Obstacle extends Lack {
  /** The server reads another checkout, so nothing that it says holds. */
  readonly needsWindow?: boolean;
}

const MAX_REMEMBERED = 200;
/** The worktrees and families that lacked something when they were last looked at. */
const lacking = new RecentMap<string, true>(MAX_REMEMBERED);
/** One call looks once. */
const visitsFor = new WeakMap<ResultBuilder, Map<string, Visit>>();

export async function obstacleTo(
  result: ResultBuilder,
  file: string,
): Promise<Obstacle | undefined> {
  return (await obstaclesTo(result, [file])).get(file);
}

/** By file. Those that are served well are left out. */
export async function obstaclesTo(
  result: ResultBuilder,
  files: readonly string[],
): Promise<Map<string, Obstacle>> {
  const found = new Map<string, Obstacle>();
  for (const [family, own] of byFamily(files)) {
    // Documents and data are checked one file at a time, wherever they lie.
    if (!family.syntax.prose) continue;
    const byFolder = new Map<string, Obstacle | undefined>();
    for (const file of own) {
      const folder = path.dirname(file);
      if (!byFolder.has(folder))
        byFolder.set(folder, await obstacleAt(result, family, realPath(folder)));
      if (byFolder.get(folder)) found.set(file, byFolder.get(folder)!);
    }
  }
  return found;
}

async function obstacleAt(
  result: ResultBuilder,
  family: Family,
  folder: string,
): Promise<Obstacle | undefined> {
  const own = checkoutOf(folder);
  if (!own) return undefined;
  const open = result.call.folders.map(realPath);
  const hosts = open.filter((it) => checkoutOf(it)?.repository === own.repository);
  const isGuest = hosts.length > 0 && hosts.every((it) => copyIn(own, it) !== it);
  if ((!isGuest && !own.isWorktree) || !isAnalysed(family)) return undefined;

  const { root } = own;
  const visits = visitsFor.get(result) ?? new Map<string, Visit>();
  const visit = visits.get(root) ?? {
    result,
    root,
    others: checkoutRootsOf(own).filter((it) => it !== root),
    isInWorkspace: open.some((it) => isInside(root, it)),
  };
  visitsFor.set(result, visits.set(root, visit));
  const name = `the git ${own.isWorktree ? 'worktree' : 'checkout'} ${inert(root, 300)}`;
  const copy = hosts.map((it) => copyIn(own, it)).find((it) => isInside(folder, it)) ?? root;
  if (isGuest && !family.worktrees?.isServedAsGuest?.(visit)) {
    guests.wantWindow(copy, family.name);
    return {
      needsWindow: true,
      reason: `${name} needs a window of its own, because this window's ${family.name} server reads another checkout. Run the project's own checker there, or ask the user to click its name under "Needs you" in VS Code's side bar`,
    };
  }
  if (isGuest && !visit.isInWorkspace) guests.serve(copy);

  const lack = own.isWorktree ? await family.worktrees?.lackAt?.(visit, folder) : undefined;
  const key = `${family.name} ${root}`;
  if (lack) lacking.set(key, true);
  // A server is slow to notice an installation by itself.
  else if (lacking.delete(key)) await directServerOf(family.languageIds[0]!)?.reload(result);
  return lack && { ...lack, reason: `${name} ${lack.reason}` };
}

/** Where no extension is, another window would not help. */
function isAnalysed({ languageIds }: Family): boolean {
  return languageIds.some((id) => directServerOf(id) || addedAnalysers(id).length > 0);
}
