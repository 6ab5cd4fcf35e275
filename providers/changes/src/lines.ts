// Differences between texts, by line. A line keeps its end, and a character stands for one byte.
import { diffArrays } from 'diff';

/** Where it starts and ends in the first text, and in the second. */
export type Difference = readonly [number, number, number, number];

/** These lines in the place of `start` to `end`. */
export interface Patch {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

export interface Placed extends Patch {
  /** `done`: the text has it already. `overlaps`: somebody has changed these lines since. */
  readonly fit: 'clean' | 'done' | 'overlaps';
}

/** Beyond this many changed lines the search takes too long, and all between counts as one change. */
const MAX_CHANGED = 1500;

export function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function bytesOf(lines: readonly string[]): Buffer {
  return Buffer.from(lines.join(''), 'latin1');
}

export function differences(a: readonly string[], b: readonly string[]): Difference[] {
  let [start, aEnd, bEnd] = [0, a.length, b.length];
  while (start < aEnd && start < bEnd && a[start] === b[start]) start++;
  while (start < aEnd && start < bEnd && a[aEnd - 1] === b[bEnd - 1])
    [aEnd, bEnd] = [aEnd - 1, bEnd - 1];
  const parts = diffArrays(a.slice(start, aEnd), b.slice(start, bEnd), {
    maxEditLength: MAX_CHANGED,
  });
  if (!parts) return [[start, aEnd, start, bEnd]];

  const found: Difference[] = [];
  let [inA, inB] = [start, start];
  for (const { added, removed, count } of parts) {
    const isJoined = found.at(-1)?.[1] === inA && found.at(-1)?.[3] === inB;
    const [fromA, , fromB] = (added || removed) && isJoined ? found.pop()! : [inA, 0, inB];
    [inA, inB] = [inA + (added ? 0 : count), inB + (removed ? 0 : count)];
    if (added || removed) found.push([fromA, inA, fromB, inB]);
  }
  return found;
}

/** Where patches that were made for `base` belong in `now`. They are in order, and apart. */
export function place(
  base: readonly string[],
  now: readonly string[],
  patches: readonly Patch[],
): Placed[] {
  const others = differences(base, now);
  const growth = (all: readonly Difference[]): number =>
    all.reduce((sum, [from, to, start, end]) => sum + (end - start) - (to - from), 0);
  return patches.map(({ start, end, lines }) => {
    // What somebody has inserted at the very point of this insertion may be the same lines.
    const isRival = ([from, to, first, last]: Difference): boolean =>
      from === end && to === start && now.slice(first, last).some((line) => lines.includes(line));
    const inWay = others.filter((it) => (it[0] < end && start < it[1]) || isRival(it));
    const shift = growth(others.filter((it) => it[1] <= start && !inWay.includes(it)));
    if (inWay.length === 0) return { start: start + shift, end: end + shift, lines, fit: 'clean' };
    const [from, to] = [Math.min(start, inWay[0]![0]), Math.max(end, inWay.at(-1)![1])];
    const range = { start: from + shift, end: to + shift + growth(inWay) };
    const wanted = [...base.slice(from, start), ...lines, ...base.slice(end, to)];
    const isDone = wanted.join('') === now.slice(range.start, range.end).join('');
    return { ...range, lines, fit: isDone ? 'done' : 'overlaps' };
  });
}

/** Of two patches that overlap, the later one gets what is left. */
export function patched(lines: readonly string[], patches: readonly Patch[]): string[] {
  let at = 0;
  const parts = patches.flatMap(({ start, end, lines: own }) => {
    const kept = lines.slice(at, Math.max(at, start));
    at = Math.max(at, end);
    return [kept, own];
  });
  return [...parts, lines.slice(at)].flat();
}
