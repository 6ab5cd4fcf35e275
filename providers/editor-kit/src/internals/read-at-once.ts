/**
 * The output of a terminal's shell execution, from its first byte.
 *
 * The editor attaches a reader in a microtask. A remote window's start event and first data can
 * arrive in one task, before that runs, and the data would be lost. In an editor that attaches
 * it in another way, this is a plain `read`.
 */
export function readAtOnce(execution: { read(): AsyncIterable<string> }): AsyncIterable<string> {
  const { queueMicrotask } = globalThis;
  globalThis.queueMicrotask = (task) => task();
  try {
    return execution.read();
  } finally {
    globalThis.queueMicrotask = queueMicrotask;
  }
}
