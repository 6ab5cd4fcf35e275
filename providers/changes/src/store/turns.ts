import { attempt, Emitter, realPath, SerialQueue, sha256, writeFileAtomic } from '@vscode-mcp/base';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { stampOf, statsOf } from '../disk/stamps';
import { hasChanges, TURN_VERSION, type Turn } from './turn';

/** The stored turns of this window's folders, one file each. Another window may have the same folders. */
export class Turns {
  private readonly loaded = new Map<string, { stamp: string; turn: Turn }>();
  private readonly changed = new Emitter();
  private readonly queue = new SerialQueue();
  private sorted?: readonly Turn[];

  readonly onDidChange = this.changed.event;

  constructor(
    readonly folder: string,
    private readonly workspaceFolders: () => readonly string[],
  ) {}

  /** As of the last `refresh`, newest first. */
  get all(): readonly Turn[] {
    return (this.sorted ??= [...this.loaded.values()]
      .map(({ turn }) => turn)
      .filter(hasChanges)
      .sort((a, b) => (a.time < b.time ? 1 : -1)));
  }

  /** Reads what has changed on disk. */
  refresh(): this {
    const keys = this.workspaceFolders().map(keyOf);
    const names = (attempt(() => readdirSync(this.folder)) ?? []).filter(
      (name) => name.endsWith('.json') && keys.some((key) => name.includes(key)),
    );
    let hasChanged = false;
    for (const name of new Set([...this.loaded.keys(), ...names])) {
      const stamp = names.includes(name) ? stampOf(statsOf(path.join(this.folder, name))) : '';
      if (stamp === this.loaded.get(name)?.stamp) continue;
      const turn = stamp ? readTurn(path.join(this.folder, name)) : undefined;
      if (turn) this.loaded.set(name, { stamp, turn });
      hasChanged = (turn ? true : this.loaded.delete(name)) || hasChanged;
    }
    if (hasChanged) this.announce();
    return this;
  }

  /**
   * Changes a turn as it is on disk, one change at a time. If `change` throws, the turn stays as it was.
   * @param known Taken as it is, if it is not stored yet.
   */
  update<T>(known: Turn, change: (turn: Turn) => T | Promise<T>): Promise<T> {
    return this.queue.take(async () => {
      const name = `${keyOf(known.root)}-${keyOf(known.folder)}-${known.id}.json`;
      const file = path.join(this.folder, name);
      const turn = readTurn(file) ?? structuredClone(known);
      const earlier = JSON.stringify(turn);
      const outcome = await change(turn);
      const text = JSON.stringify(turn);
      if (text === earlier) return outcome;
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await writeFileAtomic(file, text);
      this.loaded.set(name, { stamp: stampOf(statsOf(file)), turn });
      this.announce();
      return outcome;
    });
  }

  has({ id }: Turn): boolean {
    return [...this.loaded.values()].some(({ turn }) => turn.id === id);
  }

  private announce(): void {
    this.sorted = undefined;
    this.changed.fire();
  }
}

/** Nothing, if it is gone, damaged or of a later version. */
export function readTurn(file: string): Turn | undefined {
  const turn = attempt(() => JSON.parse(readFileSync(file, 'utf8')) as Turn | undefined);
  return turn?.version === TURN_VERSION ? turn : undefined;
}

function keyOf(folder: string): string {
  return sha256(realPath(folder)).slice(0, 16);
}
