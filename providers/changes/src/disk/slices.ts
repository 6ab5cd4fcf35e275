import { setImmediate as nextTurn } from 'node:timers/promises';
import { DELAY_MS } from '../delays';

/** Long work is done in slices, since all extensions share one thread. */
export class Slices {
  private startedAt = performance.now();

  get isOver(): boolean {
    return performance.now() - this.startedAt > DELAY_MS.slice;
  }

  async next(): Promise<void> {
    await nextTurn();
    this.startedAt = performance.now();
  }
}
