/** What tells one problem of a file from another. */
export interface Comparable {
  readonly severity: number;
  readonly message: string;
  readonly cell?: number;
  readonly line: number;
  readonly column: number;
  /** The text of its line, which tells apart two with one message. */
  readonly lineText: string;
}

const PLACES = [
  ({ lineText, cell, line, column }: Comparable) => [lineText, cell, line, column],
  ({ lineText }: Comparable) => lineText,
  () => '',
];

/** Pairs a file's problems off, first those in the same place and then those that have only moved. */
export function unmatchedIn<T extends Comparable>(
  after: readonly T[],
  before: readonly Comparable[],
): readonly T[] {
  let [rest, old] = [after, before];
  for (const placeOf of PLACES) {
    // A message may name another place, which moves too.
    const keyOf = (it: Comparable): string =>
      JSON.stringify([
        it.severity,
        it.message.replace(/(?<=\bline |\bcolumn |[\w)]:)\d+/g, ''),
        placeOf(it),
      ]);
    [rest, old] = [without(rest, old, keyOf), without(old, rest, keyOf)];
  }
  return rest;
}

function without<T extends U, U>(
  items: readonly T[],
  others: readonly U[],
  keyOf: (item: U) => string,
): T[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}
