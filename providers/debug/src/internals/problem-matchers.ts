import { setTimeout as sleep } from 'node:timers/promises';

/**
 * The editor closes a task's matchers 100 ms after its end, and no event tells of that. A problem
 * that comes later still is missing from the list, but stands in the task's output.
 */
export function matchersClosed(): Promise<void> {
  return sleep(200);
}
