import type { Disposable } from '@vscode-mcp/api';
import { attempt } from '@vscode-mcp/base';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export interface Copy {
  readonly name: string;
  readonly size: number;
}

const LIMITS = { files: 20_000, bytes: 200 * 1024 * 1024 };

/** The present bytes of the files that git could not give back, for as long as they are present. */
export class Copies implements Disposable {
  private readonly inMemory = new Map<string, Buffer>();
  private readonly used = { files: 0, bytes: 0 };
  private count = 0;

  /** @param folder Ours alone. With none, nothing goes to the disk. */
  constructor(private readonly folder: string | undefined) {}

  hasRoomFor(size: number): boolean {
    return this.used.files < LIMITS.files && this.used.bytes + size <= LIMITS.bytes;
  }

  add(bytes: Buffer): Copy {
    const name = `${++this.count}`;
    const isWritten = attempt(() => {
      if (!this.folder) return false;
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(path.join(this.folder, name), bytes, { mode: 0o600 });
      return true;
    });
    if (!isWritten) this.inMemory.set(name, bytes);
    this.used.files++;
    this.used.bytes += bytes.length;
    return { name, size: bytes.length };
  }

  read({ name }: Copy): Buffer | undefined {
    return this.inMemory.get(name) ?? attempt(() => readFileSync(path.join(this.folder!, name)));
  }

  remove({ name, size }: Copy): void {
    if (!this.inMemory.delete(name)) attempt(() => rmSync(path.join(this.folder!, name)));
    this.used.files--;
    this.used.bytes -= size;
  }

  dispose(): void {
    this.inMemory.clear();
    if (this.folder) attempt(() => rmSync(this.folder!, { recursive: true, force: true }));
  }
}
