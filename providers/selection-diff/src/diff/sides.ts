// What a diff can show on each side.
import { errorCode } from '@vscode-mcp/base';
import { readFile, stat } from 'node:fs/promises';

export const MAX_SIDE_BYTES = 10 * 1024 * 1024;
const TOO_LARGE = `is over the limit of ${MAX_SIDE_BYTES / 2 ** 20} MB for a diff`;
const WAY_OUT = 'Ask for approval in another way.';
const UTF16_BOMS = ['fffe', 'feff'];

export function checkProposal(content: string): void {
  if (Buffer.byteLength(content) > MAX_SIDE_BYTES) {
    throw new Error(`newContent ${TOO_LARGE}. ${WAY_OUT}`);
  }
  if (content.includes('\0')) {
    throw new Error(`newContent holds a NUL character, and a diff shows only text. ${WAY_OUT}`);
  }
}

/** The file's bytes, or nothing for a file that does not exist yet. */
export async function readOriginal(file: string): Promise<Buffer | undefined> {
  const stats = await stat(file).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error(`${file} is not a regular file. Give the path of a file.`);
  if (stats.size > MAX_SIDE_BYTES) throw new Error(`${file} ${TOO_LARGE}. ${WAY_OUT}`);
  const bytes = await readFile(file);
  if (bytes.includes(0) && !UTF16_BOMS.includes(bytes.toString('hex', 0, 2))) {
    throw new Error(`${file} is a binary file, and a diff shows only text. ${WAY_OUT}`);
  }
  return bytes;
}

export async function hasChanged(file: string, original: Buffer | undefined): Promise<boolean> {
  try {
    const now = await readOriginal(file);
    return now && original ? !now.equals(original) : now !== original;
  } catch {
    // It could be read before.
    return true;
  }
}
