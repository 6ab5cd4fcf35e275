import { existsSync } from 'node:fs';
import type { StateFolder } from './state-folder';

export const PAUSE_FILE = 'paused.json';

/** From the disk each time: a watcher would let a call through before its event came. */
export function isPaused(state: StateFolder): boolean {
  return existsSync(state.pathOf(PAUSE_FILE));
}
