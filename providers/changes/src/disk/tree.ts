import type { Disposable } from '@vscode-mcp/api';
import { attempt, checkoutOf } from '@vscode-mcp/base';
import { existsSync, readdirSync, type BigIntStats } from 'node:fs';
import path from 'node:path';
import { DELAY_MS } from '../delays';
import type { Content, Contents } from './contents';
import { Repository } from './repository';
import { Slices } from './slices';
import { identityOf, stampOf, statsOf } from './stamps';
import { isSameVersion, unkept } from './version';
import type { Watches } from './watches';

/** A file, a link, or a folder that we do not look into. */
export interface Leaf extends Content {
  readonly identity: string;
  readonly stamp: string;
  /** It was written so lately that its stamp proves nothing. */
  readonly isFresh?: boolean;
  readonly isFolder?: boolean;
}

interface Folder {
  readonly children: Map<string, Folder | Leaf>;
  readonly repository?: Repository;
  readonly hasGit: boolean;
}

/** What one look found. */
export interface Differences {
  readonly files: Map<string, { before?: Leaf; after?: Leaf; repository?: Repository }>;
  /** Each with its identity. */
  readonly madeFolders: Map<string, string>;
  readonly removedFolders: string[];
  /** Their bytes stay readable until the caller releases them. */
  readonly replaced: Leaf[];
}

interface Visit {
  readonly file: string;
  readonly parent: Folder;
  /** It is known to have been written, whatever its stamp says. */
  readonly isTouched?: boolean;
  /** It was there before we looked at its place, so it is no change. */
  readonly isOld?: boolean;
}

/** Outside a repository, nothing says what is generated. */
const GENERATED = /^(\.hg|\.svn|node_modules|__pycache__|\.venv|venv|target|\.cache|\.DS_Store)$/;
export const MAX_ENTRIES = 200_000;

/** Every file under a folder as we last saw it, down into submodules, but for what git ignores. */
export class Tree implements Disposable {
  readonly repositories = new Set<Repository>();
  /** There are more files than it can follow. */
  isPartial = false;

  private top?: Folder;
  private size = 0;
  private isDisposed = false;

  constructor(
    readonly root: string,
    private readonly contents: Contents,
    private readonly watches: Watches,
    private readonly gitProgram: string,
  ) {}

  /**
   * Brings it up to date. The first look finds no differences.
   * @param touched The only paths that may have changed, if that is known.
   */
  async look(touched: ReadonlySet<string> | undefined): Promise<Differences> {
    const found: Differences = {
      files: new Map(),
      madeFolders: new Map(),
      removedFolders: [],
      replaced: [],
    };
    const isOld = !this.top;
    this.top ??= { children: new Map(), hasGit: true, repository: await this.open(this.root) };
    const visits =
      touched && !isOld ? this.visitsTo(touched) : this.enter(this.root, this.top, isOld);
    await this.walk(visits, found);
    // A file that is no longer ignored is not new, and must never be taken for the agent's.
    for (const file of [...found.files.keys()].filter((it) => path.basename(it) === '.gitignore'))
      await this.walk(this.forgetIgnored(path.dirname(file)), found);
    return found;
  }

  keeps(file: string): boolean {
    for (let at = file; at.length > this.root.length; at = path.dirname(at)) {
      const entry = this.entryAt(at);
      if (entry) return 'children' in entry || entry.version.type === 'file';
    }
    return true;
  }

  /** For a private file under a new name. Its copy goes, and no other is made. */
  keepPrivate(file: string): void {
    const [parent, leaf] = [this.entryAt(path.dirname(file)), this.entryAt(file)];
    if (!parent || !('children' in parent) || !leaf || 'children' in leaf) return;
    this.contents.release(leaf);
    const { identity, stamp } = leaf;
    parent.children.set(path.basename(file), { identity, stamp, version: unkept('private') });
  }

  dispose(): void {
    this.isDisposed = true;
    this.watches.dispose();
  }

  private visitsTo(touched: ReadonlySet<string>): Visit[] {
    const files = [...touched].map((it) => (path.basename(it) === '.git' ? path.dirname(it) : it));
    // Outer ones first, since a folder that has gone takes the rest with it.
    return [...new Set(files)].sort().flatMap((file) => {
      const parent = file !== this.root && this.entryAt(path.dirname(file));
      return parent && 'children' in parent ? { file, parent, isTouched: true } : [];
    });
  }

  /** Level by level, so that git is asked once for each level what it ignores. */
  private async walk(first: Visit[], found: Differences): Promise<void> {
    const slices = new Slices();
    for (let visits = first; visits.length > 0 && !this.isDisposed;) {
      const next: Visit[] = [];
      const arrivals: Visit[] = [];
      for (const visit of visits) {
        if (slices.isOver) await slices.next();
        const isStale = visit.isTouched && this.entryAt(path.dirname(visit.file)) !== visit.parent;
        if (!isStale) this.revisit(visit, found, next, arrivals);
      }
      const ignored = await this.ignoredAmong(arrivals);
      for (const visit of arrivals) {
        if (slices.isOver) await slices.next();
        const stats = statsOf(visit.file);
        if (!stats || visit.parent.children.has(path.basename(visit.file))) continue;
        this.isPartial ||= this.size >= MAX_ENTRIES;
        if (this.isPartial) continue;
        if (stats.isDirectory() && !ignored.has(visit.file))
          await this.addFolder(visit, stats, found, next);
        else
          this.putLeaf(
            visit,
            stats,
            found,
            ignored.has(visit.file) ? { version: unkept('ignored') } : undefined,
          );
      }
      visits = next;
    }
  }

  private revisit(visit: Visit, found: Differences, next: Visit[], arrivals: Visit[]): void {
    const { file, parent, isTouched } = visit;
    const known = parent.children.get(path.basename(file));
    // Most tools make files that are gone by the time that they end.
    if (!known) return void ((!isTouched || statsOf(file)) && arrivals.push(visit));
    const stats = statsOf(file);
    if ('children' in known && stats?.isDirectory()) {
      const isSame = known.hasGit === existsSync(path.join(file, '.git'));
      if (isSame) return this.enter(file, known).forEach((it) => next.push(it));
      this.remove(file, parent, found, true);
      arrivals.push(visit);
    } else if ('children' in known || !stats || stats.isDirectory() !== Boolean(known.isFolder)) {
      this.remove(file, parent, found, false);
      if (stats) arrivals.push(visit);
    } else if (!known.isFolder && (isTouched || known.isFresh || known.stamp !== stampOf(stats))) {
      const isUnread =
        known.version.type === 'unkept' && /^(ignored|private)$/.test(known.version.why);
      this.putLeaf(visit, stats, found, isUnread ? { version: known.version } : undefined);
    }
  }

  private enter(folder: string, known: Folder, isOld = false): Visit[] {
    // Before the listing, so that nothing falls between the two.
    if (!this.isDisposed) this.watches.add(folder);
    const names = new Set([
      ...known.children.keys(),
      ...(attempt(() => readdirSync(folder)) ?? []),
    ]);
    names.delete('.git');
    return [...names].map((name) => ({ file: path.join(folder, name), parent: known, isOld }));
  }

  private async addFolder(
    visit: Visit,
    stats: BigIntStats,
    found: Differences,
    next: Visit[],
  ): Promise<void> {
    const { file, parent, isOld } = visit;
    const hasGit = existsSync(path.join(file, '.git'));
    const checkout = hasGit ? checkoutOf(file) : undefined;
    const repositoryLeaf = { version: unkept('a repository') };
    // A worktree is another copy of the project, with a log of its own.
    if (checkout?.root === file && checkout.isWorktree)
      return this.putLeaf({ ...visit, isOld: true }, stats, found, repositoryLeaf);
    const repository = hasGit ? await this.open(file) : parent.repository;
    const folder = { children: new Map(), repository, hasGit };
    parent.children.set(path.basename(file), folder);
    this.size++;
    // A clone is not an edit of all its files.
    if (!isOld && hasGit)
      found.files.set(file, { after: { ...repositoryLeaf, identity: '', stamp: '' } });
    else if (!isOld) found.madeFolders.set(file, identityOf(stats));
    for (const child of this.enter(file, folder, isOld || hasGit)) next.push(child);
  }

  private putLeaf(visit: Visit, stats: BigIntStats, found: Differences, given?: Content): void {
    const { file, parent, isOld } = visit;
    const name = path.basename(file);
    if (!given && !stats.isFile() && !stats.isSymbolicLink())
      return this.remove(file, parent, found, false);
    const known = parent.children.get(name) as Leaf | undefined;
    const after: Leaf = {
      ...(given ?? this.contents.take(file, stats, parent.repository)),
      identity: identityOf(stats),
      stamp: stampOf(stats),
      isFresh: Number(stats.ctimeMs) + DELAY_MS.timeGrain > Date.now(),
      isFolder: stats.isDirectory(),
    };
    parent.children.set(name, after);
    if (known) found.replaced.push(known);
    else this.size++;
    const { before } = found.files.get(file) ?? { before: known };
    const isUnkept = before?.version.type === 'unkept' || after.version.type === 'unkept';
    const isSame = isUnkept
      ? before?.stamp === after.stamp
      : isSameVersion(before?.version, after.version);
    if (isSame) found.files.delete(file);
    else if (!isOld) found.files.set(file, { before, after, repository: parent.repository });
  }

  private remove(file: string, parent: Folder, found: Differences, isSilent: boolean): void {
    const known = parent.children.get(path.basename(file));
    if (!known) return;
    parent.children.delete(path.basename(file));
    this.size--;
    if ('children' in known) {
      for (const name of [...known.children.keys()])
        this.remove(path.join(file, name), known, found, isSilent);
      this.watches.remove(file);
      if (known.hasGit && known.repository) this.repositories.delete(known.repository);
      if (!isSilent) found.removedFolders.push(file);
      return;
    }
    found.replaced.push(known);
    const isWorktree = known.version.type === 'unkept' && known.version.why === 'a repository';
    const { before } = found.files.get(file) ?? { before: known };
    if (!before) found.files.delete(file);
    else if (!isSilent && !isWorktree)
      found.files.set(file, { before, repository: parent.repository });
  }

  private forgetIgnored(folder: string, parent = this.entryAt(folder)): Visit[] {
    if (!parent || !('children' in parent)) return [];
    return [...parent.children].flatMap(([name, child]) => {
      const file = path.join(folder, name);
      if ('children' in child) return this.forgetIgnored(file, child);
      if (child.version.type !== 'unkept' || child.version.why !== 'ignored') return [];
      parent.children.delete(name);
      this.size--;
      return { file, parent, isOld: true };
    });
  }

  private async ignoredAmong(visits: readonly Visit[]): Promise<Set<string>> {
    const ignored = new Set<string>();
    for (const repository of new Set(visits.map(({ parent }) => parent.repository))) {
      const files = visits.flatMap(({ file, parent }) =>
        parent.repository === repository ? file : [],
      );
      const verdict = await repository?.ignoredAmong(files);
      for (const file of verdict ?? files.filter((it) => GENERATED.test(path.basename(it))))
        ignored.add(file);
    }
    return ignored;
  }

  private entryAt(file: string): Folder | Leaf | undefined {
    if (file.length <= this.root.length) return file === this.root ? this.top : undefined;
    const parent = this.entryAt(path.dirname(file));
    return parent && 'children' in parent ? parent.children.get(path.basename(file)) : undefined;
  }

  private async open(folder: string): Promise<Repository | undefined> {
    const repository = await Repository.open(folder, this.gitProgram);
    if (repository) this.repositories.add(repository);
    return repository;
  }
}
