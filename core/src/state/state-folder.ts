import type { Disposable } from '@vscode-mcp/api';
import { attempt, errorCode, isObject, writeFileAtomic } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, watch } from 'node:fs';
import { chmod, link, mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { newSecret } from './secrets';

export type TokenName = 'hub-token' | 'link-token' | 'machine-key';

const MIN_TOKEN_LENGTH = 16;

/** The private folder that windows and the command line share. Names are relative to it. */
export class StateFolder {
  constructor(
    readonly root = path.resolve(process.env.VSMCP_HOME || path.join(homedir(), '.vscode-mcp')),
  ) {}

  pathOf(name: string): string {
    return path.join(this.root, name);
  }

  list(folder: string): string[] {
    return attempt(() => readdirSync(this.pathOf(folder)).map((name) => `${folder}/${name}`)) ?? [];
  }

  /** Best effort: on a read-only disk, or with no watches left, the listener is never called. */
  watch(folder: string, listener: (fileName: string | null) => void): Disposable {
    try {
      mkdirSync(this.pathOf(folder), { recursive: true, mode: 0o700 });
      const watcher = watch(this.pathOf(folder), (_event, name) => listener(name));
      watcher.on('error', () => watcher.close());
      return { dispose: () => watcher.close() };
    } catch {
      return { dispose: () => undefined };
    }
  }

  /** Nothing, if the file is missing or unreadable. */
  readText(name: string): string | undefined {
    try {
      const file = this.pathOf(name);
      // Some are looked for at each call, and an error costs more than a look.
      return existsSync(file) ? readFileSync(file, 'utf8').replace(/^\uFEFF/, '') : undefined;
    } catch {
      return undefined;
    }
  }

  /** Nothing, unless the file holds a JSON object. */
  readJson(name: string): Record<string, unknown> | undefined {
    const value: unknown = attempt(() => JSON.parse(this.readText(name) ?? 'null'));
    return isObject(value) ? value : undefined;
  }

  async write(name: string, content: string, mode?: number): Promise<void> {
    const file = this.pathOf(name);
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    // Before the subfolder, whose mkdir would report a read-only disk as a missing file.
    await chmod(this.root, 0o700);
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    await writeFileAtomic(file, content, mode);
  }

  writeJson(
    name: string,
    value: { readonly version: number; readonly [field: string]: unknown },
  ): Promise<void> {
    return this.write(name, `${JSON.stringify(value, null, 2)}\n`);
  }

  /** Best effort: readers cope with what is left behind. */
  remove(name: string): void {
    try {
      rmSync(this.pathOf(name), { force: true });
    } catch {
      // The folder is read-only.
    }
  }

  /** Nothing, if the file is missing or too damaged to be a secret. */
  readToken(name: TokenName): string | undefined {
    const token = this.readText(name)?.trim() ?? '';
    return token.length >= MIN_TOKEN_LENGTH && /^[!-~]+$/.test(token) ? token : undefined;
  }

  /** Windows that start together all end up with the same token. */
  async ensureToken(name: TokenName): Promise<string> {
    const existing = this.readToken(name);
    if (existing) return existing;

    const draft = `${name}.${randomUUID()}.tmp`;
    await this.write(draft, newSecret());
    try {
      // Unlike a rename, a link fails if another window got there first.
      await link(this.pathOf(draft), this.pathOf(name));
    } catch (error) {
      // The file is damaged, or this disk has no links.
      if (errorCode(error) !== 'EEXIST' || !this.readToken(name))
        await this.write(name, newSecret());
    } finally {
      await rm(this.pathOf(draft), { force: true });
    }
    return this.readToken(name)!;
  }
}
