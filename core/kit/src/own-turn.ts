import { setImmediate as nextTurn } from 'node:timers/promises';
import { Turns } from './scheduling';

/** Every bundle has its own copy of the kit, but they all share one event loop. */
const SHARED_TURNS = Symbol.for('vscode-mcp.turns');

/** Resolves in a turn of the event loop that no other caller gets. Await it before heavy work. */
export function ownTurn(): Promise<void> {
  const shared = globalThis as { [SHARED_TURNS]?: Turns };
  return (shared[SHARED_TURNS] ??= new Turns()).take(() => nextTurn());
}

/**
 * Runs each step in its own turn, and gives the last one's result. A module loads in one piece,
 * so the earlier steps can import its heaviest parts.
 */
export async function inSteps<T>(
  ...steps: [...(() => unknown)[], () => T | PromiseLike<T>]
): Promise<T> {
  let result: unknown;
  for (const step of steps) {
    await ownTurn();
    result = await step();
  }
  return result as T;
}
