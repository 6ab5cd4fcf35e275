// TypeScript's server edits no component file, and no import of one or of a style. Where such an
// import is a relative path, the disk alone tells what it has to become.
import { withSlashes } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Respelling } from '../symbol-support';

const RELATIVE_IMPORT =
  /(\b(?:from|import|require)\s*(?:\(\s*)?(["']))(\.\.?(?:\/[^"'?\\\n]*)?)(?=(?:\?[^"'\n]*)?\2)/g;
/** The endings that an import may leave out, in the compiler's order. */
const IMPLIED = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mjs', '.mts', '.json'];
/** An import names the file that a source is compiled to. */
const COMPILED = { '.ts': '.js', '.tsx': '.js', '.mts': '.mjs', '.cts': '.cjs' };
/** A new path with one of these would need an escape, or would mean something else. */
const UNSPELLABLE = /["'?\\\r\n]/;

export function respellImports(
  file: string,
  text: string,
  moved: (file: string) => string,
): Respelling[] {
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(({ 1: lead, 3: oldText, index }) => {
    const named = path.resolve(path.dirname(file), oldText!);
    const found = resolve(named);
    if (!found) return [];
    const [folder, target] = [path.dirname(moved(file)), moved(found)];
    const spelled = spelledLike(named, found, target);
    const isStillRight = path.resolve(folder, oldText!) === spelled;
    const relative = withSlashes(path.relative(folder, spelled)) || '.';
    const newText = /^\.\.?($|\/)/.test(relative) ? relative : `./${relative}`;
    const same = { offset: index + lead!.length, oldText: oldText!, newText: oldText! };
    return isStillRight ? same : UNSPELLABLE.test(newText) ? [] : { ...same, newText };
  });
}

function resolve(named: string): string | undefined {
  const sources = Object.entries(COMPILED).flatMap(([source, built]) =>
    named.endsWith(built) ? named.slice(0, -built.length) + source : [],
  );
  const implied = [named, path.join(named, 'index')].flatMap((stem) =>
    IMPLIED.map((ending) => stem + ending),
  );
  return [...sources, named, ...implied].find(isFile);
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The path that names `target` in the way that `named` names `found`. */
function spelledLike(named: string, found: string, target: string): string {
  if (named === found) return target;
  const ending = /(\.d)?\.\w+$/.exec(target)?.[0] ?? '';
  const stem = target.slice(0, target.length - ending.length);
  if (!found.startsWith(named)) return stem + (COMPILED[ending as keyof typeof COMPILED] ?? ending);
  if (!IMPLIED.includes(ending)) return target;
  const isFolder = path.dirname(found) === named && path.basename(stem) === 'index';
  return isFolder ? path.dirname(stem) : stem;
}
