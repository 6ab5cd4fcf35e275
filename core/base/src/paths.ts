import { realpathSync } from 'node:fs';
import path from 'node:path';

/** Whether `inner` is `outer` or lies under it. `/r2` is not inside `/r`. */
export function isInside(inner: string, outer: string, paths: path.PlatformPath = path): boolean {
  const relative = paths.relative(outer, inner);
  return relative !== '..' && !relative.startsWith(`..${paths.sep}`) && !paths.isAbsolute(relative);
}

/** A path of this system as globs and results spell it. */
export function withSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

/** Resolves symlinks in as much of an absolute path as exists. */
export function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}
