// Secret storage tells other windows of a change late, and in a browser only when they reload. So
// a window that renews a sign-in also leaves the result in a file, for those that hold spent tokens.
import { writeFileAtomic } from '@vscode-mcp/base';
import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { withLock } from './lock';

const VERSION = 1;
const CIPHER = 'aes-256-gcm';
/** No window stays open for this long. */
const KEEP_MS = 90 * 24 * 3600_000;

/** One sign-in's file. Its name and its key come from a secret that only secret storage holds. */
export class Handover<T> {
  private readonly file: string;
  private readonly key: Buffer;

  constructor(
    private readonly folder: string,
    secret: string,
  ) {
    const derive = (use: string): Buffer => createHmac('sha256', secret).update(use).digest();
    this.file = path.join(folder, `${derive('name').toString('hex', 0, 16)}.json`);
    this.key = derive('key');
  }

  /** One window at a time has its turn. It is given what the last one left, if that can be read. */
  inTurn<R>(work: (left: T | undefined) => Promise<R>): Promise<R> {
    return withLock(this.file, async () => work(await this.read().catch(() => undefined)));
  }

  /** Call it during a turn. */
  async leave(value: T): Promise<void> {
    const iv = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.key, iv);
    const data = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    const sealed = [iv, cipher.getAuthTag(), data].map((part) => part.toString('base64'));
    await writeFileAtomic(this.file, JSON.stringify({ version: VERSION, sealed }));
    await this.removeOld().catch(() => undefined);
  }

  private async read(): Promise<T | undefined> {
    const text = await fs.readFile(this.file, 'utf8');
    const { version, sealed } = JSON.parse(text) as { version: number; sealed: string[] };
    if (version !== VERSION) return undefined;
    const [iv, tag, data] = sealed.map((part) => Buffer.from(part, 'base64'));
    const decipher = createDecipheriv(CIPHER, this.key, iv!).setAuthTag(tag!);
    return JSON.parse(Buffer.concat([decipher.update(data!), decipher.final()]).toString()) as T;
  }

  private async removeOld(): Promise<void> {
    for (const name of await fs.readdir(this.folder)) {
      const file = path.join(this.folder, name);
      if ((await fs.stat(file)).mtimeMs < Date.now() - KEEP_MS) await fs.rm(file);
    }
  }
}
