import { attempt } from '@vscode-mcp/base';
import { readFileSync, readlinkSync, type BigIntStats } from 'node:fs';
import type { Copies, Copy } from './copies';
import type { Repository } from './repository';
import { modeOf, stampOf } from './stamps';
import { algorithmOf, hashOf, MAX_FILE_BYTES, unkept, type Version } from './version';

/** A version, and where its bytes can be had once the file has changed. */
export interface Content {
  readonly version: Version;
  /** The blobs that git may know it as. */
  readonly oids?: readonly string[];
  readonly copy?: Copy;
  readonly blob?: { readonly repository: Repository; readonly oid: string; readonly isCrlf?: true };
}

/** Makes sure of a file's bytes, at the least cost: as a rule git has them already. */
export class Contents {
  constructor(
    private readonly copies: Copies,
    private readonly isPrivate: (file: string) => boolean,
  ) {}

  take(file: string, stats: BigIntStats, repository: Repository | undefined): Content {
    const entry = repository?.entryOf(file);
    const isClean = entry?.stamp === stampOf(stats);
    const oids = isClean ? [entry.oid] : [];
    if (stats.isSymbolicLink()) {
      const target = attempt(() => readlinkSync(file));
      if (!target) return { version: unkept('unreadable') };
      oids.push(hashOf(Buffer.from(target), repository?.algorithm));
      return { version: { type: 'link', target }, oids };
    }
    const [mode, size] = [modeOf(stats), Number(stats.size)];
    if (size > MAX_FILE_BYTES) return { version: unkept('too large'), oids };
    if (isClean && entry.isExact) {
      const blob = { repository: repository!, oid: entry.oid };
      return { version: { type: 'file', hash: entry.oid, mode }, oids, blob };
    }
    if (this.isPrivate(file)) return { version: unkept('private'), oids };
    if (!entry && !this.copies.hasRoomFor(size)) return { version: unkept('too many') };
    const bytes = attempt(() => readFileSync(file));
    if (!bytes) return { version: unkept('unreadable'), oids };

    const hash = hashOf(bytes, repository?.algorithm);
    const withLf = bytes.includes('\r\n') ? replaced(bytes, '\r\n', '\n') : undefined;
    const lfHash = withLf && hashOf(withLf, repository?.algorithm);
    const known = {
      version: { type: 'file', hash, mode } as const,
      oids: [...oids, hash, lfHash ?? hash],
    };
    if (repository && entry?.oid === hash) return { ...known, blob: { repository, oid: hash } };
    if (repository && lfHash && entry?.oid === lfHash && withCrlf(withLf).equals(bytes))
      return { ...known, blob: { repository, oid: lfHash, isCrlf: true } };
    if (!this.copies.hasRoomFor(size)) return { version: unkept('too many'), oids: known.oids };
    return { ...known, copy: this.copies.add(bytes) };
  }

  /** Gives each of these blobs as it would lie on disk in the place of `like`. */
  async ofBlobs(
    repository: Repository,
    oids: readonly string[],
  ): Promise<(oid: string, like?: Content) => Content> {
    const blobs = await repository.blobs(oids);
    return (oid, like) => {
      const stored = blobs.get(oid);
      if (!stored || stored.length > MAX_FILE_BYTES || (like && like.version.type !== 'file'))
        return { version: unkept('unreadable') };
      const isCrlf = like?.blob?.isCrlf;
      const hash = hashOf(isCrlf ? withCrlf(stored) : stored, repository.algorithm);
      const mode = like?.version.type === 'file' ? like.version.mode : 0o644;
      return { version: { type: 'file', hash, mode }, blob: { repository, oid, isCrlf } };
    };
  }

  /** The exact bytes of those that can still be had. */
  async read(contents: readonly Content[]): Promise<Map<Content, Buffer>> {
    const blobs = new Map<Repository, Map<string, Buffer>>();
    for (const repository of new Set(contents.flatMap(({ blob }) => blob?.repository ?? []))) {
      const oids = contents.flatMap(({ blob }) =>
        blob?.repository === repository ? blob.oid : [],
      );
      blobs.set(repository, await repository.blobs(oids));
    }
    const found = new Map<Content, Buffer>();
    for (const content of contents) {
      const { version, copy, blob } = content;
      const stored = copy
        ? this.copies.read(copy)
        : blob && blobs.get(blob.repository)!.get(blob.oid);
      const bytes = stored && blob?.isCrlf ? withCrlf(stored) : stored;
      if (
        version.type === 'file' &&
        bytes &&
        hashOf(bytes, algorithmOf(version.hash)) === version.hash
      )
        found.set(content, bytes);
    }
    return found;
  }

  release({ copy }: Content): void {
    if (copy) this.copies.remove(copy);
  }
}

function withCrlf(bytes: Buffer): Buffer {
  return replaced(bytes, '\n', '\r\n');
}

function replaced(bytes: Buffer, from: string, to: string): Buffer {
  return Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');
}
