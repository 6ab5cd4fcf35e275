import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const root = path.resolve(__dirname, '../..');

const scratchFolders = [];
// Through `exit`, where editors and scratch folders are cleared.
process.on('SIGTERM', () => process.exit(1));
process.on('exit', () => {
  for (const folder of scratchFolders) {
    try {
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      // Windows keeps a folder that some process still stands in.
      if (error.code !== 'EBUSY') throw error;
    }
  }
});

/** A new private folder holding `files` (relative path to content), removed when the tests end. */
export function scratch(files = {}, name = 'project') {
  const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'vsmcp-')));
  scratchFolders.push(parent);
  const folder = path.join(parent, name);
  fs.mkdirSync(folder, { recursive: true });
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries<string | Buffer>(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/** Waits until `check` gives something truthy, and returns that. */
export async function until(what, check, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(20);
  }
}

/** A step that later tests build on. It runs once, for the first that asks, so that each passes alone. */
export function prerequisite(step) {
  let done;
  return () => (done ??= step());
}

/** A zombie counts as dead: a container's first process may never reap it. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return (
      process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
    );
  } catch {
    return false;
  }
}

/** A free port below the ephemeral range, where no other socket lands on it by chance. */
export async function freePort(): Promise<number> {
  for (;;) {
    // `fetch` refuses port 10080.
    const port = 10_100 + Math.floor(Math.random() * 16_900);
    const server = net.createServer();
    const isFree = await new Promise((resolve) => {
      server.once('error', () => resolve(false));
      server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
    });
    if (isFree) return port;
  }
}
