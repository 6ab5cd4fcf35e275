import { areTwins, attempt, checkoutOf, realPath } from '@vscode-mcp/base';
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import type { WorktreeRules } from '../worktree-rules';

const PLACES = ['compile_commands.json', 'build/compile_commands.json', 'compile_flags.txt'];
const HEAD_BYTES = 64 * 1024;

/** clangd keeps one index, in which two checkouts' functions are the same, so a guest is not served. */
export const C_WORKTREES: WorktreeRules = {
  lackAt({ root, others: [main] }, folder) {
    const database = databaseOver(folder);
    const isLacking = database
      ? areTwins(checkoutOf(root), checkoutOf(realPath(firstSourceIn(database))))
      : main !== undefined && databaseOver(path.join(main, path.relative(root, folder)));
    if (!isLacking) return undefined;
    return {
      reason: `has no compile_commands.json of its own, so its headers would be missed, or read from another checkout. Have the build write one there`,
    };
  },
};

/** The one that clangd finds. */
function databaseOver(folder: string): string | undefined {
  const found = PLACES.map((it) => path.join(folder, it)).find((it) => existsSync(it));
  return (
    found ?? (path.dirname(folder) === folder ? undefined : databaseOver(path.dirname(folder)))
  );
}

/** It tells whose database this is, which may be a copy or a link. The whole can be huge. */
function firstSourceIn(database: string): string {
  const head = attempt(() => headOf(database)) ?? '';
  const field = (name: string): string =>
    attempt(() => {
      const [, quoted] = new RegExp(String.raw`"${name}"\s*:\s*("(?:[^"\\]|\\.)*")`).exec(head)!;
      return JSON.parse(quoted!) as string;
    }) ?? '';
  return path.resolve(path.dirname(database), field('directory'), field('file'));
}

function headOf(file: string): string {
  const [descriptor, buffer] = [openSync(file, 'r'), Buffer.alloc(HEAD_BYTES)];
  try {
    return buffer.toString('utf8', 0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}
