// Node gives a child sockets for its standard streams, and Linux cannot open a socket by name:
// `echo x > /dev/stderr` and `cat /dev/stdin` would fail. So there a child gets pipes and a file.
import { inTemporaryFolder } from '@vscode-mcp/base';
import { execFile } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { Socket } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';

/** Holds on to a file without counting as its reader or writer. */
const O_PATH = 0o10000000;
const SPARE_PIPES = 4;

/** Descriptors of named pipes whose names are gone. One is used again once both ends have closed. */
const spare: number[] = [];
let making: Promise<void> | undefined;
const readBuffer = Buffer.allocUnsafe(64 * 1024);

export interface Pipe {
  /** Close it once the child has it. */
  readonly writeEnd: number;
  /** Settles when every writer has closed it. */
  readonly closed: Promise<void>;
}

/**
 * Nothing where Node's own streams must do.
 * @param onData Must copy what it keeps.
 */
export async function openPipe(onData: (chunk: Buffer) => void): Promise<Pipe | undefined> {
  if (process.platform !== 'linux') return undefined;
  try {
    while (spare.length === 0) await (making ??= makePipes().finally(() => (making = undefined)));
  } catch {
    return undefined;
  }
  const handle = spare.pop()!;

  const name = `/proc/self/fd/${handle}`;
  const fd = openSync(name, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeEnd = openSync(name, constants.O_WRONLY);
  const callback = (size: number): boolean => (onData(readBuffer.subarray(0, size)), true);
  const options = { fd, writable: false, onread: { buffer: readBuffer, callback } };
  const reader = new Socket(options);
  const closed = new Promise<void>((resolve) => {
    reader.on('error', () => undefined).resume();
    reader.once('close', (hadError) => {
      if (hadError || spare.length >= SPARE_PIPES) closeSync(handle);
      else spare.push(handle);
      resolve();
    });
  });
  return { writeEnd, closed };
}

/** A descriptor of a nameless file that holds the text; nothing where Node's own stream must do. */
export async function openInput(text: string): Promise<number | undefined> {
  if (process.platform !== 'linux') return undefined;
  return inTemporaryFolder(async (folder) => {
    const name = path.join(folder, 'input');
    const file = await open(name, 'wx', 0o600);
    await file.writeFile(text).finally(() => file.close());
    return openSync(name, 'r');
  }).catch(() => undefined);
}

function makePipes(): Promise<void> {
  return inTemporaryFolder(async (folder) => {
    const names = Array.from({ length: SPARE_PIPES }, (_, at) => path.join(folder, String(at)));
    await promisify(execFile)('mkfifo', names);
    spare.push(...names.map((name) => openSync(name, O_PATH)));
  });
}
