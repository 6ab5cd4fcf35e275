import { isStringArray } from '@vscode-mcp/base';
import { linkSync, renameSync } from 'node:fs';
import type { StateFolder } from './state-folder';
import { writerOf, type Stamp } from './writers';

export interface WindowInfo {
  readonly id: string;
  readonly label: string;
  readonly folders: readonly string[];
  /** The same with symlinks resolved, on the window's own machine. */
  readonly realFolders: readonly string[];
  /** Whether it is on the machine that is routing. */
  readonly isLocal: boolean;
  readonly isHub?: boolean;
  /** It does not respond. A page that has gone without a word leaves its window like this. */
  readonly isSilent?: boolean;
}

/** `windows/<port>.json`: how to reach a window. */
export interface WindowRecord extends Stamp {
  readonly version: 1;
  readonly sessionId: string;
  readonly label: string;
  readonly folders: readonly string[];
  readonly pid: number;
  readonly port: number;
  readonly token: string;
  readonly isSilent?: boolean;
}

type Replaceable = Pick<WindowInfo, 'label' | 'folders' | 'isSilent'> & { isLocal?: boolean };

/** For a silent window, one that responds and has the same folders: the person has opened them anew. */
export function replacementOf<W extends Replaceable>(window: W, all: readonly W[]): W | undefined {
  if (!window.isSilent) return undefined;
  // The label of a remote window names its machine.
  const placeOf = ({ label, folders, isLocal }: W): string =>
    JSON.stringify([label, folders, isLocal]);
  return all.find((other) => !other.isSilent && placeOf(other) === placeOf(window));
}

export function recordName(port: number): string {
  return `windows/${port}.json`;
}

export function liveRecords(state: StateFolder): WindowRecord[] {
  return recordNames(state).flatMap((name) => liveRecord(state, name) ?? []);
}

/** Records that a killed window left behind, or that are damaged. */
export function staleRecordNames(state: StateFolder): string[] {
  return recordNames(state).filter((name) => isStale(state, name));
}

export function removeStaleRecords(state: StateFolder): void {
  for (const name of staleRecordNames(state)) {
    // A window may have just taken the port again, so the file is judged anew once it is ours.
    const taken = `${name}.${process.pid}.tmp`;
    try {
      renameSync(state.pathOf(name), state.pathOf(taken));
      if (!isStale(state, taken)) linkSync(state.pathOf(taken), state.pathOf(name));
    } catch {
      // Another window was quicker.
    }
    state.remove(taken);
  }
}

function recordNames(state: StateFolder): string[] {
  return state.list('windows').filter((name) => name.endsWith('.json'));
}

/** A later version's record is not ours to use, nor to remove while its window runs. */
function isStale(state: StateFolder, name: string): boolean {
  const record = state.readJson(name);
  return writerOf(Number(record?.pid), state.pathOf(name), record) === 'ended';
}

function liveRecord(state: StateFolder, name: string): WindowRecord | undefined {
  const record = state.readJson(name);
  const isWhole =
    record?.version === 1 &&
    [record.sessionId, record.label, record.token].every((field) => typeof field === 'string') &&
    Number.isInteger(record.port) &&
    isStringArray(record.folders);
  return isWhole && writerOf(Number(record.pid), state.pathOf(name), record) === 'alive'
    ? (record as unknown as WindowRecord)
    : undefined;
}
