import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { errorCode } from './errors';

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly name: string;
  /** Whether its environment holds the mark that was asked for. */
  readonly marked: boolean;
}

/**
 * Programs that a command starts for the person, as `code .` and `tmux new -d` do. Once they have
 * left the command they are not ours to end, nor is what runs in them. `*` is as in a shell.
 */
export const PERSONS_PROGRAMS = [
  'tmux*',
  'screen',
  'SCREEN',
  'zellij',
  'code',
  'Code',
  'code-insiders',
  'codium',
  'cursor',
  'Cursor',
  'Electron',
];
const IS_PERSONS = new RegExp(`^(${PERSONS_PROGRAMS.join('|').replaceAll('*', '.*')})$`);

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
  const marked = new Map(table.flatMap((entry) => (entry.marked ? [[entry.pid, entry]] : [])));
  const isPersons = (entry: ProcessEntry | undefined): boolean =>
    entry !== undefined && (IS_PERSONS.test(entry.name) || isPersons(marked.get(entry.parent)));
  const members = new Set(
    table
      .filter((entry) => entry.group === group || (entry.marked && !isPersons(entry)))
      .map((entry) => entry.pid),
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
    // An application's path may hold spaces.
    name: /^(?:\/Applications\/.*?\/Contents\/MacOS\/|\S*\/)?(\S*)/.exec(match[5]!)![1]!,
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
      const name = stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
      return [{ pid: Number(pid), parent: Number(parent), group: Number(group), name, marked }];
    }),
  );
  return entries.flat();
}
