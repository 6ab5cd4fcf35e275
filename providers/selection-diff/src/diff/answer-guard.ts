import { ANSWER_GUARD_MS } from '../delays';

export type Verdict = 'accepted' | 'rejected';

/** When one proposal takes another's place, a click or a key meant for the old must not answer the new. */
export class AnswerGuard {
  private readonly holds = new Set<{ verdict: Verdict; until: number }>();

  constructor(private readonly now = () => performance.now()) {}

  /** Refuses this verdict during a change on the screen, and for a moment after. */
  hold(verdict: Verdict, change: Promise<unknown>): void {
    const hold = { verdict, until: Infinity };
    for (const each of this.holds) if (each.until <= this.now()) this.holds.delete(each);
    this.holds.add(hold);
    const release = (): unknown => (hold.until = this.now() + ANSWER_GUARD_MS);
    change.then(release, release);
  }

  /** With no proposal left, the next one takes nobody's place. */
  clear(): void {
    this.holds.clear();
  }

  /** A refusal prolongs the hold, so that a key that is held down answers once. */
  refuses(verdict: Verdict): boolean {
    const now = this.now();
    const hold = [...this.holds].find((each) => each.verdict === verdict && each.until > now);
    if (hold) hold.until = Math.max(hold.until, now + ANSWER_GUARD_MS);
    return hold !== undefined;
  }
}
