import { createHash } from 'node:crypto';

/** What was at a path at one moment. Where nothing was, there is no version. */
export type Version = FileVersion | LinkVersion | UnkeptVersion;

export interface FileVersion {
  readonly type: 'file';
  /** Of its exact bytes. */
  readonly hash: string;
  readonly mode: number;
}

export interface LinkVersion {
  readonly type: 'link';
  readonly target: string;
}

export interface UnkeptVersion {
  readonly type: 'unkept';
  readonly why: 'ignored' | 'private' | 'too large' | 'too many' | 'unreadable' | 'a repository';
}

export type KeptVersion = FileVersion | LinkVersion;

export const MAX_FILE_BYTES = 5 * 1024 * 1024;

export function unkept(why: UnkeptVersion['why']): UnkeptVersion {
  return { type: 'unkept', why };
}

/** Nothing is known to be the same as what was not kept. */
export function isSameVersion(a: Version | undefined, b: Version | undefined): boolean {
  if (a?.type === 'file' && b?.type === 'file') return a.hash === b.hash && a.mode === b.mode;
  if (a?.type === 'link' && b?.type === 'link') return a.target === b.target;
  return !a && !b;
}

/** As git names a blob, so that a file which git has needs no reading. */
export function hashOf(bytes: Buffer, algorithm = 'sha1'): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

export function algorithmOf(hash: string): string {
  return hash.length === 64 ? 'sha256' : 'sha1';
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.includes(0);
}
