import { DOUBLE_CLICK_MS } from '../delays';

/** When one request closes, the next slides under the pointer. Half a double click must not allow it. */
export class ClickGuard {
  private lastClickAt = -Infinity;

  /** Notes a click, and tells whether it came too soon after the last to be meant. */
  isRepeat(now = performance.now()): boolean {
    const isRepeat = this.remainingMs(now) > 0;
    if (!isRepeat) this.lastClickAt = now;
    return isRepeat;
  }

  /** How long until a click counts again. */
  remainingMs(now = performance.now()): number {
    return Math.max(this.lastClickAt + DOUBLE_CLICK_MS - now, 0);
  }
}
