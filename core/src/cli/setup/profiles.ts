import { attempt, isObject } from '@vscode-mcp/base';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { applicationData, type ConfigLocation } from '../connect/clients';
import { valueAt } from '../connect/config-file';

/** By an editor's command, the name of its data folder. code-server's command line has no profiles. */
const DATA_FOLDERS = new Map([
  ['code', 'Code'],
  ['code-insiders', 'Code - Insiders'],
  ['codium', 'VSCodium'],
  ['cursor', 'Cursor'],
]);

/**
 * The editor's further profiles that have extensions of their own. No command lists them, so we read
 * the file in which it keeps them. There are none if the flags have chosen one.
 */
export function otherProfiles(
  command: string,
  flags: readonly string[],
  place: ConfigLocation,
): string[] {
  const name = DATA_FOLDERS.get(path.basename(command).replace(/\.cmd$/i, ''));
  if (!name || flagValue(flags, '--profile') !== undefined) return [];
  const folder = flagValue(flags, '--user-data-dir') ?? path.join(applicationData(place), name);
  const file = path.join(folder, 'User/globalStorage/storage.json');
  const stored: unknown = attempt(() => JSON.parse(readFileSync(file, 'utf8')));
  return [valueAt(stored, ['userDataProfiles'])]
    .flat()
    .filter(isObject)
    .filter((profile) => !valueAt(profile, ['useDefaultFlags', 'extensions']))
    .flatMap((profile) => (typeof profile.name === 'string' ? profile.name : []));
}

function flagValue(flags: readonly string[], name: string): string | undefined {
  if (flags.includes(name)) return flags[flags.indexOf(name) + 1];
  return flags.find((flag) => flag.startsWith(`${name}=`))?.slice(name.length + 1);
}
