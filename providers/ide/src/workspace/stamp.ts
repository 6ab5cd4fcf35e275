import { attempt } from '@vscode-mcp/base';
import { statSync } from 'node:fs';

/** Differs after any write to the file. It is `undefined` where there is no such file. */
export function stampOf(file: string): string | undefined {
  const stats = attempt(() => statSync(file, { throwIfNoEntry: false }));
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}
