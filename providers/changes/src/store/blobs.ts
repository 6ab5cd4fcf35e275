import { attempt, writeFileAtomic } from '@vscode-mcp/base';
import { readFileSync } from 'node:fs';
import { mkdir, utimes } from 'node:fs/promises';
import path from 'node:path';
import { algorithmOf, hashOf } from '../disk/version';

/** Files' bytes, each once, under its hash. All windows share them. */
export class Blobs {
  /** By this window, since the store was last pruned. */
  addedBytes = 0;

  constructor(readonly folder: string) {}

  async put(hash: string, bytes: Buffer): Promise<void> {
    const [file, now] = [path.join(this.folder, hash), new Date()];
    // Its time keeps another window from pruning it before a turn names it.
    if (
      await utimes(file, now, now).then(
        () => this.read(hash),
        () => false,
      )
    )
      return;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFileAtomic(file, bytes);
    this.addedBytes += bytes.length;
  }

  /** Nothing, if it is gone or damaged. */
  read(hash: string): Buffer | undefined {
    const bytes = attempt(() => readFileSync(path.join(this.folder, hash)));
    return bytes && hashOf(bytes, algorithmOf(hash)) === hash ? bytes : undefined;
  }
}
