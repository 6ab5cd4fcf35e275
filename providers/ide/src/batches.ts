/** Files being read, and questions on their way to a server. */
export const AT_ONCE = { reads: 16, questions: 20, cheapQuestions: 50 };

/** Maps the items, at most `width` at a time. */
export async function inBatches<T, R>(
  items: readonly T[],
  width: number,
  map: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += width) {
    results.push(...(await Promise.all(items.slice(start, start + width).map(map))));
  }
  return results;
}
