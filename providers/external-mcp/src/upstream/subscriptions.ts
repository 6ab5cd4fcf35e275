import type { Client, SubscriptionFilter } from '@modelcontextprotocol/client';
import { BackOff, deferred, within } from '@vscode-mcp/base';
import { setTimeout as sleep } from 'node:timers/promises';
import { ACKNOWLEDGE_MS, FIRST_RETRY_MS, LONGEST_RETRY_MS } from '../delays';
import { LIST_NAMES } from './catalog';
import { ANY_RESULT } from './link';

/** Asks a server for its change notices, in the way of its revision. */
export class Subscriptions {
  /** Set while a subscription is on its way. */
  pending?: Promise<unknown>;
  private readonly watched = new Map<string, AbortController>();

  constructor(
    private readonly client: Client,
    private readonly ending: AbortSignal,
  ) {
    ending.addEventListener('abort', () => this.watched.forEach((watch) => watch.abort()));
  }

  /** @param onGap Notices may have been missed. */
  watchLists(onGap: () => void): void {
    if (this.client.getProtocolEra() !== 'modern') return;
    const capabilities = this.client.getServerCapabilities();
    const lists = LIST_NAMES.filter((name) => capabilities?.[name]?.listChanged);
    const filter = Object.fromEntries(lists.map((name) => [`${name}ListChanged`, true]));
    if (lists.length > 0) void this.listen(filter, this.ending, onGap);
  }

  /** Starts or ends the updates of one resource. */
  setWatched(uri: string, isWanted: boolean, onGap: (uri: string) => void): void {
    if (!this.client.getServerCapabilities()?.resources?.subscribe || this.ending.aborted) return;
    if (isWanted === this.watched.has(uri)) return;
    const isStateless = this.client.getProtocolEra() === 'modern';
    if (!isWanted) {
      this.watched.get(uri)!.abort();
      this.watched.delete(uri);
      if (!isStateless) this.send('resources/unsubscribe', uri);
      return;
    }
    const watch = new AbortController();
    this.watched.set(uri, watch);
    if (isStateless)
      void this.listen({ resourceSubscriptions: [uri] }, watch.signal, () => onGap(uri));
    else this.send('resources/subscribe', uri);
  }

  private send(method: string, uri: string): void {
    this.track(this.client.request({ method, params: { uri } }, ANY_RESULT));
  }

  /** Keeps a stream open until the signal aborts. */
  private async listen(
    filter: SubscriptionFilter,
    signal: AbortSignal,
    onGap: () => void,
  ): Promise<void> {
    const first = deferred();
    this.track(first.promise);
    const pauses = new BackOff(FIRST_RETRY_MS, LONGEST_RETRY_MS);
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      const since = performance.now();
      const stream = await this.client.listen(filter, { signal }).catch(() => undefined);
      first.resolve();
      if (stream && !isFirst) onGap();
      await stream?.closed;
      await sleep(pauses.next(performance.now() - since), 0, { signal }).catch(() => undefined);
    }
  }

  private track(work: Promise<unknown>): void {
    const pending = within(Promise.allSettled([this.pending, work]), ACKNOWLEDGE_MS).then(() => {
      if (this.pending === pending) this.pending = undefined;
    });
    this.pending = pending;
  }
}
