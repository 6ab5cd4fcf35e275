import { diffArrays, type ArrayChange } from 'diff';
import type { Position } from './positions';

/** Past this many differing lines or words, a comparison would take too long. */
const MAX_DIFFERENCES = 1000;

/** Gives, for a place in the old lines, the same place in the new ones. */
export function positionMap(
  before: readonly string[],
  after: readonly string[],
): (position: Position) => Position {
  const lines = compare(before, after);
  return ({ line, character }) => {
    const { from, to } = hunkAt(lines, line, () => 1);
    // Within changed lines, the words that stay show the way.
    const old = before.slice(from.start, from.end);
    const now = after.slice(to.start, to.end);
    if (old.length === now.length) {
      const index = line - from.start;
      const column = mapOffset(old[index] ?? '', now[index] ?? '', character);
      return { line: to.start + index, character: column };
    }
    const lineStart = old.slice(0, line - from.start).reduce((sum, it) => sum + it.length + 1, 0);
    const text = now.join('\n');
    const head = text.slice(0, mapOffset(old.join('\n'), text, lineStart + character)).split('\n');
    return { line: to.start + head.length - 1, character: head.at(-1)!.length };
  };
}

function mapOffset(before: string, after: string, offset: number): number {
  const words = (text: string): string[] => text.match(/[\p{ID_Continue}$]+|[^]/gu) ?? [];
  const { from, to } = hunkAt(compare(words(before), words(after)), offset, (it) => it.length);
  return Math.min(to.start + offset - from.start, to.end);
}

function compare(before: readonly string[], after: readonly string[]): ArrayChange<string>[] {
  const [old, now] = [[...before], [...after]];
  return (
    diffArrays(old, now, { maxEditLength: MAX_DIFFERENCES }) ?? [
      { value: old, count: old.length, removed: true, added: false },
      { value: now, count: now.length, removed: false, added: true },
    ]
  );
}

interface Span {
  start: number;
  end: number;
}

/** The run of kept items, or of replaced ones, that holds an old index, and its counterpart. */
function hunkAt(
  changes: readonly ArrayChange<string>[],
  index: number,
  sizeOf: (item: string) => number,
): { from: Span; to: Span } {
  const from = { start: 0, end: 0 };
  const to = { start: 0, end: 0 };
  let wasKept = true;
  for (const { value, added, removed } of changes) {
    const isKept = !added && !removed;
    if (isKept || wasKept) {
      if (index < from.end) return { from, to };
      [from.start, to.start] = [from.end, to.end];
    }
    const size = value.reduce((sum, item) => sum + sizeOf(item), 0);
    if (!added) from.end += size;
    if (!removed) to.end += size;
    wasKept = isKept;
  }
  // The end of the old text is the end of the new.
  return index < from.end
    ? { from, to }
    : { from: { start: index, end: index }, to: { start: to.end, end: to.end } };
}
