/** The editor shows three notifications in 800 ms, and silently files away any more. */
const BURST = 3;
const BURST_MS = 1000;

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
}
