import { attempt, findOnPath } from '@vscode-mcp/base';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { settleOffer } from '../../state/connect-offer';
import type { StateFolder } from '../../state/state-folder';
import { CLIENTS, here, type ConfigLocation } from './clients';
import { Connection } from './connection';

/** Those that are on PATH or have a configuration. VS Code's own chat gets the tools from the host. */
export function findAgents(state: StateFolder, place: ConfigLocation = here()): Connection[] {
  return Object.keys(CLIENTS)
    .filter((name) => name !== 'vscode')
    .map((name) => new Connection(name, state, place))
    .filter(({ name, entry, hooks }) => {
      const folders = [entry, hooks ?? entry]
        .map(({ file }) => path.dirname(file))
        .filter((folder) => path.relative(place.home, folder));
      return (
        existsSync(entry.file) ||
        folders.some(isUsed) ||
        findOnPath(name, place.env, place.platform)
      );
    });
}

/** The agents that are not connected, for the one caller on this machine that may offer them. */
export async function agentsToOffer(
  state: StateFolder,
  place: ConfigLocation = here(),
): Promise<Connection[]> {
  const found = findAgents(state, place);
  // A configuration that does not parse could not be added to either.
  const answers = await Promise.all(found.map((each) => each.isConnected().catch(() => undefined)));
  if (answers.every((answer) => answer === undefined)) return [];
  // Also where all are connected, so that no offer follows a later `disconnect`.
  const isFirst = await settleOffer(state);
  return isFirst ? found.filter((_each, at) => answers[at] === false) : [];
}

/** Editors announce themselves in `ide`, as our companion does, whether or not the agent is there. */
function isUsed(folder: string): boolean {
  return attempt(() => readdirSync(folder).some((name) => name !== 'ide')) ?? false;
}
