import { deepestHolders, isInside, realPath } from '@vscode-mcp/base';
import type { StateFolder } from '../../state/state-folder';
import { liveRecords, type WindowRecord } from '../../state/window-records';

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
  const folders = groups.flatMap((group) => group.window.folders.map((path) => ({ group, path })));
  for (const file of files) {
    const holders = deepestHolders(folders, ({ path }) =>
      isInside(file, path) || isInside(realPath(file), realPath(path)) ? realPath(path) : undefined,
    ).map(({ group }) => group);
    const own = holders.find(({ window }) => window.sessionId === process.env.VSMCP_SESSION_ID);
    (own ?? holders[0])?.files.push(file);
  }
  return groups.filter((group) => group.files.length > 0);
}
