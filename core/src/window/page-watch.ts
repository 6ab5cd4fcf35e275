import type { Disposable } from '@vscode-mcp/api';
import { Emitter } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { FROZEN_MS } from '../mesh/link/heartbeat';
import { PORTS, type Ports } from './ports';

const BEAT_MS = 1000;

interface Waiter {
  /** The page has answered since the call began, so a dropped connection may yet come back. */
  hasHeard: boolean;
  onSilence(): void;
}

/**
 * Whether the page answers, which is the part of the window that the person sees. A server keeps
 * this process for hours after a page has gone without a word, and tells it nothing.
 */
@scoped(Lifecycle.ContainerScoped)
export class PageWatch {
  private readonly waiters = new Set<Waiter>();
  private readonly changed = new Emitter();
  private isAsking = false;
  /** Counted in our own beats, so that our own stall is not held against the page. */
  private silentMs = 0;
  private timer?: NodeJS.Timeout;

  readonly onDidChange = this.changed.event;

  constructor(@inject(PORTS) private readonly ports: Pick<Ports, 'roundTrip' | 'settings'>) {}

  get isSilent(): boolean {
    return this.silentMs >= FROZEN_MS;
  }

  /** Finds out. An idle window asks nothing by itself. */
  ask(): void {
    this.awaitBeat();
    if (this.isAsking) return;
    this.isAsking = true;
    void this.ports.roundTrip().then(() => this.hear());
  }

  /**
   * Asks at every beat until it is disposed.
   * @param onSilence Runs at every beat for which the page has been silent for too long.
   */
  during(onSilence: () => void): Disposable {
    const waiter = { hasHeard: false, onSilence };
    this.waiters.add(waiter);
    this.awaitBeat();
    return { dispose: () => void this.waiters.delete(waiter) };
  }

  private awaitBeat(): void {
    this.timer ??= setTimeout(() => this.beat(), BEAT_MS).unref();
  }

  private hear(): void {
    const wasSilent = this.isSilent;
    this.isAsking = false;
    this.silentMs = 0;
    for (const waiter of this.waiters) waiter.hasHeard = true;
    if (wasSilent) this.changed.fire();
  }

  private beat(): void {
    this.timer = undefined;
    const wasSilent = this.isSilent;
    if (this.isAsking) this.silentMs += BEAT_MS;
    if (this.isSilent && !wasSilent) this.changed.fire();

    const isPatienceOver = this.silentMs >= this.ports.settings.value.satelliteTimeoutMs;
    for (const { hasHeard, onSilence } of this.waiters)
      if (this.isSilent && (!hasHeard || isPatienceOver)) onSilence();
    if (this.waiters.size > 0 || (this.isAsking && !this.isSilent)) this.ask();
  }
}
