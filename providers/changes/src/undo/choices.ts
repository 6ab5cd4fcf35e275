// Which hunks a person means when they keep, undo or restore something.
import { hunksOf, type Hunk, type ReviewState, type Turn, type TurnFile } from '../store/turn';

export type Action = 'keep' | 'undo' | 'redo';

/** Picks from the turn as it is stored at that moment. */
export type Choice = (turn: Turn, action: Action) => Hunk[];

/** What somebody else may have changed is undone only where the person points at it. */
export function wholeTurn(except: readonly string[] = []): Choice {
  return (turn, action) => {
    const left = new Set(except.flatMap((path) => withPartner(turn, path)));
    const edits = turn.files.flatMap((file) => (left.has(file) ? [] : file.edits));
    const own = edits.filter(({ isUnsure }) => action !== 'undo' || !isUnsure);
    const isDue = new Set(due(hunksOf(turn.files), action));
    return own.flatMap(({ hunks }) => hunks).filter((hunk) => isDue.has(hunk));
  };
}

export function oneFile(path: string): Choice {
  return (turn, action) => due(hunksOf(withPartner(turn, path)), action);
}

export function oneCall(id: string): Choice {
  return ({ files }) =>
    files
      .flatMap(({ edits }) => edits.flatMap(({ call, hunks }) => (call === id ? hunks : [])))
      .filter(({ state }) => state !== 'undone');
}

/** @param indexes Among all of the file's hunks. One that is the whole file brings the rest with it. */
export function someHunks(path: string, indexes: readonly number[]): Choice {
  return (turn, action) => {
    const all = hunksOf(turn.files.filter((file) => file.path === path));
    const hunks = indexes.flatMap((at) => (all[at]?.state === 'open' ? all[at] : []));
    return hunks.some(({ lines }) => !lines) ? oneFile(path)(turn, action) : hunks;
  };
}

/** For taking back an undo, which leaves what was undone before it. */
export function sameHunks({ files }: Turn, hunks: readonly Hunk[]): Choice {
  const chosen = new Set(hunks);
  const marks = new Map(
    files.map((file) => [file.path, hunksOf([file]).map((it) => chosen.has(it))]),
  );
  return (turn, action) =>
    due(
      turn.files.flatMap((file) => hunksOf([file]).filter((_, at) => marks.get(file.path)?.[at])),
      action,
    );
}

/** What was kept stays while anything awaits review. After that, an undo can only mean it. */
function due(hunks: readonly Hunk[], action: Action): Hunk[] {
  const those = (wanted: ReviewState): Hunk[] => hunks.filter(({ state }) => state === wanted);
  if (action === 'redo') return those('undone');
  return action === 'keep' || those('open').length > 0 ? those('open') : those('kept');
}

/** Both ends of a move go together. */
function withPartner({ files }: Turn, path: string): TurnFile[] {
  const from = files.find((file) => file.path === path)?.movedFrom;
  return files.filter((file) => [path, from].includes(file.path) || file.movedFrom === path);
}
