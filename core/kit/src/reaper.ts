// A small shell that outlives this process by a moment. It reads orders from a pipe; when the
// pipe closes, as it does even after SIGKILL, it ends our children and removes our files. No Node
// runs by then, so it finds marked processes without process-table.ts.
import type { Disposable } from '@vscode-mcp/api';
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { PERSONS_PROGRAMS } from './process-table';
import { systemProgram } from './programs';

/** Marks each process that we start, and is inherited by those that leave its group. */
export const TREE_VARIABLE = 'VSMCP_PROCESS_TREE';

const SCRIPT = `
MARK=${TREE_VARIABLE}=$0
trap '' HUP INT TERM
while IFS= read -r order; do
  case $order in
    +*) set -- "$@" "\${order#?}" ;;
    -*) for item do shift; [ "$item" = "\${order#?}" ] || set -- "$@" "$item"; done ;;
  esac
done
marked() {
  if [ -r /proc/self/environ ]; then grep -lsaF "$MARK" /proc/[0-9]*/environ | cut -d/ -f3
  else ps -axEww -o pid= -o command= | while read -r pid rest; do
    case $rest in *"$MARK"*) echo "$pid" ;; esac
  done; fi
}
is_persons() {
  at=$1
  while case " $all " in *" $at "*) ;; *) false ;; esac; do
    if [ -r /proc/self/environ ]; then name=$(cat /proc/$at/comm) at=$(sed -n s/^PPid://p /proc/$at/status)
    else name=$(ps -o ucomm= -p $at) at=$(ps -o ppid= -p $at); fi
    case \${name%% *} in ${PERSONS_PROGRAMS.join('|')}) return 0 ;; esac
    at=$((\${at:-0}))
  done
  return 1
}
for item do case $item in /*) rm -rf -- "$item" || rm -rf -- "$item" ;; esac; done
for signal in TERM KILL; do
  found=
  for item do case $item in [1-9]*) kill -s $signal -- "-$item" && found=1 ;; esac; done
  all=$(echo $(marked))
  for pid in $all; do ! is_persons $pid && kill -s $signal "$pid" && found=1; done
  [ -n "$found" ] && [ $signal = TERM ] && sleep 1 || break
done`;

let owner: string | undefined;
let orders: Socket | undefined;
let treeCount = 0;
const duties = new Set<() => unknown>();

/** A value for `TREE_VARIABLE` that no other tree has. */
export function newTreeMark(): string {
  return `${ownerId()}${++treeCount}.`;
}

/** Ends this process group when we end, unless disposed first. */
export function killGroupAtExit(groupId: number): Disposable {
  if (process.platform !== 'win32') return track(String(groupId));
  // Node's job object ends a child with its parent, but not what that child has started.
  return onExit(() => spawnSync(...taskkillLine(groupId), { windowsHide: true, stdio: 'ignore' }));
}

/** What ends a process on Windows, with its descendants. */
export function taskkillLine(pid: number): [file: string, args: string[]] {
  return [systemProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f']];
}

/** Removes a file or folder, given by its absolute path, on disposal or when we end. */
export function removeAtExit(file: string): Disposable {
  // An order is one line.
  const isOrder = process.platform !== 'win32' && !file.includes('\n');
  const tracked = isOrder ? track(file) : onExit(() => tryRemove(file));
  return {
    dispose() {
      // A dying child may add a file mid-removal. What still resists is left to the reaper.
      if (tryRemove(file) || tryRemove(file)) tracked.dispose();
    },
  };
}

function tryRemove(file: string): boolean {
  try {
    rmSync(file, { recursive: true, force: true });
    return true;
  } catch {
    return false;
  }
}

function ownerId(): string {
  return (owner ??= `${randomBytes(6).toString('hex')}.`);
}

/** Where there is no reaper. Unlike that, it does nothing if this process is killed. */
function onExit(duty: () => unknown): Disposable {
  if (duties.size === 0) process.on('exit', doDuties);
  duties.add(duty);
  return {
    dispose() {
      if (duties.delete(duty) && duties.size === 0) process.off('exit', doDuties);
    },
  };
}

/** Last first: a process must end before the folder that was made for it can go. */
function doDuties(): void {
  for (const duty of [...duties].reverse()) duty();
}

function track(item: string): Disposable {
  const pipe = (orders ??= startReaper());
  pipe.write(`+${item}\n`);
  return { dispose: () => void pipe.write(`-${item}\n`) };
}

function startReaper(): Socket {
  const reaper = spawn('/bin/sh', ['-c', SCRIPT, ownerId()], {
    cwd: '/',
    detached: true,
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const pipe = reaper.stdin as Socket;
  const forget = (): void => {
    if (orders === pipe) orders = undefined;
  };
  reaper.on('error', forget).on('exit', forget).unref();
  pipe.on('error', forget).unref();
  return pipe;
}
