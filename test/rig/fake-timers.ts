import { mock } from 'node:test';

/** In the enclosing suite, `setTimeout` fires only as `tick` moves the clock. */
export function useFakeTimers() {
  beforeEach(() => mock.timers.enable({ apis: ['setTimeout'] }));
  afterEach(() => mock.timers.reset());
  return { tick: (ms) => mock.timers.tick(ms) };
}
