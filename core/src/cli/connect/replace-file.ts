import { errorCode, realPath, writeFileAtomic } from '@vscode-mcp/base';
import { access, chmod, chown, constants, mkdir, readlink, stat } from 'node:fs/promises';
import path from 'node:path';

/** Atomically replaces a person's file, which keeps its symlinks, its permissions and its owner. */
export async function replaceFile(file: string, content: string): Promise<void> {
  const before = await stat(file).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
  // A rename would also replace a file that was made read-only.
  if (before) await access(file, constants.W_OK);
  const target = await targetOf(file);
  await mkdir(path.dirname(target), { recursive: true });
  await writeFileAtomic(target, content);
  if (!before) return;
  // Only root may give a file away, and only under sudo is there a need.
  if (process.getuid?.() === 0) await chown(target, before.uid, before.gid);
  await chmod(target, before.mode);
}

/** Follows links, also to a file that does not exist yet. */
async function targetOf(file: string): Promise<string> {
  const real = realPath(file);
  const link = await readlink(real).catch(() => undefined);
  return link === undefined ? real : targetOf(path.resolve(path.dirname(real), link));
}
