/** One time limit for a call that waits in several steps. */
export class Deadline {
  private readonly end: number;

  constructor(private readonly ms: number) {
    this.end = performance.now() + ms;
  }

  get left(): number {
    return Math.max(this.end - performance.now(), 0);
  }

  toString(): string {
    return `${this.ms / 1000}s`;
  }
}
