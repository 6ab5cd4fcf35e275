// What the state folder says about windows, for those who are not the hub, or have just become it.
import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore, isStringArray, realPath } from '@vscode-mcp/base';
import { hubRecords } from '../state/hub-records';
import type { StateFolder } from '../state/state-folder';
import { liveRecords, type WindowInfo } from '../state/window-records';
import { listSlots } from '../state/window-slot';
import { REJOIN_MS, RELOAD_MS, type Roster } from './roster';

export interface KnownWindow extends WindowInfo {
  /** Its own endpoint; for a remote window, its hub's. */
  readonly address: { readonly pid: number; readonly port: number; readonly token: string };
  readonly hubTerm?: string;
}

export function localWindow(id: string, label: string, folders: readonly string[]): WindowInfo {
  return { id, label, folders, realFolders: folders.map(realPath), isLocal: true };
}

export function knownWindows(state: StateFolder): KnownWindow[] {
  const hubs = hubRecords(state).filter(({ isLive }) => isLive);
  const local = liveRecords(state).map(
    ({ sessionId, label, folders, pid, port, token, isSilent }) => ({
      ...localWindow(sessionId, label, folders),
      isHub: hubs.some((hub) => hub.sessionId === sessionId),
      isSilent,
      address: { pid, port, token },
    }),
  );
  const remote = hubs.flatMap(({ remoteWindows, pid, port, term }) =>
    remoteWindows.map((window) => ({
      ...window,
      isLocal: false,
      address: { pid, port, token: state.readToken('hub-token') ?? '' },
      hubTerm: term,
    })),
  );
  return [...local, ...remote.filter(({ id }) => !local.some((window) => window.id === id))];
}

/** Tells when `knownWindows` may have changed. */
export function watchWindows(state: StateFolder, listener: () => void): Disposable {
  const store = new DisposableStore();
  for (const folder of ['windows', 'hubs']) store.add(state.watch(folder, () => listener()));
  return store;
}

/**
 * Has the roster expect this machine's windows that are running or have only just left.
 * @param lostId A window known to have just left, perhaps killed.
 */
export function expectLocalWindows(roster: Roster, state: StateFolder, lostId?: string): void {
  for (const { name, id, isHeld, leftAt } of listSlots(state)) {
    const forMs = id === lostId ? RELOAD_MS : isHeld ? REJOIN_MS : leftAt + RELOAD_MS - Date.now();
    const { label, folders } = (forMs > 0 && !roster.get(id) && state.readJson(name)) || {};
    if (typeof label === 'string' && isStringArray(folders))
      roster.expect(localWindow(id, label, folders), forMs);
  }
}
