import { errorCode, messageOf, OutputBuffer, spawnTree, TIMED_OUT, within } from '@vscode-mcp/kit';
import type { ChildProcess } from 'node:child_process';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { shellInvocation } from './shell';

/** How long after the shell's exit its pipes may stay open, held by a background child. */
const PIPE_GRACE_MS = 100;

export interface Command {
  readonly command: string;
  readonly stdin?: string;
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly timeoutMs: number;
  readonly maxOutputBytes: number;
  readonly signal: AbortSignal;
}

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

export interface Outcome {
  readonly stdout: OutputBuffer;
  readonly stderr: OutputBuffer;
  readonly end: Exit | 'timeout';
}

export async function runCommand(options: Command): Promise<Outcome> {
  const { child, tree } = start(options);
  const stdout = new OutputBuffer(options.maxOutputBytes);
  const stderr = new OutputBuffer(options.maxOutputBytes);
  child.stdout?.on('data', (chunk: Buffer) => stdout.append(chunk));
  child.stderr?.on('data', (chunk: Buffer) => stderr.append(chunk));
  // A child may end without reading its input.
  child.stdin?.on('error', () => undefined).end(options.stdin);

  const closed = new Promise((resolve) => child.once('close', resolve));
  const exited = new Promise<Exit>((resolve, reject) => {
    child.once('exit', (code, signal) => resolve({ code, signal }));
    child.on('error', (error) => reject(startFailure(error)));
  });
  try {
    const end = await within(exited, options.timeoutMs, options.signal);
    if (end === TIMED_OUT) await tree.kill();
    // On a busy loop the timer can fire before the pipes are read; one more turn reads them.
    if ((await within(closed, PIPE_GRACE_MS)) === TIMED_OUT) await nextTurn();
    return { stdout, stderr, end: end === TIMED_OUT ? 'timeout' : end };
  } catch (error) {
    await tree.kill();
    throw error;
  } finally {
    stopListening(child);
  }
}

function start({ command, stdin, cwd, env }: Command): ReturnType<typeof spawnTree> {
  const { file, args, windowsVerbatimArguments } = shellInvocation(command);
  try {
    const stdio = [stdin === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'] as const;
    return spawnTree(file, args, { cwd, env, windowsVerbatimArguments, stdio: [...stdio] });
  } catch (error) {
    throw startFailure(error);
  }
}

function startFailure(error: unknown): Error {
  const isTooLong = ['E2BIG', 'ENAMETOOLONG'].includes(errorCode(error) ?? '');
  return new Error(
    isTooLong
      ? 'The command or its environment is too long for the system (128 KB on Linux). Pass the script as "stdin" to "sh", or write it to a file.'
      : `The shell could not start: ${messageOf(error)}`,
  );
}

/** A background child keeps its pipes, drained, since closing them would kill it at its next write. */
function stopListening(child: ChildProcess): void {
  child.stdin?.destroy();
  child.stdout?.removeAllListeners('data').resume();
  child.stderr?.removeAllListeners('data').resume();
}
