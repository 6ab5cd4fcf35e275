import { isStringArray } from '@vscode-mcp/base';
import type { StateFolder } from './state-folder';
import type { WindowInfo } from './window-records';
import { STAMP, writerOf, type Stamp } from './writers';

/** `hubs/<port>.json`: which window is the hub, and the windows that only it can reach. */
export interface HubRecord extends Stamp {
  readonly version: 1;
  readonly sessionId: string;
  readonly pid: number;
  readonly port: number;
  /** New each time that a hub starts, since one process can lose the port and take it again. */
  readonly term?: string;
  /** The port of the settings, while another state folder's hub holds that. */
  readonly insteadOf?: number;
  readonly remoteWindows: readonly WindowInfo[];
  /** By a remote window's id, the hash of the key that it registered with. */
  readonly owners?: Readonly<Record<string, string>>;
}

/** Machines that share a home each have a hub on that port. */
export function hubRecordName(state: StateFolder, port: number): string {
  const name = `hubs/${port}.json`;
  const record = state.readJson(name);
  const isTaken = writerOf(Number(record?.pid), state.pathOf(name), record) === 'elsewhere';
  return isTaken ? `hubs/${port}.${STAMP.machine}.json` : name;
}

/** Also of a hub that has ended: its successor learns from it which windows to expect. */
export function readHubRecord(state: StateFolder, name: string): HubRecord | undefined {
  const record = state.readJson(name);
  const isWindow = (window: Partial<WindowInfo> | null): boolean =>
    typeof window?.id === 'string' &&
    typeof window.label === 'string' &&
    [window.folders, window.realFolders].every(isStringArray);
  const isWhole =
    record?.version === 1 &&
    Number.isInteger(record.port) &&
    Array.isArray(record.remoteWindows) &&
    record.remoteWindows.every(isWindow);
  return isWhole ? (record as unknown as HubRecord) : undefined;
}

export function hubRecords(state: StateFolder): (HubRecord & { isLive: boolean })[] {
  return state
    .list('hubs')
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const record = readHubRecord(state, name);
      const writer = record && writerOf(record.pid, state.pathOf(name), record);
      return record && writer !== 'elsewhere' ? [{ ...record, isLive: writer === 'alive' }] : [];
    });
}
