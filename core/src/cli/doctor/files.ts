import { findOnPath, messageOf, shellQuote } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { lostRuntime, runtimeInLauncher } from '../connect/launcher';
import type { StateFolder } from '../../state/state-folder';
import { staleRecordNames } from '../../state/window-records';
import { fault, note, ok, type Finding } from './finding';

export function checkStateFolder(state: StateFolder): Finding[] {
  if (!existsSync(state.root))
    return [note(`${state.root} does not exist yet.`, 'Open an editor window.')];
  const stale = staleRecordNames(state).map((name) =>
    fault(
      `${state.pathOf(name)} is a stale or damaged record.`,
      'Remove it, or open a window, which clears it.',
    ),
  );
  const damaged = (['hub-token', 'link-token'] as const)
    .filter((name) => existsSync(state.pathOf(name)) && !state.readToken(name))
    .map((name) =>
      fault(`${state.pathOf(name)} is damaged.`, "Remove it and reload the hub's window."),
    );
  const faults = [...checkWritable(state), ...checkPrivate(state), ...stale, ...damaged];
  return faults.length > 0
    ? faults
    : [ok(`${state.root} is private and writable, with no stale record.`)];
}

export function checkLauncher(state: StateFolder, onPath = findOnPath('node')): Finding[] {
  const lost = lostRuntime(state);
  if (lost) {
    const text = `The launcher's Node, ${lost}, is gone`;
    const remedy = 'Run "vscode-mcp setup" with a Node that stays, or open an editor window.';
    return onPath
      ? [note(`${text}, so it runs only for agents that have ${onPath} on their PATH.`, remedy)]
      : [fault(`${text}, and there is none on PATH, so no agent can start the bridge.`, remedy)];
  }
  const { editor } = runtimeInLauncher(state);
  if (!editor) return [];
  return [
    note(
      `The bridge runs on ${editor}, so an update of the editor waits for it and then ends it.`,
      'Install Node 20.19 or later, and restart the editor.',
    ),
  ];
}

function checkWritable(state: StateFolder): Finding[] {
  const probe = `${randomUUID()}.tmp`;
  try {
    writeFileSync(state.pathOf(probe), 'x', { mode: 0o600 });
    return [];
  } catch (error) {
    return [
      fault(
        `${state.root} cannot be written: ${messageOf(error)}`,
        'Free space there and give it to your user, or set VSMCP_HOME.',
      ),
    ];
  } finally {
    state.remove(probe);
  }
}

function checkPrivate(state: StateFolder): Finding[] {
  // There, the profile folder's own access rules apply.
  if (process.platform === 'win32') return [];
  return [
    '',
    'hub-token',
    'link-token',
    ...state.list('windows'),
    ...state.list('workspaces'),
  ].flatMap((name) => {
    const file = state.pathOf(name);
    const stat = statSync(file, { throwIfNoEntry: false });
    if (!stat || (stat.mode & 0o077) === 0) return [];
    return [
      fault(
        `${file} has permissions that let other users in.`,
        `Run: chmod ${stat.isDirectory() ? 700 : 600} ${shellQuote(file)}`,
      ),
    ];
  });
}
