import { errorCode, messageOf } from '@vscode-mcp/kit';
import { constants } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { FileText } from '../text/file-text';
import { applyEdits, type Replacement, type TextEdit } from '../text/text-edits';

export interface FileChange {
  readonly file: string;
  /** `undefined` stands for no file. */
  readonly before: Buffer | undefined;
  after: Buffer | undefined;
  readonly replacements: Replacement[];
  /** The file that was renamed to this one. */
  movedFrom?: string;
}

export interface ExistenceOptions {
  readonly overwrite?: boolean;
  readonly ignoreIfExists?: boolean;
}

export interface FileAccess {
  decode(file: string, bytes: Buffer): Promise<FileText>;
  displayPath(file: string): string;
}

/** Changes to files, worked out in memory and then written all or not at all. */
export class ChangeSet {
  private readonly files = new Map<string, FileChange>();

  constructor(private readonly access: FileAccess) {}

  get changes(): FileChange[] {
    return [...this.files.values()].filter(({ before, after }) => !isSame(before, after));
  }

  edit(file: string, edits: readonly TextEdit[]): Promise<void> {
    return this.on(file, async (change) => {
      if (!change.after) throw new Error('it does not exist');
      const content = await this.access.decode(change.movedFrom ?? file, change.after);
      const { text, replacements } = applyEdits(content, edits);
      if (replacements.length > 0) change.after = await content.encode(text);
      for (const replacement of replacements) change.replacements.push(replacement);
    });
  }

  create(file: string, content: Buffer, options: ExistenceOptions = {}): Promise<void> {
    return this.on(file, (change) => {
      if (isFree(change, options)) change.after = content;
    });
  }

  async move(from: string, to: string, options: ExistenceOptions = {}): Promise<void> {
    const source = await this.on(from, (change) => {
      if (!change.after) throw new Error('it does not exist');
      return change;
    });
    await this.on(to, (target) => {
      if (target === source || !isFree(target, options)) return;
      Object.assign(target, { after: source.after, movedFrom: from });
      target.replacements.push(...source.replacements.splice(0));
      source.after = undefined;
    });
  }

  delete(file: string): Promise<void> {
    return this.on(file, (change) => void (change.after = undefined));
  }

  /** @throws With every file as it was, if one has changed meanwhile or cannot be written. */
  async commit(): Promise<void> {
    // Removals come last, so that a moved file's mode can still be read and nothing is ever lost.
    const changes = this.changes.sort((a, b) => Number(!a.after) - Number(!b.after));
    for (const { file } of changes) await this.on(file, requireWritable);
    const begun: FileChange[] = [];
    try {
      for (const { file } of changes) {
        await this.on(file, async (change) => {
          await requireUnchanged(change);
          begun.push(change);
          await write(file, change.after, change.movedFrom);
        });
      }
    } catch (error) {
      const failures = await this.rollBack(begun);
      if (failures.length === 0) throw error;
      const reason = messageOf((error as Error).cause);
      throw new Error(
        `Writing failed (${reason}), and these were not restored: ${failures.join(', ')}.`,
        {
          cause: error,
        },
      );
    }
  }

  private async rollBack(changes: readonly FileChange[]): Promise<string[]> {
    const failures: string[] = [];
    for (const { file, before } of changes) {
      try {
        if (!isSame(await read(file).catch(() => undefined), before)) await write(file, before);
      } catch {
        failures.push(this.access.displayPath(file));
      }
    }
    return failures;
  }

  /** Runs a step on one file, and names that file if it fails. */
  private async on<T>(file: string, step: (change: FileChange) => T | Promise<T>): Promise<T> {
    try {
      if (!this.files.has(file)) {
        const before = await read(file);
        this.files.set(file, { file, before, after: before, replacements: [] });
      }
      return await step(this.files.get(file)!);
    } catch (error) {
      const name = this.access.displayPath(file);
      throw new Error(`Nothing was changed. Cannot change ${name}: ${messageOf(error)}.`, {
        cause: error,
      });
    }
  }
}

function isFree({ after }: FileChange, { overwrite, ignoreIfExists }: ExistenceOptions): boolean {
  if (!after || overwrite) return true;
  if (ignoreIfExists) return false;
  throw new Error('it exists already');
}

async function requireWritable(change: FileChange): Promise<void> {
  await requireUnchanged(change);
  if (!change.before) return;
  // The superuser passes the first test on any file.
  const isDenied = await fs.access(change.file, constants.W_OK).catch(() => true);
  if (isDenied || !((await fs.stat(change.file)).mode & 0o222)) throw new Error('it is read-only');
}

async function requireUnchanged({ file, before }: FileChange): Promise<void> {
  if (isSame(await read(file), before)) return;
  throw new Error('it changed on disk meanwhile, and the newer text would be lost. Try again');
}

async function read(file: string): Promise<Buffer | undefined> {
  try {
    return await fs.readFile(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw errorCode(error) === 'EISDIR' ? new Error('it is a folder') : error;
  }
}

/** In place, as the editor saves, so that links, owner and mode stay. */
async function write(file: string, content: Buffer | undefined, modeOf?: string): Promise<void> {
  if (!content) return fs.rm(file, { force: true });
  await fs.mkdir(path.dirname(file), { recursive: true });
  const model = modeOf ? await fs.stat(modeOf).catch(() => undefined) : undefined;
  await fs.writeFile(file, content, { mode: model?.mode });
}

function isSame(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}
