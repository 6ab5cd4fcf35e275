// The half that runs in a remote window: it offers the window to the hub behind the relay.
import { BackOff, deferred, DisposableStore, messageOf, within } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { Channel } from '../link/channel';
import { LINK_VERSION } from '../link/handshake';
import type { Mesh } from '../mesh';
import { joinHub } from '../satellite';
import {
  COMMANDS,
  OTHER_VERSION,
  Outbox,
  type Execute,
  type Frame,
  type Greeting,
  type Opened,
} from './frames';
import { RelayedSocket } from './relayed-socket';

const FIRST_RETRY_MS = 50;
/** Under the time for which a new hub expects the windows of the last. */
const LAST_RETRY_MS = 3000;

export class RelayedWindow {
  private readonly store = new DisposableStore();
  private link?: { readonly id: string; readonly socket: RelayedSocket };
  private nudge = deferred();
  private lastLine?: string;

  constructor(
    private readonly mesh: Mesh,
    private readonly execute: Execute,
  ) {
    this.store.defer(() => this.onReady());
  }

  start(): void {
    this.store.add(this.mesh.onDidChange(() => this.nudge.resolve()));
    void this.keepLinked();
  }

  /** A relay has started, so any link that seems open was to an earlier one. */
  onReady(): void {
    this.link?.socket.close();
    this.nudge.resolve();
  }

  /** False if that link is gone. */
  toWindow(linkId: string, frames: readonly Frame[]): boolean {
    if (this.link?.id !== linkId) return false;
    for (const frame of frames) this.link.socket.receive(frame);
    return true;
  }

  dispose(): void {
    this.store.dispose();
  }

  private async keepLinked(): Promise<void> {
    const pauses = new BackOff(FIRST_RETRY_MS, LAST_RETRY_MS);
    while (!this.store.isDisposed) {
      this.nudge = deferred();
      const startedAt = performance.now();
      const isWorthRetrying = await this.serve().catch((error: unknown) => {
        const isAbsent = messageOf(error).includes(COMMANDS.open);
        if (!isAbsent) this.say(`The relay reaches no hub: ${messageOf(error)}.`);
        return !isAbsent;
      });
      const retryMs = pauses.next(performance.now() - startedAt);
      await within(this.nudge.promise, isWorthRetrying ? retryMs : Infinity);
    }
  }

  /** Ends when the link does. False if there is no use in another until something changes. */
  private async serve(): Promise<boolean> {
    const { own } = this.mesh;
    const machineKey = await own.state.ensureToken('machine-key');
    const linkId = randomUUID();
    const socket: RelayedSocket = new RelayedSocket(
      new Outbox(
        (frames) => this.execute(COMMANDS.toHub, linkId, frames),
        () => socket.close(),
      ),
    );
    const closed = new Promise<undefined>((resolve) => socket.once('close', resolve));
    this.link = { id: linkId, socket };

    const greeting: Greeting = { linkId, windowId: own.info().id, version: LINK_VERSION };
    const opening = this.execute(COMMANDS.open, greeting) as PromiseLike<Opened>;
    const opened = await Promise.race([opening, closed]);
    if (!opened) return true;
    if ('hubProblem' in opened) {
      own.warnOnce(`The hub on your own machine ${opened.hubProblem}`);
      return true;
    }
    if (!('hubId' in opened)) {
      if ('refusal' in opened) own.warnOnce(OTHER_VERSION);
      else this.say('Not using the relay. It is not needed, since this window is on its machine.');
      return false;
    }
    // Two links of one window would push each other out.
    const { status } = this.mesh;
    const isPaired = status.role === 'satellite' && status.hubId === opened.hubId;
    if (isPaired || this.store.isDisposed) {
      socket.close();
      return false;
    }
    if (socket.readyState !== socket.OPEN) return true;
    joinHub(new Channel(socket as unknown as WebSocket), own, machineKey);
    this.say(`Joined the hub ${opened.hubId} through the relay.`);
    await closed;
    return true;
  }

  private say(line: string): void {
    if (line !== this.lastLine) this.mesh.own.log('info', line);
    this.lastLine = line;
  }
}
