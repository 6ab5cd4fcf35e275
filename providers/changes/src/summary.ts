// A turn in few words, for the side bar and the command line.
import { counted } from '@vscode-mcp/base';
import type { Turn, TurnFile } from './store/turn';

export function titleOf({ prompt }: Turn): string {
  return prompt || 'Changes';
}

/** The old end of a move is no file of its own. */
export function shownFiles({ files }: Turn): TurnFile[] {
  const moved = new Set(files.map(({ movedFrom }) => movedFrom));
  return files.filter(({ path }) => !moved.has(path));
}

/** Such as `+12 −3`, or what else became of a file. */
export function extentOf({ edits, movedFrom }: TurnFile): string {
  const counted = movedFrom ? edits.slice(1) : edits;
  const [added, removed] = (['added', 'removed'] as const).map((key) =>
    counted.reduce((sum, edit) => sum + edit[key], 0),
  );
  const [before, after] = [edits[0]!.before, edits.at(-1)!.after];
  const isOnlyMode =
    before?.type === 'file' &&
    after?.type === 'file' &&
    before.hash === after.hash &&
    before.mode !== after.mode;
  const kind = movedFrom
    ? `moved from ${movedFrom}`
    : !after
      ? 'deleted'
      : !before
        ? 'new'
        : isOnlyMode && 'mode changed';
  const lines = [added && `+${added}`, removed && `−${removed}`].filter(Boolean).join(' ');
  return [lines, kind].filter(Boolean).join(', ') || (after?.type === 'link' ? 'link' : 'binary');
}

export function sizeOf(turn: Turn): string {
  const errors = turn.problems.filter(({ severity }) => severity === 'error').length;
  const warnings = turn.problems.length - errors;
  const files = shownFiles(turn).length + turn.unkept.filter(({ isMinor }) => !isMinor).length;
  return [
    counted(files, 'file'),
    errors && counted(errors, 'error'),
    warnings && counted(warnings, 'warning'),
  ]
    .filter(Boolean)
    .join(', ');
}
