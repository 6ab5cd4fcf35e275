// A window's id and port outlast a reload in `slots/<workspace>.<id>.<holder>.json`, where the
// holder is a pid or `free`. Renaming the file claims it, and only one claimant can succeed.
import { sha256 } from '@vscode-mcp/base';
import { randomBytes } from 'node:crypto';
import { renameSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import type { StateFolder } from './state-folder';
import { STAMP, writerOf } from './writers';

const KEEP_UNUSED_MS = 90 * 24 * 3600_000;

export class WindowSlot {
  private constructor(
    private readonly state: StateFolder,
    private readonly key: string,
    readonly id: string,
  ) {}

  /** @param firstFolder It stays first when folders are added, so the id stays too. */
  static claim(state: StateFolder, firstFolder = ''): WindowSlot {
    const key = sha256(firstFolder).slice(0, 16);
    // Of two windows on one folder, the one that is reloading left its slot last.
    const free = listSlots(state).filter(({ isHeld }) => !isHeld);
    for (const unused of free.sort((a, b) => b.leftAt - a.leftAt)) {
      if (Date.now() - unused.leftAt > KEEP_UNUSED_MS) state.remove(unused.name);
      else if (unused.key === key) {
        const slot = new WindowSlot(state, key, unused.id);
        if (slot.move(unused.name, process.pid)) return slot;
      }
    }
    return new WindowSlot(state, key, `${slug(firstFolder)}-${randomBytes(3).toString('hex')}`);
  }

  get port(): number | undefined {
    const port = this.state.readJson(this.nameFor(process.pid))?.port;
    return typeof port === 'number' ? port : undefined;
  }

  remember(facts: {
    port: number;
    hubPort: number;
    label: string;
    folders: readonly string[];
  }): Promise<void> {
    return this.state.writeJson(this.nameFor(process.pid), { version: 1, ...facts, ...STAMP });
  }

  dispose(): void {
    this.move(this.nameFor(process.pid), 'free');
  }

  private move(from: string, holder: number | 'free'): boolean {
    try {
      const now = new Date();
      utimesSync(this.state.pathOf(from), now, now);
      renameSync(this.state.pathOf(from), this.state.pathOf(this.nameFor(holder)));
      return true;
    } catch {
      return false;
    }
  }

  private nameFor(holder: number | 'free'): string {
    return `slots/${this.key}.${this.id}.${holder}.json`;
  }
}

export interface SlotFile {
  readonly name: string;
  readonly key: string;
  readonly id: string;
  readonly isHeld: boolean;
  /** For a window that was killed, this is when it started. */
  readonly leftAt: number;
}

export function listSlots(state: StateFolder): SlotFile[] {
  return state.list('slots').flatMap((name) => {
    const [, key, id, holder] = /^slots\/(\w+)\.([\w-]+)\.(\d+|free)\.json$/.exec(name) ?? [];
    const file = state.pathOf(name);
    const leftAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    if (!key || !id || leftAt === undefined) return [];
    const writer =
      holder === 'free' ? 'ended' : writerOf(Number(holder), file, state.readJson(name));
    return writer === 'elsewhere' ? [] : [{ name, key, id, leftAt, isHeld: writer === 'alive' }];
  });
}

function slug(folder: string): string {
  const words = path
    .basename(folder)
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return words?.join('-').slice(0, 32) ?? 'window';
}
