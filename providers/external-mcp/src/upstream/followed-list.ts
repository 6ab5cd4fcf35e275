import { BackOff } from '@vscode-mcp/base';
import { setTimeout as sleep } from 'node:timers/promises';
import { FIRST_RETRY_MS, LONGEST_RETRY_MS } from '../delays';

/**
 * Reads a list again when its server says that it has changed. The gap between readings doubles for
 * as long as the server says so again within it, as some do during every reading.
 */
export class FollowedList {
  private isStale = false;
  private isFollowing = true;

  constructor(
    private readonly read: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
    private readonly ending: AbortSignal,
    private readonly wait = (ms: number): Promise<unknown> => sleep(ms, 0, { signal: ending }),
  ) {}

  /** The first reading, whose failure is the caller's. */
  async start(): Promise<void> {
    this.isStale = false;
    await this.read().finally(() => void this.follow());
  }

  changed(): void {
    this.isStale = true;
    if (!this.isFollowing) void this.follow();
  }

  private async follow(): Promise<void> {
    this.isFollowing = true;
    const gaps = new BackOff(FIRST_RETRY_MS, LONGEST_RETRY_MS);
    while (this.isStale && !this.ending.aborted) {
      this.isStale = false;
      await this.read().catch((error: unknown) => this.ending.aborted || this.onError(error));
      await this.wait(gaps.next()).catch(() => undefined);
    }
    this.isFollowing = false;
  }
}
