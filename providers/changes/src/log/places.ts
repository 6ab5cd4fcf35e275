// Which folders an agent's tool can change. One that works in a git worktree has its own copy of each.
import { checkoutOf, copyIn, isInside, realPath } from '@vscode-mcp/base';
import path from 'node:path';

export interface Place {
  /** What is followed: a workspace folder, or its copy in a worktree. */
  readonly root: string;
  readonly folder: string;
}

export function placesAt(directory: string | undefined, folders: readonly string[]): Place[] {
  const own = directory === undefined ? undefined : checkoutOf(realPath(directory));
  const places = folders.map((folder): Place => {
    const real = realPath(folder);
    const copy = copyIn(own, real);
    if (copy === real) return { root: folder, folder };
    const open = folders.find((it) => realPath(it) === copy);
    return open ? { root: open, folder: open } : { root: copy, folder };
  });
  return places.filter(
    ({ root }, at) =>
      !places.some((it, index) => (it.root === root ? index < at : isInside(root, it.root))),
  );
}

/** The places of these files, each with its own as the place spells them. Others are left out. */
export function placesOf(
  files: readonly string[],
  folders: readonly string[],
): [Place, Set<string>][] {
  const found = new Map<string, [Place, Set<string>]>();
  for (const file of files) {
    const real = realPath(file);
    const places = placesAt(path.dirname(real), folders);
    const direct = places.find(({ root }) => isInside(real, realPath(root)));
    const place = direct ?? places.find(({ root }) => isInside(file, root));
    if (!place) continue;
    if (!found.has(place.root)) found.set(place.root, [place, new Set()]);
    found
      .get(place.root)![1]
      .add(direct ? path.join(place.root, path.relative(realPath(place.root), real)) : file);
  }
  return [...found.values()];
}
