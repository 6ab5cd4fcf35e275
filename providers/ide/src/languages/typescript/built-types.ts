// Packages of one repository often know each other by built `.d.ts` files. To TypeScript, a name
// there and the source that it was built from are then two symbols.
import { existsSync } from 'node:fs';
import path from 'node:path';

const DECLARATIONS = /\.d\.[cm]?ts$/;
const SOURCES = /(\.d)?\.[cm]?[jt]sx?$/;

export function isDeclarationFile(file: string): boolean {
  return DECLARATIONS.test(file);
}

/** The nearest folder with a package.json. */
export function packageOf(file: string): string | undefined {
  const folder = path.dirname(file);
  if (folder === file) return undefined;
  return existsSync(path.join(folder, 'package.json')) ? folder : packageOf(folder);
}

/** Which of its package's files `dist/x/a.d.ts` was built from: `src/x/a.ts` before `src/a.ts`. */
export function sourceOf(
  declarations: string,
  root: string,
  candidates: readonly string[],
): string | undefined {
  const partsOf = (file: string): string[] =>
    path.relative(root, file).replace(SOURCES, '').split(path.sep).reverse();
  const built = partsOf(declarations);
  const fits = candidates.flatMap((file) => {
    const parts = partsOf(file);
    // The outermost folder is the one that the build replaces.
    const kept = parts.slice(0, Math.max(parts.length - 1, 1));
    if (isDeclarationFile(file) || kept.some((part, index) => part !== built[index])) return [];
    return { file, score: kept.length * 2 + Number(/tsx?$/.test(file)) };
  });
  return fits.sort((a, b) => b.score - a.score)[0]?.file;
}
