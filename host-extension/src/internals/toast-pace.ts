/** The editor shows three notifications in 800 ms, and silently files away any more. */
const BURST = 3;
const BURST_MS = 1000;
/** How many at once it takes until the next is filed away unseen. */
export const UNSEEN_AFTER = BURST;

/** Spaces a burst of notifications so that the editor shows each. No event tells of its limit. */
export class ToastPace {
  private readonly turns: number[] = [];

  /** Books the next turn, and gives the time until it. */
  book(now = performance.now()): number {
    const earliest = this.turns.length < BURST ? now : this.turns.shift()! + BURST_MS;
    const turn = Math.max(now, earliest);
    this.turns.push(turn);
    return turn - now;
  }

  /** Books a whole burst, which starts once the last is over, and gives the time until it. */
  bookAll(now = performance.now()): number {
    const turn = Math.max(now, ...this.turns.map((each) => each + BURST_MS));
    this.turns.splice(0, Infinity, ...Array<number>(BURST).fill(turn));
    return turn - now;
  }
}
