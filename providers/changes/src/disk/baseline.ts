import type { Disposable } from '@vscode-mcp/api';
import { isInside } from '@vscode-mcp/base';
import { Contents, type Content } from './contents';
import { Copies } from './copies';
import type { MovedFile } from './head-moves';
import { Tree, type Differences } from './tree';
import { isSameVersion, unkept, type Version } from './version';
import { Watches } from './watches';

export interface BaselineOptions {
  readonly gitProgram: string;
  /** For the bytes that git does not have. With none, they stay in memory. */
  readonly copiesFolder?: string;
  readonly isWatched: boolean;
  /** The folder is no project, so nothing in it is looked at. */
  readonly isHome: boolean;
  isPrivate(file: string): boolean;
}

export interface Side {
  readonly version: Version;
  /** Of a version that is a file. */
  readonly bytes?: Buffer;
}

export interface FileChange {
  readonly file: string;
  readonly before?: Side;
  readonly after?: Side;
  readonly movedFrom?: string;
}

export interface Changes {
  readonly files: readonly FileChange[];
  readonly madeFolders: readonly string[];
  readonly removedFolders: readonly string[];
}

interface Pair {
  before?: Content;
  after?: Content;
  movedFrom?: string;
}

/** Of one look. What lies beyond is named, and not kept. */
const MAX_READ_BYTES = 200 * 1024 * 1024;
const AT_ONCE = 200;

/** Tells what has changed under a folder since it was last asked, and from what bytes. */
export class Baseline implements Disposable {
  private readonly copies: Copies;
  private readonly contents: Contents;
  private readonly watches: Watches;
  private readonly tree: Tree;

  constructor(
    root: string,
    private readonly options: BaselineOptions,
  ) {
    this.copies = new Copies(options.copiesFolder);
    this.contents = new Contents(this.copies, options.isPrivate);
    this.watches = new Watches(options.isWatched);
    this.tree = new Tree(root, this.contents, this.watches, options.gitProgram);
  }

  /** Why it may miss a change. */
  get gap(): 'home' | 'too many' | undefined {
    return this.options.isHome ? 'home' : this.tree.isPartial ? 'too many' : undefined;
  }

  /** Whether we have the file's bytes, or would have them if it were made. */
  keeps(file: string): boolean {
    return !this.options.isHome && this.tree.keeps(file);
  }

  /**
   * Only one call may run at a time.
   * @param isWanted Whether the caller cares about this path, which saves reading the others.
   * @param suspects Looked at, whatever the watches say.
   */
  async advance(
    isWanted: (file: string) => boolean,
    suspects: Iterable<string> = [],
  ): Promise<Changes> {
    if (this.options.isHome) return { files: [], madeFolders: [], removedFolders: [] };
    const touched = await this.watches.take();
    for (const file of suspects) touched?.add(file);
    const brought = new Map<string, MovedFile>();
    for (const repository of this.tree.repositories) {
      const moved = await repository.moves.take();
      if (moved.size > 0) await repository.index();
      for (const [file, move] of moved) brought.set(file, move);
    }
    const found = await this.tree.look(touched);
    try {
      const pairs = this.pairsOf(found, isWanted);
      await this.leaveOutBrought(pairs, found, brought);
      const isOwn = (folder: string): boolean => isWanted(folder) && brought.size === 0;
      return {
        files: await this.withBytes(pairs),
        madeFolders: [...found.madeFolders.keys()].filter(isOwn),
        removedFolders: found.removedFolders.filter(isOwn),
      };
    } finally {
      for (const leaf of found.replaced) this.contents.release(leaf);
    }
  }

  dispose(): void {
    this.tree.dispose();
    this.copies.dispose();
  }

  /** What was moved here from a place that we do not keep is the only copy, so it is not kept either. */
  private pairsOf(
    { files, madeFolders }: Differences,
    isWanted: (file: string) => boolean,
  ): Map<string, Pair> {
    const guarded = (file: string, content: Content | undefined): Content | undefined =>
      content?.version.type === 'file' && this.options.isPrivate(file)
        ? { version: unkept('private'), oids: content.oids }
        : content;
    const wanted = [...files].filter(([file]) => isWanted(file));
    const origins = new Map(
      wanted.flatMap(([file, { before, after }]) =>
        before && before.identity !== after?.identity
          ? [[before.identity, { file, isGone: !after, ...guarded(file, before)! }] as const]
          : [],
      ),
    );
    const exposed = [...madeFolders].filter(([, identity]) => origins.has(identity));
    return new Map(
      wanted.map(([file, { before, after }]): [string, Pair] => {
        const around = exposed.find(([folder]) => isInside(file, folder));
        const origin = after && origins.get(around?.[1] ?? after.identity);
        const pair = { before: guarded(file, before), after: guarded(file, after) };
        if (origin?.version.type === 'unkept') {
          if (origin.version.why === 'private') this.tree.keepPrivate(file);
          return [file, { ...pair, after: { version: origin.version } }];
        }
        return [file, { ...pair, movedFrom: !before && origin?.isGone ? origin.file : undefined }];
      }),
    );
  }

  /** A file that only went along to another commit was not edited. One edited since was edited from there. */
  private async leaveOutBrought(
    pairs: Map<string, Pair>,
    { files }: Differences,
    brought: ReadonlyMap<string, MovedFile>,
  ): Promise<void> {
    const is = (content: Content | undefined, oid: string | undefined): boolean =>
      content && oid ? Boolean(content.oids?.includes(oid)) : !content && !oid;
    const edited = [...brought].filter(([file, { from, to, isCertain }]) => {
      const pair = pairs.get(file);
      if (!pair || !is(pair.before, from)) return false;
      return is(pair.after, to) ? !pairs.delete(file) : isCertain;
    });
    for (const repository of new Set(edited.map(([file]) => files.get(file)!.repository!))) {
      const own = edited.filter(([file]) => files.get(file)!.repository === repository);
      const contentOf = await this.contents.ofBlobs(
        repository,
        own.flatMap(([, { to }]) => to ?? []),
      );
      for (const [file, { to }] of own) {
        const pair = pairs.get(file)!;
        pair.before = to === undefined ? undefined : contentOf(to, pair.before ?? pair.after);
        if (isSameVersion(pair.before?.version, pair.after?.version)) pairs.delete(file);
      }
    }
  }

  private async withBytes(pairs: ReadonlyMap<string, Pair>): Promise<FileChange[]> {
    const all = [...pairs.values()].flatMap(({ before, after }) =>
      [before ?? [], after ?? []].flat(),
    );
    const read = new Map<Content, Buffer>();
    let [at, total] = [0, 0];
    for (; at < all.length && total < MAX_READ_BYTES; at += AT_ONCE) {
      for (const [content, bytes] of await this.contents.read(all.slice(at, at + AT_ONCE))) {
        read.set(content, bytes);
        total += bytes.length;
      }
    }
    const tried = new Set(all.slice(0, at));
    const sideOf = (content: Content): Side =>
      content.version.type !== 'file' || read.has(content)
        ? { version: content.version, bytes: read.get(content) }
        : { version: unkept(tried.has(content) ? 'unreadable' : 'too many') };
    return [...pairs].map(([file, { before, after, movedFrom }]) => ({
      file,
      before: before && sideOf(before),
      after: after && sideOf(after),
      movedFrom,
    }));
  }
}
