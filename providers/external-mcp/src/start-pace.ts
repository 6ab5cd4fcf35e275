import { ownTurn, Turns, within } from '@vscode-mcp/kit';
import { availableParallelism } from 'node:os';

/** With every core taken, the longest wait for one server to be up before the next starts. */
const GAP_MS = 50;

const turns = new Turns();
const starting = new Set<Promise<unknown>>();

/**
 * Starts a server in its turn. A spawn holds the event loop until the child gets a core, so the
 * more are starting, the longer it is held.
 */
export async function startInTurn<T>(start: () => Promise<T>): Promise<T> {
  const { started } = await turns.take(async () => {
    if (starting.size > availableParallelism()) await within(Promise.race(starting), GAP_MS);
    await ownTurn();
    const started = start();
    const settled: Promise<unknown> = Promise.allSettled([started]).then(() =>
      starting.delete(settled),
    );
    starting.add(settled);
    return { started };
  });
  return started;
}
