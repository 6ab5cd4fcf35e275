import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../../kit/src/errors';

const HELD_PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** A reader sees the old content or the new, never a part. The file is private by default. */
export async function writeFileAtomic(
  file: string,
  content: string | Uint8Array,
  mode = 0o600,
): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, content, { mode, flag: 'wx' });
    await whenReleased(() => rename(draft, file));
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw error;
  }
}

/**
 * Windows refuses to replace, move or remove a file that a scanner or a reader has open, and
 * nothing tells when that ends. So there a refused change is tried again, for about three seconds.
 */
export async function whenReleased<T>(
  change: (isRepeat: boolean) => Promise<T>,
  platform: NodeJS.Platform = process.platform,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await change(tries > 0);
    } catch (error) {
      const isHeld = platform === 'win32' && /^E(PERM|ACCES|BUSY)$/.test(errorCode(error) ?? '');
      if (!isHeld || tries === HELD_PAUSES_MS.length) throw error;
      await sleep(HELD_PAUSES_MS[tries]);
    }
  }
}
