// How other files may spell a path that has moved.

/** Its last two parts, or its name with the ending, wherever the new path does not end so too. */
export function oldSpellings(
  from: string,
  to: string,
  isFolder: boolean,
): { word: string; pattern: RegExp } {
  const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const stemsOf = (file: string): string[] =>
    (isFolder ? file : file.replace(/(?<=[^\\/])\.\w+$/, '')).split(/[\\/]/);
  const [old, now] = [stemsOf(from), stemsOf(to)];
  const name = from.split(/[\\/]/).at(-1)!;
  const word = old.at(-1)!;
  // Enough parts to tell the two apart.
  const same = old.toReversed().findIndex((part, index) => part !== now.at(-1 - index));
  const tail = old.slice(-Math.max(same + 1, 2));
  // `a/b.ts` may have become `a/b/index.ts`.
  const end = isFolder ? '(?![\\w-])' : '(?![\\w/-])';
  const spellings = [
    same >= 0 && tail.length > 1 && tail.map(escape).join('[\\\\/.]') + end,
    !isFolder && name !== to.split(/[\\/]/).at(-1) && `(?<![\\w-]/)${escape(name)}(?![\\w-])`,
    // At the top of the workspace, a path has only one part.
    old.length === 1 && `(?<![\\w-]/)${escape(name)}${isFolder ? '/' : end}`,
  ].filter(Boolean);
  return { word, pattern: new RegExp(`(?<![\\w-])(?:${spellings.join('|') || '(?!)'})`) };
}
