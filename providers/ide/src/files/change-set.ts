import {
  isCaseChange,
  isInside,
  isSameBytes,
  messageOf,
  pathExists,
  readIfThere,
  realPath,
  requireWritable,
  type MoveStep,
  type Step,
} from '@vscode-mcp/base';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { FileText } from '../text/file-text';
import { applyEdits, type Replacement, type TextEdit } from '../text/text-edits';

/** What becomes of one file, by the path that it has in the end. */
export interface FileChange {
  file: string;
  /** Where it is on disk now. */
  readonly origin: string;
  /** `undefined` stands for no file. */
  readonly before: Buffer | undefined;
  after: Buffer | undefined;
  readonly replacements: Replacement[];
}

export interface ExistenceOptions {
  readonly overwrite?: boolean;
  readonly ignoreIfExists?: boolean;
}

export interface FileAccess {
  decode(file: string, bytes: Buffer): Promise<FileText>;
  displayPath(file: string): string;
}

/** Works changes to files out in memory, as steps for the writer. */
export class ChangeSet {
  readonly steps: Step[] = [];
  private files = new Map<string, FileChange>();
  /** Files that another took the place of. */
  private readonly replaced: FileChange[] = [];
  /** The edits of each real file, which a server may give once for each link to it. */
  private readonly edited = new Map<string, { file: string; after: Buffer | undefined }>();

  constructor(private readonly access: FileAccess) {}

  /** The files whose content changes. */
  get changes(): FileChange[] {
    const all = [...this.replaced, ...this.files.values()];
    return all.filter(({ before, after }) => !isSameBytes(before, after));
  }

  get moves(): MoveStep[] {
    return this.steps.filter((step) => step.kind === 'move');
  }

  /** The editor hands over an edit's file operations before its texts, so `named` may have moved. */
  edit(named: string, edits: readonly TextEdit[]): Promise<void> {
    return this.on(named, async () => {
      const file = (await this.holds(named)) ? named : destinationOf(named, this.moves);
      const change = await this.changeOf(file);
      if (!change.after) throw new Error('it does not exist');
      const content = await this.access.decode(change.origin, change.after);
      const { text, replacements } = applyEdits(content, edits);
      if (replacements.length === 0) return;
      const after = await content.encode(text);
      const real = realPath(file);
      const earlier = this.edited.get(real);
      if (earlier && earlier.file !== file && isSameBytes(earlier.after, after)) return;
      this.edited.set(real, { file, after });
      await this.write(change, after);
      for (const replacement of replacements) change.replacements.push(replacement);
    });
  }

  create(file: string, content: Buffer, options: ExistenceOptions = {}): Promise<void> {
    return this.on(file, async () => {
      if ((await this.holds(file)) && !mayReplace(options)) return;
      await this.makeFolder(path.dirname(file));
      await this.write(await this.changeOf(file), content);
    });
  }

  /** A file or a folder. */
  async move(from: string, to: string, options: ExistenceOptions = {}): Promise<void> {
    await this.on(from, async () => {
      if (!(await this.holds(from))) throw new Error('it does not exist');
    });
    if (from === to) return;
    await this.on(to, async () => {
      const isRespelling = await isCaseChange(from, to);
      if (!isRespelling && isInside(to, from)) throw new Error('it is inside what is moved');
      if (!isRespelling && (await this.holds(to))) {
        if (!mayReplace(options)) return;
        await this.write(await this.changeOf(to), undefined);
        this.replaced.push(this.files.get(to)!);
      }
      this.files.delete(to);
      await this.makeFolder(path.dirname(to));
      this.steps.push({ kind: 'move', from, path: to });
      for (const change of this.files.values()) change.file = moved(change.file, from, to);
      this.files = new Map([...this.files.values()].map((change) => [change.file, change]));
    });
  }

  delete(file: string): Promise<void> {
    return this.on(file, async () => this.write(await this.changeOf(file), undefined));
  }

  private async write(change: FileChange, after: Buffer | undefined): Promise<void> {
    if (isSameBytes(change.after, after)) return;
    if (change.before) await requireWritable(change.origin);
    const mode = change.before && !after ? (await fs.stat(change.origin)).mode : undefined;
    this.steps.push({ kind: 'write', path: change.file, before: change.after, after, mode });
    change.after = after;
  }

  private async makeFolder(folder: string): Promise<void> {
    if (await this.holds(folder)) return;
    await this.makeFolder(path.dirname(folder));
    this.steps.push({ kind: 'make folder', path: folder });
  }

  private async changeOf(file: string): Promise<FileChange> {
    if (!this.files.has(file)) {
      const origin = this.originOf(file);
      const before = origin === undefined ? undefined : await readIfThere(origin);
      this.files.set(file, {
        file,
        origin: origin ?? file,
        before,
        after: before,
        replacements: [],
      });
    }
    return this.files.get(file)!;
  }

  /** Whether something is at this path after the steps so far. */
  private async holds(file: string): Promise<boolean> {
    const change = this.files.get(file);
    if (change) return change.after !== undefined;
    if (this.steps.some((step) => step.kind === 'make folder' && step.path === file)) return true;
    const origin = this.originOf(file);
    return origin !== undefined && pathExists(origin);
  }

  /** Where on disk that lies now which the moves so far bring to this path. */
  private originOf(file: string): string | undefined {
    for (const { from, path: to } of this.moves.reverse()) {
      if (isUnder(file, to)) file = moved(file, to, from);
      else if (isUnder(file, from)) return undefined;
    }
    return file;
  }

  /** Names the file if the step fails. */
  private async on(file: string, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      const name = this.access.displayPath(file);
      throw new Error(`Nothing was changed. Cannot change ${name}: ${messageOf(error)}.`, {
        cause: error,
      });
    }
  }
}

/** The path of a file after a move, which may not concern it. */
export function moved(file: string, from: string, to: string): string {
  return isUnder(file, from) ? to + file.slice(from.length) : file;
}

export function destinationOf(file: string, moves: readonly MoveStep[]): string {
  return moves.reduce((place, move) => moved(place, move.from, move.path), file);
}

/** Unlike `isInside`, it heeds case on every system: a move may change nothing else. */
export function isUnder(file: string, top: string): boolean {
  return file === top || file.startsWith(top + path.sep);
}

function mayReplace({ overwrite, ignoreIfExists }: ExistenceOptions): boolean {
  if (overwrite || ignoreIfExists) return overwrite === true;
  throw new Error('it exists already');
}
