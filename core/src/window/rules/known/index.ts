// The list of jobs that we know, as a tree of programs and their subcommands.
import { programOf } from '../words';
import { GIT } from './git';
import { GO_AND_RUST } from './go-and-rust';
import { JAVASCRIPT } from './javascript';
import type { Job, Operands } from './job';
import { PYTHON } from './python';
import { SHELL_TOOLS } from './shell-tools';

export interface KnownJob {
  /** The first of its names. */
  readonly name: string;
  job: Job;
  readonly subcommands: Map<string, KnownJob>;
}

export interface SafeFlag {
  /** The first of its spellings. */
  readonly name: string;
  readonly value?: 'path' | 'text' | 'directory' | 'optional';
}

const VALUES = { '=': 'path', ':': 'text', '/': 'directory', '?': 'optional' } as const;

let programs: Map<string, KnownJob> | undefined;
const flagTables = new Map<string, ReadonlyMap<string, SafeFlag>>();

/** A project's own `./test` is not the shell's, so a path counts only in a `bin` folder. */
export function knownProgram(word: string): KnownJob | undefined {
  if (/[/\\]/.test(word) && !/(^|[/\\])(\.?s?bin|scripts(?=\\))[/\\][^/\\]+$/i.test(word))
    return undefined;
  programs ??= tree();
  return programs.get(programOf(word).replace(/^(python|pip)[\d.]+$/, '$1'));
}

export function operandsOf({ job, subcommands }: KnownJob): Operands {
  return job.operands ?? (subcommands.size > 0 ? 'none' : 'read');
}

/** @param list As in `Job.flags`. */
export function safeFlags(list = ''): ReadonlyMap<string, SafeFlag> {
  if (!flagTables.has(list)) {
    const entries = `${list} --help --version`.match(/\S+/g)!.flatMap((entry) => {
      const value = VALUES[entry.at(-1) as keyof typeof VALUES];
      const spellings = (value ? entry.slice(0, -1) : entry).split('|');
      return spellings.map((spelling) => [spelling, { name: spellings[0]!, value }] as const);
    });
    flagTables.set(list, new Map(entries));
  }
  return flagTables.get(list)!;
}

function tree(): Map<string, KnownJob> {
  const top = new Map<string, KnownJob>();
  const all = { ...SHELL_TOOLS, ...GIT, ...JAVASCRIPT, ...PYTHON, ...GO_AND_RUST };
  for (const [key, job] of Object.entries(all)) {
    let level = top;
    let node!: KnownJob;
    for (const names of key.split(' ').map((word) => word.split('|'))) {
      node = level.get(names[0]!) ?? { name: names[0]!, job: {}, subcommands: new Map() };
      for (const name of names) level.set(name, node);
      level = node.subcommands;
    }
    node.job = job;
  }
  return top;
}
