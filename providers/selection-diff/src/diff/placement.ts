export interface EditorGroup {
  readonly isActive: boolean;
  /** Its front tab. */
  readonly shows: 'nothing' | 'terminal' | 'diff' | 'other';
}

export interface Placement {
  /** One past the last group makes a new one. */
  readonly index: number;
  readonly as: 'focused' | 'in front' | 'behind';
  /** Whether another diff is in front of it. */
  readonly isQueued: boolean;
}

/**
 * Where a diff opens. It never covers a terminal, or a diff that the person may be reading. No API
 * tells where the keyboard is, so unless the diff is to take it, the active group's editor is
 * assumed to have it and is not covered either.
 */
export function placeDiff(groups: readonly EditorGroup[], takeFocus: boolean): Placement {
  const preferences: ((group: EditorGroup) => boolean)[] = [
    ({ shows }) => shows === 'diff',
    ({ shows, isActive }) => takeFocus && isActive && shows !== 'terminal',
    ({ shows }) => shows === 'nothing',
    ({ shows, isActive }) => shows === 'other' && !isActive,
  ];
  const group = preferences.map((suits) => groups.find(suits)).find(Boolean);
  const isQueued = group?.shows === 'diff';
  // In an empty group it shows all the same, unless the person has just opened a file there.
  const yields = isQueued || (!takeFocus && group?.shows === 'nothing');
  return {
    index: group ? groups.indexOf(group) : groups.length,
    as: yields ? 'behind' : takeFocus ? 'focused' : 'in front',
    isQueued,
  };
}
