import {
  errorCode,
  messageOf,
  OutputBuffer,
  spawnTree,
  TIMED_OUT,
  within,
  type ProcessTree,
} from '@vscode-mcp/base';
import { closeSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { PIPE_GRACE_MS } from './delays';
import type { Invocation } from './shell';
import { openInput, openPipe } from './stdio';

export interface Command {
  readonly invocation: Invocation;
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

export interface CommandResult {
  readonly stdout: OutputBuffer;
  readonly stderr: OutputBuffer;
  readonly end: Exit | 'timeout';
}

export async function runCommand(options: Command): Promise<CommandResult> {
  const stdout = new OutputBuffer(options.maxOutputBytes);
  const stderr = new OutputBuffer(options.maxOutputBytes);
  // A background child keeps its pipes, drained: closing them would kill it at its next write.
  const { exited, closed, tree } = await start(options, stdout, stderr);
  try {
    const end = await within(exited, options.timeoutMs, options.signal);
    if (end === TIMED_OUT) await tree.kill();
    // On a busy loop the timer can fire before the pipes are read; one more turn reads them.
    if ((await within(closed, PIPE_GRACE_MS)) === TIMED_OUT) await nextTurn();
    return { stdout, stderr, end: end === TIMED_OUT ? 'timeout' : end };
  } catch (error) {
    await tree.kill();
    throw error;
  }
}

async function start(
  { invocation, stdin, cwd, env, signal }: Command,
  stdout: OutputBuffer,
  stderr: OutputBuffer,
): Promise<{ exited: Promise<Exit>; closed: Promise<unknown>; tree: ProcessTree }> {
  const { file, args, windowsVerbatimArguments } = invocation;
  const descriptors: (number | undefined)[] = [];
  try {
    const input = stdin ? await openInput(stdin) : undefined;
    descriptors.push(input);
    const out = await openPipe((chunk) => stdout.append(chunk));
    descriptors.push(out?.writeEnd);
    const err = await openPipe((chunk) => stderr.append(chunk));
    descriptors.push(err?.writeEnd);
    signal.throwIfAborted();

    const stdio = descriptors.map((each, at) => each ?? (at === 0 && !stdin ? 'ignore' : 'pipe'));
    const pipesClosed = Promise.all([out?.closed, err?.closed]);
    const { child, tree } = spawnTree(file, args, {
      cwd,
      env,
      windowsVerbatimArguments,
      stdio,
      pipesClosed,
    });
    child.stdout?.on('data', (chunk: Buffer) => stdout.append(chunk));
    child.stderr?.on('data', (chunk: Buffer) => stderr.append(chunk));
    // A child may end without reading its input.
    child.stdin?.on('error', () => undefined).end(stdin);

    const exited = new Promise<Exit>((resolve, reject) => {
      child.once('exit', (code, signal) => resolve({ code, signal }));
      child.on('error', (error) => reject(startFailure(error)));
    });
    const closed = new Promise((resolve) => child.once('close', () => resolve(pipesClosed)));
    return { exited, closed, tree };
  } catch (error) {
    throw startFailure(error);
  } finally {
    for (const descriptor of descriptors) if (descriptor !== undefined) closeSync(descriptor);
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
