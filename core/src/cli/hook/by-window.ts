import { deepestHolders, isInside, realPath, windowsOfWorktree } from '@vscode-mcp/base';
import type { AgentEvent } from '@vscode-mcp/base';
import { homedir } from 'node:os';
import type { StateFolder } from '../../state/state-folder';
import { liveRecords, replacementOf, type WindowRecord } from '../../state/window-records';

export interface WindowFiles {
  readonly window: WindowRecord;
  readonly files: string[];
}

/** The windows that should hear of an event: those of the files that it names, else of its directory. */
export function windowsFor(
  state: StateFolder,
  { files, directory }: Pick<AgentEvent, 'files' | 'directory'>,
): WindowFiles[] {
  const groups = byWindow(state, files ?? [directory]);
  const real = realPath(directory);
  if (files || groups.length > 0 || isInside(realPath(homedir()), real)) return groups;
  // The agent works in the whole of a project, of which windows have parts.
  const parts = liveRecords(state).flatMap(({ folders }) => folders);
  return byWindow(
    state,
    parts.filter((folder) => isInside(realPath(folder), real)),
  );
}

/**
 * Gives each file to a window that holds it, or serves its worktree: the one whose folder
 * is deepest, and of two this terminal's, else always the same. Files in no window are left out.
 */
export function byWindow(state: StateFolder, files: readonly string[]): WindowFiles[] {
  const groups = liveRecords(state)
    .filter((window, _at, all) => !replacementOf(window, all))
    .sort((a, b) => a.port - b.port)
    .map((window): WindowFiles => ({ window, files: [] }));
  const folders = groups.flatMap((group) => group.window.folders.map((path) => ({ group, path })));
  for (const file of files) {
    const holding = deepestHolders(folders, ({ path }) =>
      isInside(file, path) || isInside(realPath(file), realPath(path)) ? realPath(path) : undefined,
    );
    const serving = windowsOfWorktree(realPath(file), groups, ({ window }) =>
      window.folders.map(realPath),
    );
    const holders = serving.length > 0 ? serving : holding.map(({ group }) => group);
    const own = holders.find(({ window }) => window.sessionId === process.env.VSMCP_SESSION_ID);
    (own ?? holders[0])?.files.push(file);
  }
  return groups.filter((group) => group.files.length > 0);
}
