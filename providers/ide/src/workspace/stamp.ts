import { statSync } from 'node:fs';

/** Differs after any write to the file. It is `undefined` where there is no such file. */
export function stampOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  } catch {
    return undefined;
  }
}
