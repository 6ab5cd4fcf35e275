import { counted } from '@vscode-mcp/base';
import { readFile, stat } from 'node:fs/promises';
import type { FileLine } from '../session/bindings';

const MAX_CHECKED_BYTES = 5_000_000;

/** @throws If the file has no such line. */
export async function checkLine({ file, line }: FileLine): Promise<void> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw new Error(`The file ${file} does not exist.`);
  if (stats.size > MAX_CHECKED_BYTES) return;
  const count = (await readFile(file, 'utf8')).replace(/\r?\n$/, '').split(/\r\n?|\n/).length;
  if (line > count)
    throw new Error(`Line ${line} is past the end: ${file} has ${counted(count, 'line')}.`);
}
