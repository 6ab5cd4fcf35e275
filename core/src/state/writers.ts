// Whether the process that wrote a file still runs. Machines can share a home, and so a state folder.
import { errorCode, sha256 } from '@vscode-mcp/base';
import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { hostname, uptime } from 'node:os';

/** Where a pid means what it meant to the writer. Earlier versions wrote none. */
export interface Stamp {
  readonly machine?: unknown;
  /** Only Linux has it. It changes with each boot, and differs between containers. */
  readonly boot?: unknown;
}

const BOOT_SLACK_MS = 60_000;

export const STAMP = { machine: sha256(hostname()).slice(0, 12), boot: bootId() };

export function writerOf(
  pid: number,
  file: string,
  { machine, boot }: Stamp = {},
): 'alive' | 'ended' | 'elsewhere' {
  if (boot !== undefined && boot === STAMP.boot) return isRunning(pid) ? 'alive' : 'ended';
  const isOtherName = machine !== undefined && machine !== STAMP.machine;
  if (isOtherName && (boot ?? STAMP.boot) !== undefined) return 'elsewhere';
  // A Mac takes a new name from each network that it joins.
  if (isRunning(pid) && isFromThisBoot(file)) return 'alive';
  return isOtherName ? 'elsewhere' : 'ended';
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    // Windows says this of an elevated editor; elsewhere it means another user's process.
    return errorCode(error) === 'EPERM' && process.platform === 'win32';
  }
}

/** Wrong under WSL after a sleep, in which its uptime stands still. */
function isFromThisBoot(file: string): boolean {
  const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return writtenAt > Date.now() - uptime() * 1000 - BOOT_SLACK_MS;
}

function bootId(): string | undefined {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8');
    return sha256(boot + readlinkSync('/proc/self/ns/pid')).slice(0, 12);
  } catch {
    return undefined;
  }
}
