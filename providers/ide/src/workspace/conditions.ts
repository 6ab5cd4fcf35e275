import type { Event } from '@vscode-mcp/api';
import { deferred, TIMED_OUT, within } from '@vscode-mcp/kit';

/** Whether `holds` comes true within the time. It is checked now and at each event. */
export async function until(
  event: Event<unknown>,
  holds: () => boolean,
  ms: number,
  signal?: AbortSignal,
): Promise<boolean> {
  if (holds()) return true;
  if (ms <= 0) return false;
  const { promise, resolve } = deferred();
  const subscription = event(() => holds() && resolve());
  try {
    return (await within(promise, ms, signal)) !== TIMED_OUT;
  } finally {
    subscription.dispose();
  }
}

/** Sets an entry of a table that forgets its oldest entries beyond `limit`. */
export function remember<K, V>(table: Map<K, V>, key: K, value: V, limit: number): void {
  table.delete(key);
  table.set(key, value);
  if (table.size > limit) table.delete(table.keys().next().value!);
}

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
