import type { Disposable } from '@vscode-mcp/api';
import { attempt, isInside, SerialQueue, type ChangedFile, type Deadline } from '@vscode-mcp/base';
import { readFileSync, statSync } from 'node:fs';
import { DELAY_MS } from '../delays';
import type { Baseline, Changes, FileChange } from '../disk/baseline';
import { isBinary, MAX_FILE_BYTES, unkept } from '../disk/version';
import type { Agent } from './agent';

/** One run of one of an agent's tools. */
export interface ToolRun {
  readonly agent: Agent;
  /** The same at its start and its end. */
  readonly key: string;
  readonly tool?: string;
  /** If given, it changes no others. */
  readonly files?: ReadonlySet<string>;
  /** For a call to our own tools, its id in the record. */
  readonly call?: string;
  /** Stands for work that was left running. It may have made what its agent's tools did not. */
  readonly isBackground?: boolean;
}

export interface OwnedChange extends FileChange {
  /** The run that made it, and its place among all changes. */
  readonly run: ToolRun;
  readonly order: number;
  readonly isUnsure?: boolean;
}

/** What a tool is held to have done. */
export interface Work {
  readonly run: ToolRun;
  readonly files: OwnedChange[];
  readonly madeFolders: string[];
  readonly removedFolders: string[];
  /** What the editor saved meanwhile. That is the person's, unless the tool turns out to work so. */
  readonly saves: Map<string, OwnedChange>;
  /** For the check: the files that it named and whose bytes we do not keep. */
  readonly others: ChangedFile[];
}

interface OpenRun extends Work {
  readonly startedAt: number;
  readonly wasLate?: boolean;
  reported?: ReadonlySet<string>;
  readonly texts: Map<string, string | undefined>;
}

export interface Ending {
  /** The files that it says it has changed. */
  readonly reported?: readonly string[];
  readonly hasFailed?: boolean;
}

/** Who changed what under one folder. What changes while one agent's tool runs is that agent's. */
export class FolderLog implements Disposable {
  private readonly queue = new SerialQueue();
  private readonly open: OpenRun[] = [];
  /** The paths that the person is writing, each with the time until which we believe so. */
  private readonly claims = new Map<string, number>();
  private looks = 0;

  /** @param record Gets all work in the order of its changes. */
  constructor(
    readonly root: string,
    private readonly baseline: Baseline,
    private readonly record: (work: Work) => Promise<void>,
  ) {}

  get runs(): ToolRun[] {
    return this.open.map(({ run }) => run);
  }

  get gap(): Baseline['gap'] {
    return this.baseline.gap;
  }

  /** @param patience For how long the tool waits for this. After that it runs unseen. */
  begin(run: ToolRun, patience?: Deadline): Promise<void> {
    return this.queue.take(async () => {
      if (run.isBackground && this.find(run)) return;
      await this.look(undefined, run.files);
      const unkeptFiles = [...(run.files ?? [])].filter((file) => !this.baseline.keeps(file));
      this.open.push({
        ...opened(run),
        wasLate: patience?.isOver,
        texts: new Map(unkeptFiles.map((file) => [file, textAt(file)])),
      });
    });
  }

  /** False if we did not see the files before it ran, and so cannot tell what it changed. */
  end(run: ToolRun, ending: Ending = {}): Promise<boolean> {
    return this.queue.take(async () => {
      const started = this.find(run);
      // A client may refuse an edit before it tells us of it.
      if (!started && run.files && ending.hasFailed) return true;
      const wasSeen = started ? !started.wasLate : this.looks > 0 || run.files !== undefined;
      const own = started ?? opened(run);
      if (!started) this.open.push(own);
      own.reported = new Set(ending.reported);
      await this.look(own, own.run.files);
      this.addUnseen(own, ending, started !== undefined);
      await this.close(own, !started);
      return wasSeen;
    });
  }

  /** Work that has ended by itself was a long tool, provided that its agent was still there. */
  endBackground(agent: Agent, key: string): Promise<void> {
    return this.queue.take(async () => {
      const own = this.find({ agent, key });
      if (!own) return;
      await this.look(own);
      await this.close(own, agent.isQuiet && !this.isInFront(agent, this.open));
    });
  }

  /** Lets go of the agent's runs. What they seemed to have changed is nobody's. */
  forget(agent: Agent): Promise<void> {
    return this.queue.take(async () => {
      for (const own of this.open.filter(({ run }) => run.agent === agent))
        this.open.splice(this.open.indexOf(own), 1);
    });
  }

  /** A tool that never ended was denied or interrupted, so anyone may have made the changes since. */
  endAll(agent: Agent): Promise<void> {
    return this.queue.take(async () => {
      await this.look();
      for (const own of this.open.filter(({ run }) => run.agent === agent))
        await this.close(own, true);
    });
  }

  /** The person is about to write these. Until `release`, their changes are nobody else's. */
  claim(paths: readonly string[]): Promise<void> {
    return this.queue.take(async () => {
      if (this.open.length > 0) await this.look();
      this.mark(paths);
    });
  }

  /** They have written these. It also holds where the editor gave no notice before. */
  release(paths: readonly string[]): Promise<void> {
    this.mark(paths);
    return this.queue.take(() => this.settle(paths));
  }

  /** No tool's start or end is handled while `write` runs. */
  asPerson<T>(write: (claim: (paths: readonly string[]) => void) => Promise<T>): Promise<T> {
    return this.queue.take(async () => {
      if (this.open.length > 0) await this.look();
      let written: readonly string[] = [];
      return write((paths) => (written = paths)).finally(() => {
        this.mark(written);
        return this.settle(written);
      });
    });
  }

  dispose(): void {
    this.baseline.dispose();
  }

  private find({ agent, key }: ToolRun): OpenRun | undefined {
    return this.open.find(({ run }) => run.agent === agent && run.key === key);
  }

  private mark(paths: readonly string[]): void {
    for (const file of paths) this.claims.set(file, Date.now() + DELAY_MS.save);
  }

  private async settle(paths: readonly string[]): Promise<void> {
    try {
      if (this.open.length > 0) await this.look();
    } finally {
      for (const file of paths) this.claims.delete(file);
    }
  }

  private async look(ending?: OpenRun, suspects?: Iterable<string>): Promise<void> {
    const isWanted = (file: string): boolean => this.candidatesFor(file).length > 0;
    const changes = await this.baseline.advance(isWanted, suspects);
    this.looks++;
    this.share(changes, ending);
    const isAbandoned = (it: OpenRun): boolean =>
      it !== ending &&
      it.startedAt + DELAY_MS.idle < Date.now() &&
      (!it.run.isBackground || it.run.agent.isQuiet);
    for (const own of this.open.filter(isAbandoned)) await this.close(own, true);
  }

  private share({ files, madeFolders, removedFolders }: Changes, ending?: OpenRun): void {
    const claimed = [...this.claims].flatMap(([file, until]) => (until > Date.now() ? file : []));
    const isPersons = (file: string): boolean =>
      claimed.some((top) => file.startsWith(top) && isInside(file, top));
    const ownersOf = (file: string): OpenRun[] => {
      const candidates = this.candidatesFor(file);
      // A tool that names the file has changed it by its end. Until then it may only wait for approval.
      const isNamed = ending && (ending.run.files || ending.reported?.has(file));
      if (isNamed && candidates.includes(ending)) return [ending];
      // For each agent a call to our tool, and among equals the one that is ending, else the latest.
      const rank = (it: OpenRun): number => (it.run.call ? 2 : 0) + (it === ending ? 1 : 0);
      const ranked = candidates.toSorted((a, b) => rank(a) - rank(b));
      return [...new Map(ranked.map((it) => [it.run.agent, it])).values()];
    };
    for (const change of files) {
      const owners = ownersOf(change.file);
      for (const owner of owners) {
        const owned = { ...change, run: owner.run, order: this.looks };
        if (isPersons(change.file)) owner.saves.set(change.file, owned);
        else owner.files.push({ ...owned, isUnsure: owners.length > 1 || undefined });
      }
    }
    for (const [folders, list] of [
      [madeFolders, 'madeFolders'],
      [removedFolders, 'removedFolders'],
    ] as const) {
      for (const folder of folders.filter((it) => !isPersons(it)))
        for (const owner of ownersOf(folder)) owner[list].push(folder);
    }
  }

  private candidatesFor(file: string): OpenRun[] {
    const isUnder = (named: string): boolean => named.startsWith(file) && isInside(named, file);
    const able = this.open.filter(({ run: { files } }) => !files || [...files].some(isUnder));
    const isAnyInFront = able.some(({ run }) => !run.isBackground);
    return able.filter(
      ({ run: { agent, isBackground } }) =>
        !isBackground || !isAnyInFront || !(agent.isQuiet || this.isInFront(agent, able)),
    );
  }

  private isInFront(agent: Agent, among: readonly OpenRun[]): boolean {
    return among.some(({ run }) => run.agent === agent && !run.isBackground);
  }

  /** What a tool has changed though the files did not show it as the tool's. */
  private addUnseen(own: OpenRun, { reported = [], hasFailed }: Ending, hasStarted: boolean): void {
    const changed = new Set(own.files.map(({ file }) => file));
    for (const file of new Set([...reported, ...(own.run.files ?? [])])) {
      if (changed.has(file) && !own.texts.has(file)) continue;
      const save = !hasFailed && own.saves.get(file);
      if (save) {
        own.files.push({ ...save, isUnsure: !reported.includes(file) || undefined });
      } else if (own.texts.has(file) && own.texts.get(file) !== textAt(file)) {
        own.others.push({ file, before: own.texts.get(file) });
        if (!changed.has(file))
          own.files.push({
            file,
            after: { version: unkept('ignored') },
            run: own.run,
            order: this.looks,
          });
      } else if (!hasStarted && !hasFailed) {
        own.others.push({ file, isUnknown: true });
      }
    }
  }

  private async close(own: OpenRun, isUnsure: boolean): Promise<void> {
    this.open.splice(this.open.indexOf(own), 1);
    // The agent's other tools may have changed the same files first.
    const paths = new Set(own.files.map(({ file }) => file));
    const earlier = this.open
      .filter(
        ({ run, files }) =>
          run.agent === own.run.agent &&
          (run.isBackground || files.some(({ file }) => paths.has(file))),
      )
      .flatMap(({ run, files }) => doubted(files.splice(0), run.isBackground));
    const files = [...earlier, ...doubted(own.files, isUnsure)];
    await this.record({ ...own, files: files.sort((a, b) => a.order - b.order) });
  }
}

function doubted(changes: OwnedChange[], isUnsure: boolean | undefined): OwnedChange[] {
  return isUnsure ? changes.map((it) => ({ ...it, isUnsure })) : changes;
}

function opened(run: ToolRun): OpenRun {
  const lists = { files: [], madeFolders: [], removedFolders: [], others: [] };
  return { run, ...lists, startedAt: Date.now(), saves: new Map(), texts: new Map() };
}

function textAt(file: string): string | undefined {
  const stats = attempt(() => statSync(file));
  const bytes =
    stats?.isFile() && stats.size <= 2 * MAX_FILE_BYTES && attempt(() => readFileSync(file));
  return bytes && !isBinary(bytes) ? bytes.toString() : stats && `${stats.size} ${stats.mtimeMs}`;
}
