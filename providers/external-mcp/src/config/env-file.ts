import { errorCode, messageOf } from '@vscode-mcp/base';
import { parse } from 'dotenv';
import { readFileSync, statSync } from 'node:fs';
import { assertReadable, decode } from './config-file';

/**
 * The variables of an `envFile`, in the order of their names.
 * @throws If it cannot be read.
 */
export function readEnvFile(file: string): Record<string, string> {
  try {
    assertReadable(statSync(file));
    const text = decode(readFileSync(file));
    if (text.includes('\0')) throw new Error('it holds a NUL character.');
    return Object.fromEntries(Object.entries(parse(text)).sort(([a], [b]) => (a < b ? -1 : 1)));
  } catch (error) {
    const why = errorCode(error) === 'ENOENT' ? 'it does not exist.' : messageOf(error);
    throw new Error(`Its "envFile" ${file} cannot be read: ${why}`, { cause: error });
  }
}
