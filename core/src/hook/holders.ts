import { isInside, realPath } from '@vscode-mcp/kit';
import type { StateFolder } from '../state/state-folder';
import { liveRecords, type WindowRecord } from '../state/window-records';

export interface Holding {
  readonly window: WindowRecord;
  readonly files: string[];
}

/**
 * Gives each file to a window that holds it: the one whose folder is deepest, and of two this terminal's.
 * Failing that either will do, since it only reads. Files in no window are left out.
 */
export function byWindow(state: StateFolder, files: readonly string[]): Holding[] {
  const holdings = liveRecords(state).map((window): Holding => ({ window, files: [] }));
  for (const file of files) {
    const ranks = holdings.map(({ window }) => rankFor(file, window));
    holdings[ranks.indexOf(Math.max(1, ...ranks))]?.files.push(file);
  }
  return holdings.filter((holding) => holding.files.length > 0);
}

function rankFor(file: string, { folders, sessionId }: WindowRecord): number {
  const real = realPath(file);
  const depths = folders.map((folder) =>
    isInside(file, folder) || isInside(real, realPath(folder)) ? realPath(folder).length : 0,
  );
  const depth = Math.max(0, ...depths);
  return depth > 0 && sessionId === process.env.VSMCP_SESSION_ID ? depth + 0.5 : depth;
}
