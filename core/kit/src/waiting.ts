import type { Event } from '@vscode-mcp/api';

export const TIMED_OUT: unique symbol = Symbol('timed out');

/** Past this, a Node timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Bounds a wait. The work itself goes on.
 * @throws The signal's reason, as an error, if it aborts first.
 */
export function within<T>(
  work: T | PromiseLike<T>,
  ms: number,
  signal?: AbortSignal,
): Promise<T | typeof TIMED_OUT> {
  const { promise, resolve, reject } = deferred<T | typeof TIMED_OUT>();
  const timer = setTimeout(resolve, Math.min(ms, LONGEST_TIMER_MS), TIMED_OUT);
  const abort = (): void => reject(new Error(String(signal?.reason)));
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  Promise.resolve(work).then(resolve, reject);
  return promise.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  });
}

/**
 * Waits until `check` gives something truthy, asking now and at each event. After `ms` it gives
 * the last falsy value.
 * @throws As `within`.
 */
export async function until<T>(
  event: Event<unknown>,
  check: () => T,
  ms: number,
  signal?: AbortSignal,
): Promise<T> {
  let value = check();
  if (value || ms <= 0) return value;
  const met = deferred();
  const subscription = event(() => (value ||= check()) && met.resolve());
  await within(met.promise, ms, signal).finally(() => subscription.dispose());
  return value;
}

export interface Deferred<T> {
  readonly promise: Promise<T>;
  readonly resolve: (value: T) => void;
  readonly reject: (error: unknown) => void;
}

export function deferred<T = void>(): Deferred<T> {
  let resolve!: Deferred<T>['resolve'];
  let reject!: Deferred<T>['reject'];
  const promise = new Promise<T>((onValue, onError) => {
    resolve = onValue;
    reject = onError;
  });
  return { promise, resolve, reject };
}
