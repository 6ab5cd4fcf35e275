export interface Group {
  readonly isActive: boolean;
  /** Its front tab. */
  readonly shows: 'nothing' | 'terminal' | 'diff' | 'other';
}

export interface Placement {
  /** One past the last group makes a new one. */
  readonly index: number;
  /** Behind the group's front tab. */
  readonly behind: boolean;
}

/**
 * Where a diff opens. It never covers a terminal, or a diff that the person may be reading. No API
 * tells where the keyboard is, so unless the diff is to take it, the active group's editor is
 * assumed to have it and is not covered either.
 */
export function placeDiff(groups: readonly Group[], takeFocus: boolean): Placement {
  const preferences: ((group: Group) => boolean)[] = [
    ({ shows }) => shows === 'diff',
    ({ shows, isActive }) => takeFocus && isActive && shows !== 'terminal',
    ({ shows }) => shows === 'nothing',
    ({ shows, isActive }) => shows === 'other' && !isActive,
  ];
  const group = preferences.map((suits) => groups.find(suits)).find(Boolean);
  if (!group) return { index: groups.length, behind: false };
  return { index: groups.indexOf(group), behind: group.shows === 'diff' };
}
