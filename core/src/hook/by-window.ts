import { isInside, realPath } from '@vscode-mcp/kit';
import type { StateFolder } from '../state/state-folder';
import { liveRecords, type WindowRecord } from '../state/window-records';

export interface WindowFiles {
  readonly window: WindowRecord;
  readonly files: string[];
}

/**
 * Gives each file to a window that holds it: the one whose folder is deepest, and of two this terminal's.
 * Failing that either will do, since it only reads. Files in no window are left out.
 */
export function byWindow(state: StateFolder, files: readonly string[]): WindowFiles[] {
  const groups = liveRecords(state).map((window): WindowFiles => ({ window, files: [] }));
  for (const file of files) {
    const ranks = groups.map(({ window }) => rankFor(file, window));
    groups[ranks.indexOf(Math.max(1, ...ranks))]?.files.push(file);
  }
  return groups.filter((group) => group.files.length > 0);
}

function rankFor(file: string, { folders, sessionId }: WindowRecord): number {
  const real = realPath(file);
  const depths = folders.map((folder) =>
    isInside(file, folder) || isInside(real, realPath(folder)) ? realPath(folder).length : 0,
  );
  const depth = Math.max(0, ...depths);
  return depth > 0 && sessionId === process.env.VSMCP_SESSION_ID ? depth + 0.5 : depth;
}
