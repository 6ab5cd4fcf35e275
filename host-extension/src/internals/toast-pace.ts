import { setTimeout as elapse } from 'node:timers/promises';

/** The editor shows three notifications in 800 ms, and silently files away any more. */
const BURST = 3;
const LIMIT_MS = 800;
export const BURST_MS = 1000;
/** Long enough for the window to draw. */
const FRAME_MS = 40;

/**
 * Posts copies until the editor files one away unseen. By 1.139 it counts the copies that come within
 * one frame as one, so more follow, a frame apart.
 * @param roundTrip Resolves once the window has had all that was posted.
 * @returns False if the window was too slow, so that the last copy may be showing.
 */
export async function postUntilUnseen(
  post: () => void,
  roundTrip: () => PromiseLike<unknown>,
): Promise<boolean> {
  const start = performance.now();
  for (let copy = 0; copy <= BURST; copy++) post();
  await roundTrip();
  let frames = 0;
  for (; frames < 2 * BURST && performance.now() - start < LIMIT_MS * 0.6; frames++) {
    await elapse(FRAME_MS);
    post();
    await roundTrip();
  }
  return frames > BURST && performance.now() - start < LIMIT_MS;
}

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
