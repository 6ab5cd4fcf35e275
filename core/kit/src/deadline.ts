/** One time limit for work that waits in several steps. A change of the clock does not move it. */
export class Deadline {
  private readonly end: number;

  constructor(private readonly ms: number) {
    this.end = performance.now() + ms;
  }

  get left(): number {
    return Math.max(this.end - performance.now(), 0);
  }

  get isOver(): boolean {
    return this.left === 0;
  }

  toString(): string {
    return `${this.ms / 1000}s`;
  }
}
