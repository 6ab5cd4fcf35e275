// Why this window's language servers cannot be believed about a file in a git worktree.
import { checkoutOf, checkoutRootsOf, copyIn, inert, isInside, realPath } from '@vscode-mcp/base';
import { RecentMap, type Checkout } from '@vscode-mcp/base';
import path from 'node:path';
import { addedAnalysers } from '../languages/extensions';
import { byFamily, directServerOf, endingOf, type Family } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { guests } from '../workspace/guests';
import type { Lack, Visit } from '../languages/worktree-rules';

export interface Obstacle extends Lack {
  /** The server reads another checkout, so nothing that it says holds. */
  readonly needsWindow?: boolean;
}

interface PlacedVisit extends Visit {
  /** The window has another checkout of its repository open, and not this one. */
  readonly isGuest: boolean;
  /** Its copies of the window's folders. */
  readonly copies: readonly string[];
}

const isNotebook = (file: string): boolean => endingOf(file) === '.ipynb';
/** Its cells can be in any language. */
const NOTEBOOK = { name: 'notebook', languageIds: ['notebook'] };
const MAX_REMEMBERED = 200;
/** The worktrees and families that lacked something when they were last looked at. */
const lacking = new RecentMap<string, true>(MAX_REMEMBERED);
/** One call looks once. */
const visitsFor = new WeakMap<ResultBuilder, Map<string, PlacedVisit | undefined>>();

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
    const isCode = family.syntax.prose !== undefined;
    const byFolder = new Map<string, Obstacle | undefined>();
    for (const file of isCode ? own : own.filter(isNotebook)) {
      const folder = path.dirname(file);
      if (!byFolder.has(folder))
        byFolder.set(
          folder,
          await obstacleAt(result, isCode ? family : NOTEBOOK, realPath(folder)),
        );
      if (byFolder.get(folder)) found.set(file, byFolder.get(folder)!);
    }
  }
  return found;
}

async function obstacleAt(
  result: ResultBuilder,
  family: Pick<Family, 'name' | 'languageIds' | 'worktrees'>,
  folder: string,
): Promise<Obstacle | undefined> {
  const own = checkoutOf(folder);
  const visit = own && visitTo(result, own);
  if (!visit || (family !== NOTEBOOK && !isAnalysed(family))) return undefined;
  const { root, isGuest, copies } = visit;
  const name = `the git ${own.isWorktree ? 'worktree' : 'checkout'} ${inert(root, 300)}`;
  const copy = copies.find((it) => isInside(folder, it)) ?? root;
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

/** Nothing, for a main checkout in its own window. */
function visitTo(result: ResultBuilder, own: Checkout): PlacedVisit | undefined {
  const { root } = own;
  const visits = visitsFor.get(result) ?? new Map<string, PlacedVisit | undefined>();
  visitsFor.set(result, visits);
  if (visits.has(root)) return visits.get(root);
  const open = result.call.folders.map(realPath);
  const hosts = open.filter((it) => checkoutOf(it)?.repository === own.repository);
  const copies = hosts.map((it) => copyIn(own, it));
  const isGuest = hosts.length > 0 && copies.every((copy, at) => copy !== hosts[at]);
  if (!isGuest && !own.isWorktree) return void visits.set(root, undefined);
  const others = checkoutRootsOf(own).filter((it) => it !== root);
  const isInWorkspace = open.some((it) => isInside(root, it));
  return visits.set(root, { result, root, others, isInWorkspace, isGuest, copies }).get(root);
}

/** Where no extension is, another window would not help. */
function isAnalysed({ languageIds }: Pick<Family, 'languageIds'>): boolean {
  return languageIds.some((id) => directServerOf(id) || addedAnalysers(id).length > 0);
}
