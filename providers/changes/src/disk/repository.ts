import { withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import { fieldsOf, gitIn, type Git } from './git';
import { HeadMoves } from './head-moves';
import { Slices } from './slices';
import { stampOf, statsOf } from './stamps';

export interface IndexEntry {
  readonly oid: string;
  /** The file's own, when git last found it unchanged. */
  readonly stamp?: string;
  readonly size: number;
  /** With that stamp, the file's bytes are the blob's. */
  isExact?: boolean;
}

interface Index {
  readonly stamp: string;
  readonly files: ReadonlyMap<string, IndexEntry>;
  readonly folders: ReadonlySet<string>;
}

const INDEX_ENTRY =
  /\d+ (\w+) \d\t([^\0]+)\0(?: {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+).*\n)?/g;

/** What git knows of the files under one folder. */
export class Repository {
  readonly moves: HeadMoves;
  private cached?: Index;

  private constructor(
    private readonly folder: string,
    private readonly git: Git,
    private readonly gitFolder: string,
    readonly algorithm: string,
  ) {
    this.moves = new HeadMoves(folder, git, gitFolder);
  }

  /** Nothing, if the folder is in none, or in one that has nothing of it. */
  static async open(folder: string, program: string): Promise<Repository | undefined> {
    const git = gitIn(folder, program);
    const facts = await git([
      'rev-parse',
      '--show-object-format',
      '--show-cdup',
      '--absolute-git-dir',
    ]);
    const [, algorithm, toTop, gitFolder] = /^(\w+)\n(.*)\n(.+)\n$/s.exec(`${facts}`) ?? [];
    if (!algorithm || !gitFolder) return undefined;
    const repository = new Repository(folder, git, gitFolder, algorithm);
    const { files } = await repository.index();
    if (toTop && files.size === 0) return undefined;
    await Promise.all([repository.findExact(files), repository.moves.take()]);
    return repository;
  }

  /** As of the last reading of the index. */
  entryOf(file: string): IndexEntry | undefined {
    return this.cached?.files.get(file);
  }

  /** Nothing, if git does not answer. */
  async ignoredAmong(paths: readonly string[]): Promise<Set<string> | undefined> {
    const isTracked = (index: Index | undefined, file: string): unknown =>
      index?.files.has(file) || index?.folders.has(file);
    const asked = paths.filter((file) => !isTracked(this.cached, file));
    if (asked.length === 0) return new Set();
    const input = asked.map((file) => `./${this.nameOf(file)}\0`).join('');
    const output = await this.git(['check-ignore', '--no-index', '-z', '--stdin'], input);
    const matched = fieldsOf(output).map((name) => path.join(this.folder, name));
    const index = matched.length > 0 ? await this.index() : undefined;
    return output && new Set(matched.filter((file) => !isTracked(index, file)));
  }

  /** The blobs that are still there, as git stores them. */
  async blobs(oids: readonly string[]): Promise<Map<string, Buffer>> {
    const output = await this.git(['cat-file', '--batch'], `${oids.join('\n')}\n`);
    const blobs = new Map<string, Buffer>();
    for (let at = 0; output && at < output.length;) {
      const start = output.indexOf('\n', at) + 1 || output.length;
      const [oid, , size] = output.toString('latin1', at, start).split(' ');
      if (size) blobs.set(oid!, output.subarray(start, start + Number(size)));
      at = size ? start + Number(size) + 1 : start;
    }
    return blobs;
  }

  async index(): Promise<Index> {
    const stats = statsOf(path.join(this.gitFolder, 'index'));
    if (this.cached?.stamp === stampOf(stats)) return this.cached;
    const output = await this.git(['ls-files', '--stage', '--debug', '-z']);
    const [files, folders] = [new Map<string, IndexEntry>(), new Set<string>()];
    const slices = new Slices();
    for (const [, oid, name, ...numbers] of `${output ?? ''}`.matchAll(INDEX_ENTRY)) {
      if (slices.isOver) await slices.next();
      const [ctime, mtime] = [0, 2].map((at) => nanoseconds(numbers[at], numbers[at + 1]));
      const size = Number(numbers[4]);
      // A file as new as the index may have been written again within the clock's grain.
      const stamp = stats && mtime! < stats.mtimeNs ? `${ctime} ${mtime} ${size}` : undefined;
      const file = path.join(this.folder, name!);
      files.set(file, { oid: oid!, stamp, size });
      for (let up = path.dirname(file); !folders.has(up); up = path.dirname(up)) folders.add(up);
    }
    return (this.cached = { stamp: stampOf(stats), files, folders });
  }

  /** git changes bytes on their way in and out. Only a filter can do that and keep their number. */
  private async findExact(files: Index['files']): Promise<void> {
    const entries = [...files.values()];
    const [sizes, attributes] = await Promise.all([
      this.git(
        ['cat-file', '--buffer', '--batch-check=%(objectsize)'],
        entries.map(({ oid }) => `${oid}\n`).join(''),
      ),
      this.git(
        ['check-attr', '-z', '--stdin', 'filter'],
        [...files.keys()].map((file) => `${this.nameOf(file)}\0`).join(''),
      ),
    ]);
    const [blobSizes, filters] = [`${sizes}`.split('\n'), fieldsOf(attributes)];
    for (const [at, entry] of entries.entries())
      entry.isExact = blobSizes[at] === `${entry.size}` && filters[3 * at + 2] === 'unspecified';
  }

  private nameOf(file: string): string {
    return withSlashes(file.slice(this.folder.length).replace(/^[/\\]/, ''));
  }
}

function nanoseconds(seconds = '0', rest = '0'): bigint {
  return BigInt(seconds) * 1_000_000_000n + BigInt(rest);
}
