import { processHasEnded, whenReleased } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOCK_LEASE_MS, LOCK_RETRY_MS } from '../delays';

/**
 * Runs `work` while no other process does for this file. Each lays its claim and then looks for
 * others, so a dead process's claim is never taken over, which two could do at once.
 */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  for (;;) {
    const claim = `${file}.${process.pid}.${randomUUID()}.lock`;
    await fs.writeFile(claim, '', { flag: 'wx' });
    try {
      if (!(await hasRival(file, claim))) return await work();
    } finally {
      await whenReleased(() => fs.rm(claim, { force: true }));
    }
    // At random, so that two that have met do not meet again.
    await sleep(Math.random() * LOCK_RETRY_MS);
  }
}

async function hasRival(file: string, ownClaim: string): Promise<boolean> {
  const folder = path.dirname(file);
  for (const name of await fs.readdir(folder)) {
    const claim = path.join(folder, name);
    if (claim === ownClaim || !claim.startsWith(`${file}.`) || !claim.endsWith('.lock')) continue;
    const laidAt = (await fs.stat(claim).catch(() => undefined))?.mtimeMs ?? 0;
    const pid = Number(name.split('.').at(-3));
    if (Math.abs(Date.now() - laidAt) < LOCK_LEASE_MS && !processHasEnded(pid)) return true;
    await fs.rm(claim, { force: true }).catch(() => undefined);
  }
  return false;
}
