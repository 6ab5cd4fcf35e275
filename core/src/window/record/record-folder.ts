// `record/<hash of the workspace>/`: `workspace.json`, the calls in two files, and their diffs.
import type { FileEdit } from '@vscode-mcp/api';
import {
  deepestFolder,
  deepestHolders,
  errorCode,
  isStringArray,
  realPath,
  sha256,
  windowsOfWorktree,
} from '@vscode-mcp/base';
import fs from 'node:fs';
import type { StateFolder } from '../../state/state-folder';
import { writerOf } from '../../state/writers';
import { RECORD_VERSION, type RecordEntry } from './entry';

/** Of each of the two files. */
export const MAX_CALLS_BYTES = 4 * 1024 * 1024;
export const MAX_DIFFS = 50;
const MAX_DIFF_BYTES = 2 * 1024 * 1024;
const KEEP_UNUSED_MS = 90 * 24 * 3600_000;

export class RecordFolder {
  private readonly calls: string;
  private readonly earlierCalls: string;
  private isPrepared = false;

  private constructor(
    private readonly state: StateFolder,
    private readonly name: string,
    private readonly folders: readonly string[] = [],
  ) {
    this.calls = state.pathOf(`${name}/calls.jsonl`);
    this.earlierCalls = state.pathOf(`${name}/calls.1.jsonl`);
  }

  /** Empty windows have no key, and share one record. */
  static of(state: StateFolder, key = '', folders: readonly string[]): RecordFolder {
    return new RecordFolder(state, `record/${sha256(key).slice(0, 32)}`, folders);
  }

  /** Those of the workspaces that hold this directory most closely, or else serve its worktree. */
  static holding(state: StateFolder, directory: string): RecordFolder[] {
    const [real, names] = [realPath(directory), state.list('record')];
    const foldersOf = (name: string): string[] => {
      const { folders } = state.readJson(`${name}/workspace.json`) ?? {};
      return (isStringArray(folders) ? folders : []).map(realPath);
    };
    const holders = deepestHolders(names, (name) => deepestFolder(real, foldersOf(name)));
    return (holders.length > 0 ? holders : windowsOfWorktree(real, names, foldersOf)).map(
      (name) => new RecordFolder(state, name),
    );
  }

  static removeUnused(state: StateFolder): void {
    for (const name of state.list('record')) {
      const about = fs.statSync(state.pathOf(`${name}/calls.jsonl`), { throwIfNoEntry: false });
      if (about && Date.now() - about.mtimeMs > KEEP_UNUSED_MS)
        fs.rmSync(state.pathOf(name), { recursive: true, force: true });
    }
  }

  /** In one write at the file's end, so that windows on one workspace never mix their lines. */
  append(entries: readonly RecordEntry[]): void {
    const descriptor = this.open();
    try {
      // The line before may have been left in part by a full disk, or by another window's crash.
      const start = endsInPart(descriptor) ? '\n' : '';
      this.isPrepared = false;
      fs.writeFileSync(
        descriptor,
        `${start}${entries.map((each) => JSON.stringify(each)).join('\n')}\n`,
      );
      this.isPrepared = true;
      if (fs.fstatSync(descriptor).size < MAX_CALLS_BYTES) return;
    } finally {
      fs.closeSync(descriptor);
    }
    // Another window may have just begun a new file.
    if (fs.statSync(this.calls).size >= MAX_CALLS_BYTES)
      fs.renameSync(this.calls, this.earlierCalls);
  }

  /** Oldest first. Lines that are damaged, or of a later version, are passed over. */
  read(maxLines = Infinity): RecordEntry[] {
    const lines = ['calls.1.jsonl', 'calls.jsonl']
      .flatMap((file) => this.state.readText(`${this.name}/${file}`)?.split('\n') ?? [])
      .slice(-maxLines);
    const entries = new Map(lines.flatMap(parseEntry).map((entry) => [entry.id, entry]));
    return [...entries.values()].map((entry) =>
      entry.pid === undefined || writerOf(entry.pid, this.calls) === 'alive'
        ? entry
        : { ...entry, outcome: 'interrupted' },
    );
  }

  async writeDiff(id: string, edits: readonly FileEdit[]): Promise<void> {
    const text = JSON.stringify({ version: RECORD_VERSION, edits });
    await this.state.write(`${this.name}/diffs/${id}.json`, text);
    // An id starts with its time.
    const names = this.state.list(`${this.name}/diffs`).sort();
    for (const name of names.slice(0, -MAX_DIFFS)) this.state.remove(name);
  }

  readDiff(id: string): readonly FileEdit[] | undefined {
    const { version, edits } = this.state.readJson(`${this.name}/diffs/${id}.json`) ?? {};
    return version === RECORD_VERSION && Array.isArray(edits) ? (edits as FileEdit[]) : undefined;
  }

  private open(): number {
    try {
      if (this.isPrepared) return fs.openSync(this.calls, 'a+', 0o600);
    } catch (error) {
      // The person may remove the folder to forget what it holds.
      if (errorCode(error) !== 'ENOENT') throw error;
    }
    fs.mkdirSync(this.state.pathOf(this.name), { recursive: true, mode: 0o700 });
    fs.writeFileSync(
      this.state.pathOf(`${this.name}/workspace.json`),
      JSON.stringify({ version: RECORD_VERSION, folders: this.folders }),
      { mode: 0o600 },
    );
    return fs.openSync(this.calls, 'a+', 0o600);
  }
}

export function isDiffTooLarge(edits: readonly FileEdit[]): boolean {
  return Buffer.byteLength(JSON.stringify(edits)) > MAX_DIFF_BYTES;
}

function endsInPart(descriptor: number): boolean {
  const { size } = fs.fstatSync(descriptor);
  const last = Buffer.from('\n');
  if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
  return last.toString() !== '\n';
}

function parseEntry(line: string): RecordEntry[] {
  try {
    const entry = JSON.parse(line) as RecordEntry;
    const { id, time, client, tool, summary, decision, outcome, files } = entry;
    const isWhole =
      entry.version === RECORD_VERSION &&
      isStringArray([id, time, client, tool, summary, decision, outcome]) &&
      isStringArray(files);
    return isWhole ? [entry] : [];
  } catch {
    return [];
  }
}
