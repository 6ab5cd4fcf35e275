import { attempt } from '@vscode-mcp/base';
import { lstatSync, type BigIntStats } from 'node:fs';

export function statsOf(file: string): BigIntStats | undefined {
  return attempt(() => lstatSync(file, { bigint: true, throwIfNoEntry: false }));
}

/** Differs after a write, or a change of mode. */
export function stampOf(stats: BigIntStats | undefined): string {
  return stats ? `${stats.ctimeNs} ${stats.mtimeNs} ${stats.size}` : '';
}

/** Stays the same when the file or folder is moved. */
export function identityOf({ ino, birthtimeNs }: BigIntStats): string {
  return `${ino} ${birthtimeNs}`;
}

export function modeOf({ mode }: BigIntStats): number {
  return Number(mode) & 0o7777;
}
