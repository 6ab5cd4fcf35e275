// Whether a worktree's node_modules serve it. All paths are real.
import { areTwins, attempt, checkoutOf, inert, isObject, realPath } from '@vscode-mcp/base';
import { existsSync, readdirSync, readFileSync, type Dirent } from 'node:fs';
import path from 'node:path';

/**
 * A name that one of the packages would resolve to another checkout's sources. That happens where
 * node_modules is a link to the main checkout's, or where the worktree lies inside that checkout.
 */
export function packageLeadingOut(root: string, packages: readonly string[]): string | undefined {
  const own = checkoutOf(root);
  const leadsOut = (link: string): boolean => {
    const real = realPath(link);
    return !real.split(path.sep).includes('node_modules') && areTwins(own, checkoutOf(real));
  };
  const starts = [...new Set([root, ...packages])];
  for (const modules of new Set(starts.flatMap(moduleFoldersOf))) {
    for (const name of linksIn(modules)) {
      const link = path.join(modules, name);
      if (leadsOut(link) && starts.some((start) => resolve(start, name) === link))
        return inert(name);
    }
  }
  return undefined;
}

/**
 * A dependency that the worktree lacks and the main checkout has, or one of a root that has none.
 * One that both lack may be an example's, or new, and then the error about it is true.
 */
export function missingPackage(
  root: string,
  packages: readonly string[],
  inMain: (folder: string) => string,
): string | undefined {
  for (const folder of packages) {
    const names = dependenciesOf(folder);
    const missing = names.filter((name) => !resolve(folder, name));
    const isBare = folder === root && missing.length === names.length;
    const found = missing.find((name) => isBare || resolve(inMain(folder), name));
    // Yarn can serve packages without node_modules.
    if (found && !existsSync(path.join(root, '.pnp.cjs'))) return inert(found);
  }
  return undefined;
}

function dependenciesOf(folder: string): string[] {
  const file = path.join(folder, 'package.json');
  const manifest: unknown = attempt(() => JSON.parse(readFileSync(file, 'utf8')));
  const lists = isObject(manifest) ? [manifest.dependencies, manifest.devDependencies] : [];
  return lists.filter(isObject).flatMap(Object.keys);
}

function resolve(folder: string, name: string): string | undefined {
  return moduleFoldersOf(folder)
    .map((modules) => path.join(modules, name))
    .find((it) => existsSync(it));
}

function moduleFoldersOf(folder: string): string[] {
  const parent = path.dirname(folder);
  return [path.join(folder, 'node_modules'), ...(parent === folder ? [] : moduleFoldersOf(parent))];
}

function linksIn(modules: string): string[] {
  const entriesOf = (folder: string): Dirent[] =>
    (existsSync(folder) && attempt(() => readdirSync(folder, { withFileTypes: true }))) || [];
  const linksAmong = (entries: Dirent[]): string[] =>
    entries.flatMap((it) => (it.isSymbolicLink() && it.name[0] !== '.' ? it.name : []));
  const entries = entriesOf(modules);
  const scoped = entries
    .filter(({ name }) => name[0] === '@')
    .flatMap(({ name }) =>
      linksAmong(entriesOf(path.join(modules, name))).map((it) => `${name}/${it}`),
    );
  return [...linksAmong(entries), ...scoped];
}
