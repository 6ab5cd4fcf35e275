import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { errorCode } from './errors';

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  /** Whether its environment holds the mark that was asked for. */
  readonly marked: boolean;
}

/** Another user's process counts as running. */
export function processHasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** The live processes of a POSIX machine. */
export function listProcesses(mark: string): Promise<ProcessEntry[]> {
  return process.platform === 'linux' ? fromProc(mark) : fromPs(mark);
}

/** The marked processes, those in the group, and all that descend from either. */
export function membersOfTree(table: readonly ProcessEntry[], group?: number): number[] {
  const members = new Set(
    table.filter((entry) => entry.marked || entry.group === group).map((entry) => entry.pid),
  );
  for (const member of members) {
    for (const entry of table) if (entry.parent === member) members.add(entry.pid);
  }
  return [...members];
}

export function parsePs(output: string, mark: string): ProcessEntry[] {
  return [...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +([^Z\s]\S*) (.*)$/gm)].map((match) => ({
    pid: Number(match[1]),
    parent: Number(match[2]),
    group: Number(match[3]),
    marked: match[5]!.includes(mark),
  }));
}

async function fromPs(mark: string): Promise<ProcessEntry[]> {
  const columns = ['pid=', 'ppid=', 'pgid=', 'stat=', 'command='].flatMap((name) => ['-o', name]);
  const { stdout } = await promisify(execFile)('ps', ['-axEww', ...columns], {
    maxBuffer: 64 * 1024 * 1024,
  });
  return parsePs(stdout, mark);
}

async function fromProc(mark: string): Promise<ProcessEntry[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const entries = await Promise.all(
    pids.map(async (pid): Promise<ProcessEntry[]> => {
      const read = (file: string): Promise<string> =>
        readFile(`/proc/${pid}/${file}`, 'latin1').catch(() => '');
      const stat = await read('stat');
      // The name before these fields may hold spaces and brackets.
      const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      if (!state || state === 'Z') return [];
      const marked = (await read('environ')).includes(mark);
      return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marked }];
    }),
  );
  return entries.flat();
}
