import type { Disposable } from '@vscode-mcp/api';
import { execFile, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import path from 'node:path';
import { listProcesses, membersOfTree } from './process-table';
import { isMissing, programPath } from './programs';
import { killGroupAtExit, newTreeMark, taskkillLine, TREE_VARIABLE } from './reaper';
import { deferred, within } from './waiting';

const TERM_GRACE_MS = 1000;

/**
 * A child with all that it starts, none of which outlives this process. For a child that
 * `spawnTree` cannot start (a pty), put `env` in its environment and `attach` its pid.
 */
export class ProcessTree {
  readonly env: Readonly<Record<string, string>> = { [TREE_VARIABLE]: newTreeMark() };
  private readonly ended = deferred();
  private leader?: number;
  private tracking?: Disposable;

  /** @param pid On POSIX, the leader of a process group. */
  attach(pid: number): void {
    this.leader = pid;
    this.tracking = killGroupAtExit(pid);
  }

  /** The child has ended, so its pid may be reused. Its strays are still found by their mark. */
  detach(): void {
    this.leader = undefined;
    this.tracking?.dispose();
    this.tracking = undefined;
    this.ended.resolve();
  }

  /**
   * Asks every member to end, and kills those left once the child ends or the grace is over.
   * @param askFirst A gentler way to end the child, such as closing its input.
   */
  async kill(graceMs = TERM_GRACE_MS, askFirst?: () => Promise<unknown>): Promise<void> {
    const { leader } = this;
    if (process.platform === 'win32') {
      await askFirst?.();
      if (this.leader === undefined || (await taskkill(this.leader))) return;
      // A policy may forbid that program. The child itself can still be ended.
      return signalAll(this.leader === undefined ? [] : [this.leader], undefined, 'SIGKILL');
    }

    // Listed before any signal: a process whose parent has died can no longer be traced by it.
    const members = await this.members(leader);
    if (members.length === 0 && this.leader === undefined) return;
    await askFirst?.();
    signalAll(members, leader, 'SIGTERM');
    await within(this.ended.promise, graceMs);
    signalAll([...members, ...(await this.members(leader))], leader, 'SIGKILL');
  }

  private async members(group: number | undefined): Promise<number[]> {
    const table = await listProcesses(`${TREE_VARIABLE}=${this.env[TREE_VARIABLE]}`).catch(
      () => [],
    );
    return membersOfTree(table, group);
  }
}

export interface TreeOptions extends SpawnOptions {
  readonly env: Record<string, string>;
  /** For pipes of your own in `stdio`: the process group is followed until they close. */
  readonly pipesClosed?: Promise<unknown>;
}

/**
 * Starts a child with no controlling terminal, as the root of a `ProcessTree`.
 * @param start Another function with the shape of `spawn`, such as cross-spawn.
 */
export function spawnTree(
  command: string,
  args: readonly string[],
  { pipesClosed, ...options }: TreeOptions,
  start: (command: string, args: readonly string[], options: SpawnOptions) => ChildProcess = spawn,
): { child: ChildProcess; tree: ProcessTree } {
  const tree = new ProcessTree();
  const isWindows = process.platform === 'win32';
  const file = programPath(command, options.env);
  // cross-spawn would hand a missing program to cmd.exe, and guess from how that ends.
  const willFail =
    isWindows &&
    !options.shell &&
    isMissing(path.resolve(String(options.cwd ?? ''), file), options.env);
  const child = (willFail ? spawn : start)(file, args, {
    ...options,
    env: { ...options.env, ...tree.env },
    detached: !isWindows,
    windowsHide: true,
  });
  if (child.pid !== undefined) tree.attach(child.pid);
  // There no group keeps the pid from being given to another program.
  if (isWindows) child.once('exit', () => tree.detach());
  child.once('close', () => void Promise.resolve(pipesClosed).then(() => tree.detach()));
  return { child, tree };
}

function signalAll(pids: number[], group: number | undefined, signal: NodeJS.Signals): void {
  for (const target of new Set(group === undefined ? pids : [-group, ...pids])) {
    try {
      process.kill(target, signal);
    } catch {
      // It has already ended.
    }
  }
}

function taskkill(pid: number): Promise<boolean> {
  return new Promise((resolve) => {
    execFile(...taskkillLine(pid), { windowsHide: true }, (error) => resolve(!error));
  });
}
