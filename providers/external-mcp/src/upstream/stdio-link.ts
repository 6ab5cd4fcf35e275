import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import {
  childEnvironment,
  errorCode,
  messageOf,
  spawnTree,
  within,
  type ProcessTree,
} from '@vscode-mcp/base';
import crossSpawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { StdioTarget } from '../config/entry';
import { DRAIN_MS, EXIT_MS } from '../delays';
import { ServerFailure } from '../server-failure';
import { LastLines } from './last-lines';
import { MAX_MESSAGE_BYTES, Link } from './link';
import { OutputLog } from './output-log';
import { StdoutReader } from './stdout-reader';

/** The SDK's stdio transport would end only a wrapper such as npx, and leave the server. */
export class StdioLink extends Link {
  override readonly lastLines = new LastLines();
  private process?: { child: ChildProcess; tree: ProcessTree };
  private readonly stderr: OutputLog;
  private readonly noise: OutputLog;

  constructor(
    private readonly target: StdioTarget,
    log: (line: string) => void,
  ) {
    super();
    this.stderr = new OutputLog((line) => log(`stderr: ${line}`));
    this.noise = new OutputLog((line) => log(`stdout: ${line}`));
  }

  async start(): Promise<void> {
    const { command, args, cwd } = this.target;
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new ServerFailure(`Its working folder ${cwd} does not exist. Mend its "cwd".`, 'final');
    }
    const env = childEnvironment(this.target.env);
    const { child } = (this.process = spawnTree(command, args, { cwd, env }, crossSpawn));
    child.on('error', (error) => this.fail(spawnFailure(error, this.target, env)));
    // With no file descriptors left, there are no pipes either.
    if (!child.stdin) return;
    // A write to a server that has died fails, and its exit says more.
    child.stdin.on('error', () => undefined);
    child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      this.stderr.write(text);
      this.lastLines.write(text);
    });
    void this.failAtEnd(child);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const stdin = this.process?.child.stdin;
    if (stdin && stdin.writableLength > MAX_MESSAGE_BYTES) {
      this.fail(new ServerFailure('It has stopped reading its input.'));
    } else {
      stdin?.write(`${JSON.stringify(message)}\n`);
    }
  }

  protected async end(): Promise<void> {
    this.stderr.flush();
    if (!this.process) return;
    const { child, tree } = this.process;
    await tree.kill(undefined, async () => {
      child.stdin?.end();
      const isWell = !this.failure && child.exitCode === null && child.signalCode === null;
      if (isWell) await within(new Promise((resolve) => child.once('exit', resolve)), EXIT_MS);
    });
    for (const pipe of child.stdio) pipe?.destroy();
  }

  private async failAtEnd(child: ChildProcess): Promise<void> {
    const exited = new Promise((resolve) => child.once('exit', resolve));
    const closed = new Promise((resolve) => child.once('close', resolve));
    const read = this.readMessages(child.stdout!).catch((error: unknown) => {
      if (error instanceof ServerFailure) this.fail(error);
    });
    await Promise.race([exited, read]);
    await within(Promise.all([closed, read]), DRAIN_MS);
    this.fail(new ServerFailure(howItEnded(child)));
  }

  private async readMessages(stdout: AsyncIterable<Buffer>): Promise<void> {
    const reader = new StdoutReader();
    for await (const chunk of stdout) {
      for (const item of reader.read(chunk)) {
        if (this.closing) break;
        if (typeof item === 'string') {
          this.noise.write(`${item}\n`);
          continue;
        }
        this.onmessage?.(item);
        // The SDK handles a notification a tick later than a response, which would overtake it.
        await undefined;
      }
      // A flood must not hold the event loop.
      await nextTurn();
    }
  }
}

function howItEnded({ exitCode, signalCode }: ChildProcess): string {
  if (signalCode) return `It was ended by ${signalCode}.`;
  return exitCode === null ? 'It closed its output.' : `It exited with code ${exitCode}.`;
}

function spawnFailure(
  error: Error,
  { command, cwd }: StdioTarget,
  env: Record<string, string>,
): ServerFailure {
  if (errorCode(error) === 'EACCES') {
    return new ServerFailure(`The command "${command}" is not an executable file.`, 'final');
  }
  if (errorCode(error) !== 'ENOENT') {
    return new ServerFailure(`It could not be started: ${messageOf(error)}.`);
  }
  const split = /\s/.test(command) ? ' Arguments go in "args", not in "command".' : '';
  const where =
    path.basename(command) === command
      ? `on the editor's PATH, which may differ from your shell's.${split} Install it or give its full path. PATH is ${env.PATH ?? env.Path ?? 'not set'}`
      : `at ${path.resolve(cwd, command)}, or its interpreter is missing. A command with a slash is not looked up on PATH.${split}`;
  return new ServerFailure(`The command "${command}" was not found ${where}`, 'final');
}
