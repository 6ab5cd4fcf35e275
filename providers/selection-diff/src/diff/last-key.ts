import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { PS_TIMEOUT_MS } from '../delays';

/**
 * When a key was last read from the terminal of this process, as `w` tells it. Linux notes the
 * first in each 8 seconds. Windows does not tell.
 */
export async function lastKeyAt(pid: number | undefined): Promise<number | undefined> {
  if (!pid || process.platform === 'win32') return undefined;
  try {
    const args = ['-o', 'tty=', '-p', String(pid)];
    const { stdout } = await promisify(execFile)('ps', args, { timeout: PS_TIMEOUT_MS });
    return (await stat(`/dev/${stdout.trim()}`)).atimeMs;
  } catch {
    return undefined;
  }
}
