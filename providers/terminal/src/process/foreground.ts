// What a shell's foreground job is doing, from Linux's /proc. Elsewhere, next to nothing is known.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { open, readdir, readFile, readlink } from 'node:fs/promises';
import { promisify } from 'node:util';

/**
 * - `shell`, `program`: the shell itself, or a program, is blocked reading the terminal.
 * - `no`: nothing is.
 * - `unknown`: the system does not tell, or a program waits for the network as well.
 */
export type InputReader = 'shell' | 'program' | 'no' | 'unknown';

type WaitingCall = 'read' | 'select' | 'poll' | 'epoll';

const SYSCALLS: Partial<Record<string, Record<string, WaitingCall>>> = {
  x64: {
    ...{ 0: 'read', 19: 'read', 23: 'select', 270: 'select', 7: 'poll', 271: 'poll' },
    ...{ 232: 'epoll', 281: 'epoll', 441: 'epoll' },
  },
  arm64: { 63: 'read', 65: 'read', 72: 'select', 73: 'poll', 22: 'epoll', 441: 'epoll' },
};
const MAX_PROCESSES = 100;
const MAX_DESCRIPTORS = 256;
const READABLE = 1;

export async function findReader(shell: number | undefined): Promise<InputReader> {
  const terminal = await readlink(`/proc/${shell}/fd/0`).catch(() => undefined);
  const members = terminal && SYSCALLS[process.arch] ? await foreground(shell!) : [];
  let verdict: InputReader = members.length > 0 ? 'no' : 'unknown';
  for (const pid of members) {
    for (const thread of await threadsOf(pid)) {
      try {
        const files = await awaitedFiles(pid, thread);
        if (!files.some((file) => file === terminal || file === '/dev/tty')) continue;
        if (pid === shell) return 'shell';
        if (!files.some((file) => file.startsWith('socket:'))) return 'program';
        verdict = 'unknown';
      } catch {
        // Another user's process, or a kernel that keeps system calls private.
        const channel = await text(`/proc/${pid}/task/${thread}/wchan`);
        if (!/nanosleep|do_wait|pipe_|futex|sigsuspend/.test(channel)) verdict = 'unknown';
      }
    }
  }
  return verdict;
}

/** The command line of the job to which the shell has handed its terminal, if any. */
export function foregroundJob(shell: number | undefined): string | undefined {
  try {
    const { group, foregroundGroup } = parseStat(readFileSync(`/proc/${shell}/stat`, 'latin1'));
    if (group === foregroundGroup) return undefined;
    return readFileSync(`/proc/${foregroundGroup}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
  } catch {
    return undefined;
  }
}

/** The words of the shell's own process, then of the others that have its terminal. `ps` gives the first. */
export async function commandLines(shell: number | undefined): Promise<string[][]> {
  if (!shell || process.platform === 'win32') return [];
  if (process.platform !== 'linux') {
    const args = ['-ww', '-o', 'args=', '-p', String(shell)];
    const { stdout } = await promisify(execFile)('ps', args).catch(() => ({ stdout: '' }));
    return [stdout.trim().split(/ (?=-|\/)/)];
  }
  const read = (pid: number): Promise<string> =>
    readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
  const lines = await Promise.all([...new Set([shell, ...(await foreground(shell))])].map(read));
  return lines.map((line) => line.split('\0').filter(Boolean));
}

/** How often the shell itself has read, from any file. At a prompt, it grows with each key. */
export function readCount(shell: number | undefined): number | undefined {
  try {
    return Number(
      /^syscr: (\d+)/m.exec(readFileSync(`/proc/${shell}/task/${shell}/io`, 'latin1'))![1],
    );
  } catch {
    return undefined;
  }
}

/** The ids of the machine's processes. */
export function processIds(): Set<string> | undefined {
  if (process.platform !== 'linux') return undefined;
  return new Set(readdirSync('/proc').filter((name) => /^\d+$/.test(name)));
}

/** Whether a process with this variable in its environment lives, beside those that are `known`. */
export async function hasNewProcess(mark: string, known: Set<string>): Promise<boolean> {
  for (const pid of processIds() ?? []) {
    if (!known.has(pid) && (await text(`/proc/${pid}/environ`)).includes(mark)) return true;
  }
  return false;
}

/** How much a shell and its descendants have written, to any file. */
export async function bytesWritten(shell: number | undefined): Promise<number | undefined> {
  let total = 0;
  for (const pid of await family(shell)) {
    const written = /^wchar: (\d+)/m.exec(await text(`/proc/${pid}/io`));
    if (!written) return undefined;
    total += Number(written[1]);
  }
  return total || undefined;
}

async function foreground(shell: number): Promise<number[]> {
  const members = await Promise.all(
    (await family(shell)).map(async (pid) => {
      const { state, group, foregroundGroup } = parseStat(await text(`/proc/${pid}/stat`));
      return group && group === foregroundGroup && state !== 'Z' ? [pid] : [];
    }),
  );
  return members.flat();
}

function parseStat(stat: string): Partial<Record<'state' | 'group' | 'foregroundGroup', string>> {
  // The name before these fields may hold spaces and brackets.
  const [state, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state, group, foregroundGroup };
}

async function family(shell: number | undefined): Promise<number[]> {
  const pids = shell === undefined ? [] : [shell];
  for (const pid of pids) {
    if (pids.length >= MAX_PROCESSES) break;
    const lists = await Promise.all(
      (await threadsOf(pid)).map((thread) => text(`/proc/${pid}/task/${thread}/children`)),
    );
    pids.push(...(lists.join(' ').match(/\d+/g) ?? []).map(Number));
  }
  return pids.slice(0, MAX_PROCESSES);
}

/** The files that a thread is waiting to read. */
async function awaitedFiles(pid: number, thread: string): Promise<string[]> {
  const line = await readFile(`/proc/${pid}/task/${thread}/syscall`, 'latin1');
  const [call = '', first, second] = line.split(' ');
  const wait = SYSCALLS[process.arch]?.[call];
  const descriptors = wait ? await DESCRIPTORS[wait](pid, Number(first), Number(second)) : [];
  return Promise.all(
    descriptors
      .slice(0, MAX_DESCRIPTORS)
      .map((descriptor) => readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '')),
  );
}

/** From the first two arguments of each kind of system call. */
const DESCRIPTORS: Record<WaitingCall, (pid: number, a: number, b: number) => Promise<number[]>> = {
  read: async (_pid, descriptor) => [descriptor],
  async select(pid, count, address) {
    const bits = await memory(pid, address, Math.ceil(Math.min(count, MAX_DESCRIPTORS) / 8));
    return indices(bits.length * 8).filter((index) => (bits[index >> 3]! >> (index & 7)) & 1);
  },
  async poll(pid, address, count) {
    const entries = await memory(pid, address, Math.min(count, MAX_DESCRIPTORS) * 8);
    return indices(entries.length / 8)
      .filter((index) => entries.readInt16LE(index * 8 + 4) & READABLE)
      .map((index) => entries.readInt32LE(index * 8));
  },
  async epoll(pid, descriptor) {
    const info = await text(`/proc/${pid}/fdinfo/${descriptor}`);
    return [...info.matchAll(/^tfd: +(\d+) events: +(\w+)/gm)]
      .filter(([, , events]) => parseInt(events!, 16) & READABLE)
      .map(([, watched]) => Number(watched));
  },
};

async function memory(pid: number, address: number, length: number): Promise<Buffer> {
  if (address === 0) return Buffer.alloc(0);
  const file = await open(`/proc/${pid}/mem`);
  try {
    return (await file.read(Buffer.alloc(length), 0, length, address)).buffer;
  } finally {
    await file.close();
  }
}

const indices = (length: number): number[] => Array.from({ length }, (_, index) => index);
const text = (file: string): Promise<string> => readFile(file, 'latin1').catch(() => '');
const threadsOf = (pid: number): Promise<string[]> => readdir(`/proc/${pid}/task`).catch(() => []);
