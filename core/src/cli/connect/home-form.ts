// A client's file may be linked into several homes. Our launcher is then named through $HOME, so
// that one entry serves them all.
import { realPath } from '@vscode-mcp/base';
import path from 'node:path';
import type { StateFolder } from '../../state/state-folder';
import type { CommandLine } from './launcher';

const STATE_FOLDER = '.vscode-mcp';
/** The launcher, as seen from a home. */
export const IN_HOME = `/${STATE_FOLDER}/bin/vscode-mcp`;

interface Home {
  readonly home: string;
  readonly platform: NodeJS.Platform;
}

/** Whether $HOME leads to this state folder. */
export function hasHomeForm(state: StateFolder, { home, platform }: Home): boolean {
  return platform !== 'win32' && state.root === path.join(home, STATE_FOLDER);
}

/** Whether the file, or a folder between it and the home, is a link. */
export function prefersHomeForm(file: string, state: StateFolder, place: Home): boolean {
  const unlinked = path.join(realPath(place.home), path.relative(place.home, file));
  return hasHomeForm(state, place) && realPath(file) !== unlinked;
}

/** @param args Words that need no quotes. */
export function launcherInHome(args: readonly string[]): CommandLine {
  return { command: '/bin/sh', args: ['-c', `exec "$HOME${IN_HOME}" ${args.join(' ')}`] };
}

/** Whether a shell line runs this client's hook through the home, however a person has spelt that. */
export function isHookInHome(line: string, client: string): boolean {
  const plain = line.replace(/^("?\$HOME|"?\$\{HOME\}|~)/, '\0').replaceAll('"', '');
  return [' hook', '-hook'].some((verb) =>
    `${plain} `.startsWith(`\0${IN_HOME}${verb} ${client} `),
  );
}
