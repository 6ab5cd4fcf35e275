import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { removeAtExit } from './reaper';

/** Lends a new private folder, which is removed afterwards, or if this process is killed first. */
export async function inTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(path.join(tmpdir(), 'vscode-mcp-'));
  const removal = removeAtExit(folder);
  try {
    return await use(folder);
  } finally {
    removal.dispose();
  }
}
