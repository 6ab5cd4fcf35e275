import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { processHasEnded } from '../../../kit/src/process-table';
import { writeFileAtomic } from '../atomic-file';
import { realPath } from '../paths';
import { pathsOf, type Step } from './steps';

/** An edit under way. It is at once the lock on its files, and the means to take it back. */
export interface JournalEntry {
  readonly file: string;
  /** The workspace folders of its window. */
  readonly folders: readonly string[];
  /** Real paths. */
  readonly claims: readonly string[];
  readonly steps: readonly Step[];
  /** Its process has ended. */
  readonly isAbandoned: boolean;
}

const VERSION = 1;
const NAME = /^(\d+)-[\da-f-]+\.json$/;
/** A process id can be given out again, so an entry that is not touched for this long is abandoned too. */
export const LEASE_MS = 120_000;

/** This process's entries. Each of our extensions has its own copy of this module, and they share the set. */
const own = ((globalThis as Record<symbol, Set<string> | undefined>)[
  Symbol.for('vscode-mcp.journal')
] ??= new Set());

/** The edits under way in all windows of this editor, one private file each. */
export class Journal {
  constructor(private readonly folder: string) {}

  async add(steps: readonly Step[], folders: readonly string[]): Promise<JournalEntry> {
    const entry = { folders, claims: [...new Set(steps.flatMap(pathsOf))].map(realPath), steps };
    const text = JSON.stringify({ version: VERSION, ...entry, steps: steps.map(withBase64) });
    const file = this.newFile();
    await fs.mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFileAtomic(file, text);
    return { ...entry, file, isAbandoned: false };
  }

  async others(than?: JournalEntry): Promise<JournalEntry[]> {
    const names = await fs.readdir(this.folder).catch(() => []);
    const files = names
      .filter((name) => NAME.test(name))
      .map((name) => path.join(this.folder, name));
    const entries = await Promise.all(files.filter((file) => file !== than?.file).map(readEntry));
    return entries.flatMap((entry) => entry ?? []);
  }

  /** Resolves to `undefined` if another window has adopted it first. */
  async adopt(entry: JournalEntry): Promise<JournalEntry | undefined> {
    const adopted = { ...entry, file: this.newFile() };
    await this.touch(entry);
    return fs.rename(entry.file, adopted.file).then(
      () => adopted,
      () => void own.delete(adopted.file),
    );
  }

  async touch({ file }: JournalEntry): Promise<void> {
    await fs.utimes(file, new Date(), new Date()).catch(() => undefined);
  }

  /** Leaves it to be taken back later. */
  abandon({ file }: JournalEntry): void {
    own.delete(file);
  }

  async remove({ file }: JournalEntry): Promise<void> {
    await fs.rm(file, { force: true });
    own.delete(file);
  }

  private newFile(): string {
    const file = path.join(this.folder, `${process.pid}-${randomUUID()}.json`);
    own.add(file);
    return file;
  }
}

/** `undefined` if it has just been removed, or is of a later version. */
async function readEntry(file: string): Promise<JournalEntry | undefined> {
  try {
    const { mtimeMs } = await fs.stat(file);
    const stored = JSON.parse(await fs.readFile(file, 'utf8'), (key, value: unknown) =>
      key === 'before' || key === 'after' ? Buffer.from(value as string, 'base64') : value,
    ) as JournalEntry & { version: number };
    const pid = Number(NAME.exec(path.basename(file))![1]);
    const isAbandoned =
      pid === process.pid
        ? !own.has(file)
        : processHasEnded(pid) || mtimeMs + LEASE_MS < Date.now();
    return stored.version === VERSION ? { ...stored, file, isAbandoned } : undefined;
  } catch {
    return undefined;
  }
}

function withBase64(step: Step): object {
  if (step.kind !== 'write') return step;
  return {
    ...step,
    before: step.before?.toString('base64'),
    after: step.after?.toString('base64'),
  };
}
