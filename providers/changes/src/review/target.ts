import { hunksOf, nameIn, type Turn, type TurnFile } from '../store/turn';

/** What a row, a button or a link stands for. Commands get it as their argument's `target`. */
export interface Target {
  readonly turnId: string;
  readonly path?: string;
}

export function isOpen(file: TurnFile): boolean {
  return hunksOf([file]).some(({ state }) => state === 'open');
}

/** The turns that have unreviewed changes in this file, newest first. */
export function openIn(turns: readonly Turn[], fsPath: string): { turn: Turn; file: TurnFile }[] {
  return turns.flatMap((turn) => {
    const name = nameIn(turn, fsPath);
    const file = turn.files.find((it) => it.path === name);
    return file && isOpen(file) ? { turn, file } : [];
  });
}
