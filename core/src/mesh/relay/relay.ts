// The half that runs on the person's own machine. It proves itself to the hub as a paired machine
// would, and then only passes frames on, so no token leaves this machine.
import { DisposableStore, SerialQueue } from '@vscode-mcp/base';
import { randomBytes } from 'node:crypto';
import type { WebSocket } from 'ws';
import { MAX_FRAME_BYTES } from '../link/channel';
import { dial, DialError } from '../link/dial';
import { LINK_VERSION } from '../link/handshake';
import { Hub, type HubOwner, type HubPlace } from '../hub';
import { localWindow } from '../known-windows';
import { atOwnPort } from '../stand-in';
import type { Log } from '../ports';
import { DEFAULT_HUB_PORT, DEFAULT_SILENCE_MS } from '../../state/product';
import { hubRecords } from '../../state/hub-records';
import { isPaused } from '../../state/pause-file';
import { StateFolder } from '../../state/state-folder';
import { listSlots } from '../../state/window-slot';
import {
  COMMANDS,
  OTHER_VERSION,
  Outbox,
  type Execute,
  type Frame,
  type Greeting,
  type Opened,
} from './frames';

const MAX_BACKLOG = 4 * MAX_FRAME_BYTES;

export class Relay {
  private readonly store = new DisposableStore();
  private readonly openings = new SerialQueue();
  /** A relay serves its own window, so a new link replaces the last. */
  private link?: { readonly id: string; readonly socket: WebSocket };

  constructor(
    private readonly execute: Execute,
    private readonly log: Log,
    private readonly state = new StateFolder(),
  ) {
    this.store.defer(() => this.link?.socket.terminate());
  }

  /** @throws If no hub can be reached now. */
  open({ linkId, windowId, version }: Greeting): Promise<Opened> {
    return this.openings.take(async () => {
      this.link?.socket.terminate();
      if (version !== LINK_VERSION) return { refusal: OTHER_VERSION };
      if (listSlots(this.state).some(({ id, isHeld }) => isHeld && id === windowId))
        return { isNeedless: true };
      const wanted = this.hubPort();
      return atOwnPort(this.state, wanted, (port) =>
        this.join(linkId, port).catch(async (error: unknown) => {
          if (!(error instanceof DialError)) throw error;
          if (error.failure === 'version')
            return { hubProblem: `${error.message}. ${error.remedy}` };
          if (error.failure !== 'absent') throw error;
          await this.becomeHub({ host: '127.0.0.1', port, wanted });
          return this.join(linkId, port);
        }),
      );
    });
  }

  /** False if that link is gone. */
  toHub(linkId: string, frames: readonly Frame[]): boolean {
    if (this.link?.id !== linkId) return false;
    const { socket } = this.link;
    for (const [kind, text] of frames) {
      if (socket.readyState !== socket.OPEN) return false;
      if (kind === 'message') socket.send(String(text));
      else if (kind === 'ping' || kind === 'pong') socket[kind]();
      else socket.terminate();
    }
    if (socket.bufferedAmount > MAX_BACKLOG) socket.terminate();
    return true;
  }

  dispose(): void {
    this.store.dispose();
  }

  private async join(linkId: string, port: number): Promise<Opened> {
    const token = await this.state.ensureToken('link-token');
    return dial({ role: 'window', port, token, autoPong: false }, ({ socket }, { identity }) => {
      const outbox = new Outbox(
        (frames) => this.execute(COMMANDS.toWindow, linkId, frames),
        () => socket.terminate(),
      );
      socket
        .removeAllListeners('message')
        .on('message', (data) => {
          if (outbox.size > MAX_BACKLOG) socket.terminate();
          else outbox.send(['message', (data as Buffer).toString()]);
        })
        .on('ping', () => outbox.send(['ping']))
        .on('pong', () => outbox.send(['pong']))
        .on('close', () => outbox.send(['close']));
      this.link = { id: linkId, socket };
      if (this.store.isDisposed) socket.terminate();
      return { hubId: identity };
    });
  }

  /** Not from the settings: in a remote window, those of machine scope are the other machine's. */
  private hubPort(): number {
    const { state } = this;
    const live = hubRecords(state).find(({ isLive }) => isLive);
    const [latest] = listSlots(state).sort((a, b) => b.leftAt - a.leftAt);
    const remembered = latest && state.readJson(latest.name)?.hubPort;
    return (
      live?.insteadOf ??
      live?.port ??
      (typeof remembered === 'number' ? remembered : DEFAULT_HUB_PORT)
    );
  }

  private async becomeHub(place: HubPlace): Promise<void> {
    const { state, log } = this;
    const info = localWindow(`relay-${randomBytes(3).toString('hex')}`, 'Relay', []);
    const owner: HubOwner = {
      state,
      log,
      info: () => info,
      timeoutMs: () => DEFAULT_SILENCE_MS,
      isPaused: () => isPaused(state),
      warnOnce: (message) => log('warning', message),
    };
    const hub = await Hub.open(owner, place);
    // Another window was quicker.
    if (!hub) return;
    this.store.add(hub);
    log('info', `No local window is open, so the relay is the hub, on port ${place.port}.`);
    if (place.port !== place.wanted) void hub.awaitWantedPort();
  }
}
