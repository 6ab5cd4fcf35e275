// Who is at the other end of a loopback connection. Only the system knows, and each in its own way.
import { systemProgram, SerialQueue } from '@vscode-mcp/base';
import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import type { Socket } from 'node:net';
import { endianness } from 'node:os';
import { promisify } from 'node:util';
import { HttpError } from './http-error';

const PROGRAM_TIMEOUT_MS = 10_000;
const MAX_PROGRAM_OUTPUT = 64 * 1024 * 1024;
/** A table is read in pieces, so a row can be missed while other sockets come and go. */
const LOOKS = 3;

/** Both ends, each as `127.0.0.1:80`. */
export interface Connection {
  readonly peer: string;
  readonly ours: string;
}

/** Nothing, if the system does not say. */
type IsOwnUser = (connection: Connection) => Promise<boolean | undefined>;

/** Lets in only the programs of the user that this process runs as. */
export class OwnUserGuard {
  private readonly answers = new WeakMap<Socket, Promise<boolean | undefined>>();
  /** A flood of connections must not become one of processes. */
  private readonly turns = new SerialQueue();

  constructor(private readonly isOwnUser: IsOwnUser | undefined = SYSTEMS[process.platform]) {}

  /** @throws {HttpError} For another user, and where the user cannot be told. */
  async assert(socket: Socket): Promise<void> {
    const answer = this.answers.get(socket) ?? this.turns.take(() => this.ask(socket));
    this.answers.set(socket, answer);
    const isOwn = await answer;
    if (isOwn) return;
    throw new HttpError(
      403,
      isOwn === false
        ? 'This port has no token, so it serves only the user who runs the editor. Run the client as that user.'
        : 'This port has no token, and the system does not say which user is calling. Run the client as the user who runs the editor, on the same machine, or use "vscode-mcp bridge".',
      { headers: { Connection: 'close' } },
    );
  }

  private async ask(socket: Socket): Promise<boolean | undefined> {
    const connection = {
      peer: plainAddress(`${socket.remoteAddress}:${socket.remotePort}`),
      ours: plainAddress(`${socket.localAddress}:${socket.localPort}`),
    };
    try {
      for (let look = 0; look < LOOKS && !socket.destroyed; look++) {
        const isOwn = await this.isOwnUser?.(connection);
        if (isOwn !== undefined) return isOwn;
      }
    } catch {
      // A program that fails or is missing has not said either.
    }
    return undefined;
  }
}

const SYSTEMS: Partial<Record<NodeJS.Platform, IsOwnUser>> = {
  async linux(connection) {
    // A client may reach an IPv4 address through an IPv6 socket.
    for (const table of ['/proc/net/tcp', '/proc/net/tcp6']) {
      const uid = uidInProcTable(await fs.readFile(table, 'latin1'), connection);
      if (uid !== undefined) return uid === process.geteuid!();
    }
    return undefined;
  },

  async darwin(connection) {
    const listing = await outputOf('/usr/sbin/lsof', lsofArguments(connection));
    const uids = uidsInLsof(listing, connection);
    return uids.length === 0 ? undefined : uids.every((uid) => uid === process.geteuid!());
  },

  async win32(connection) {
    const pid = pidInNetstat(await outputOf(systemProgram('netstat.exe'), ['-ano']), connection);
    if (pid === undefined) return undefined;
    const [theirs, ours] = await Promise.all([pid, process.pid].map(windowsUserOf));
    return theirs && ours ? theirs === ours : undefined;
  },
};

export function uidInProcTable(
  table: string,
  { peer, ours }: Connection,
  byteOrder = endianness(),
): number | undefined {
  const spellings = (end: string): string[] => {
    const [host, port] = end.split(':');
    const word = (bytes: number[]): string =>
      Buffer.from(byteOrder === 'LE' ? bytes.toReversed() : bytes).toString('hex');
    const plain = `${word(host!.split('.').map(Number))}:${Number(port).toString(16).padStart(4, '0')}`;
    const mapped = `${'0'.repeat(16)}${word([0, 0, 255, 255])}${plain}`;
    return [plain.toUpperCase(), mapped.toUpperCase()];
  };
  const [from, to] = [spellings(peer), spellings(ours)];
  const row = new RegExp(`: (?:${from[0]} ${to[0]}|${from[1]} ${to[1]}) (.*)`).exec(table)?.[1];
  const [, , , , uid, , inode] = row?.split(/ +/) ?? [];
  // A socket that its owner has closed has no inode, and is listed as root's.
  return Number(inode) > 0 ? Number(uid) : undefined;
}

export function lsofArguments({ peer }: Connection): string[] {
  return ['-nPw', `-iTCP:${peer.split(':')[1]}`, '-Fun'];
}

/** Several processes can hold one socket. Those of other users are listed only to root. */
export function uidsInLsof(listing: string, { peer, ours }: Connection): number[] {
  return listing.split(/^p/m).flatMap((process) => {
    const lines = process.split('\n');
    const uid = lines.find((line) => /^u\d+$/.test(line));
    const holds = lines.some((line) => plainAddress(line) === `n${peer}->${ours}`);
    return uid && holds ? [Number(uid.slice(1))] : [];
  });
}

/** The headings and states are translated, so only the columns' places count. */
export function pidInNetstat(listing: string, { peer, ours }: Connection): number | undefined {
  const row = listing
    .split('\n')
    .map((line) => plainAddress(line).trim().split(/\s+/))
    .find(([protocol, from, to]) => protocol === 'TCP' && from === peer && to === ours);
  // A socket that its owner has closed is listed under process 0.
  return Number(row?.at(-1)) || undefined;
}

/** `DOMAIN\name`. For a process that we may not look into, Windows prints its word for "N/A". */
export function userInTasklist(listing: string, pid: number): string | undefined {
  const [, listed, , , , , user] = listing.trim().split('","');
  return Number(listed) === pid && user?.includes('\\') ? user : undefined;
}

async function windowsUserOf(pid: number): Promise<string | undefined> {
  const flags = ['/V', '/NH', '/FO', 'CSV', '/FI', `PID eq ${pid}`];
  return userInTasklist(await outputOf(systemProgram('tasklist.exe'), flags), pid);
}

/** Without the wrapping that an IPv4 address gets in an IPv6 socket. */
function plainAddress(text: string): string {
  return text.replace(/\[?::(?:ffff:)?(\d+\.\d+\.\d+\.\d+)\]?/g, '$1');
}

async function outputOf(program: string, flags: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, flags, {
    // Whatever the code page, different bytes stay different.
    encoding: 'latin1',
    timeout: PROGRAM_TIMEOUT_MS,
    maxBuffer: MAX_PROGRAM_OUTPUT,
    windowsHide: true,
  });
  return stdout;
}
