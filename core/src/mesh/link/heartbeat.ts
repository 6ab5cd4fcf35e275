import type { Channel } from './channel';

const BEAT_MS = 3000;
/** Silent for this long, a peer counts as frozen. */
export const FROZEN_MS = 3 * BEAT_MS;

/**
 * Pings the peer, and reports how long it has been silent. The time is counted in our own beats,
 * so that a sleeping laptop, or our own stall, is not held against the peer.
 */
export class Heartbeat {
  silentMs = 0;
  private awaitingAnswer = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly channel: Channel,
    private readonly timeoutMs: () => number,
    private readonly onSilence: (silentMs: number) => void,
  ) {
    const heard = (): void => {
      this.awaitingAnswer = false;
      this.silentMs = 0;
    };
    channel.socket.on('message', heard).on('pong', heard).on('ping', heard);
    channel.onDidClose(() => clearTimeout(this.timer));
    this.schedule();
  }

  private schedule(): void {
    const intervalMs = Math.min(BEAT_MS, this.timeoutMs() / 4);
    this.timer = setTimeout(() => {
      if (this.awaitingAnswer) this.onSilence((this.silentMs += intervalMs));
      if (!this.channel.isOpen) return;
      this.awaitingAnswer = true;
      this.channel.socket.ping();
      this.schedule();
    }, intervalMs).unref();
  }
}
