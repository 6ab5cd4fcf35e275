import type { Event } from '@vscode-mcp/api';
import {
  BackOff,
  DisposableStore,
  errorCode,
  inert,
  messageOf,
  SerialQueue,
  sha256,
} from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Endpoint, type EndpointOptions } from '../protocol/endpoint/endpoint';
import type { Channel } from './link/channel';
import { dial, type DialError } from './link/dial';
import { LinkListener } from './link/link-listener';
import { RemoteService } from './link/remote-service';
import { serve } from './link/serve';
import { INSTRUCTIONS } from '../protocol/mcp/instructions';
import * as shapes from '../protocol/mcp/shapes';
import type { Log } from './ports';
import type { ToolService } from '../protocol/service';
import { hubRecordName, readHubRecord, type HubRecord } from '../state/hub-records';
import type { StateFolder } from '../state/state-folder';
import type { WindowInfo } from '../state/window-records';
import { listSlots } from '../state/window-slot';
import { STAMP } from '../state/writers';
import { expectLocalWindows } from './known-windows';
import { REJOIN_MS, RELOAD_MS, Roster } from './roster';
import { Router } from './router';
import { CallDirectories } from '../state/call-directories';
import { directoryAmong } from './routing';

const FIRST_LOOK_MS = 10;
const LAST_LOOK_MS = 3000;

/** This window, as the hub or a satellite offers it. */
export interface OwnWindow extends HubOwner {
  readonly service: ToolService;
  readonly onDidChange: Event<void>;
}

/** A window, or the relay, which has no tools of its own. */
export interface HubOwner {
  readonly state: StateFolder;
  readonly log: Log;
  info(): WindowInfo;
  timeoutMs(): number;
  isPaused(): boolean;
  warnOnce(message: string): void;
}

export interface HubPlace {
  readonly host: string;
  readonly port: number;
  /** The port of the settings. */
  readonly wanted: number;
}

/** The window that holds the shared port. It keeps nothing that the others cannot give again. */
export class Hub {
  private readonly store = new DisposableStore();
  private readonly links = new Map<string, Channel>();
  /** For remote windows that are here or expected back, the hash of the key that each showed. */
  private readonly owners = new Map<string, string>();
  private readonly writes = new SerialQueue();
  private readonly term = randomUUID();
  private recorded?: string;
  private readonly endpointOptions: EndpointOptions;

  readonly roster = this.store.add(new Roster());

  /**
   * Nothing, if the port is taken.
   * @param lostHubId The hub that this one follows.
   */
  static async open(
    own: OwnWindow | HubOwner,
    place: HubPlace,
    lostHubId?: string,
  ): Promise<Hub | undefined> {
    const [token] = await Promise.all([
      own.state.ensureToken('hub-token'),
      own.state.ensureToken('link-token'),
    ]);
    const hub = new Hub(own, place, token);
    try {
      await hub.listen(place.port);
      await hub.gatherWindows(lostHubId);
      return hub;
    } catch (error) {
      hub.dispose();
      if (errorCode(error) === 'EADDRINUSE') return undefined;
      throw error;
    }
  }

  private constructor(
    private readonly own: OwnWindow | HubOwner,
    private place: HubPlace,
    token: string,
  ) {
    const { roster, store } = this;
    const router = new Router(roster, { isPaused: own.isPaused });
    const listener = store.add(
      new LinkListener({
        identity: own.info().id,
        tokenFor: (role) => (role === 'client' ? token : own.state.readToken('link-token')),
        // A window is never served: the link token gives no right to call.
        onLink: (channel, { role, isLocal }) =>
          role === 'client' ? serve(channel, router) : this.admit(channel, isLocal),
        warnOnce: own.warnOnce,
      }),
    );
    this.endpointOptions = {
      service: router,
      token,
      instructions: INSTRUCTIONS,
      calls: new CallDirectories(own.state),
      onUpgrade: listener.upgrade,
      // A client in a container has roots that mean nothing here.
      directoryOf: (roots) =>
        directoryAmong(
          roster.members,
          undefined,
          roots.filter((root) => existsSync(root)),
        ),
    };
  }

  /**
   * Gives a stand-in the wanted port too, once that has been free for longer than a reload of its
   * holder takes. If our own hub turns up there, as after `pair`, it ends the stand-in.
   */
  async awaitWantedPort(): Promise<void> {
    const { host, wanted } = this.place;
    const pauses = new BackOff(FIRST_LOOK_MS, LAST_LOOK_MS);
    let heldAt = performance.now();
    for (;;) {
      await sleep(pauses.next(), undefined, { ref: false });
      if (this.isDisposed) return;
      const token = this.own.state.readToken('link-token') ?? '';
      const failure = await dial({ role: 'window', host, port: wanted, token }, (channel) =>
        channel.close('checked'),
      ).catch((error: DialError) => error.failure);
      if (!failure) return this.stopStandingIn().then(() => this.dispose());
      if (failure !== 'absent') heldAt = performance.now();
      if (performance.now() - heldAt <= RELOAD_MS) continue;
      const isOurs = await this.listen(wanted).then(
        () => true,
        () => false,
      );
      if (isOurs) return this.stopStandingIn();
    }
  }

  get isDisposed(): boolean {
    return this.store.isDisposed;
  }

  dispose(): void {
    this.store.dispose();
  }

  private async gatherWindows(lostHubId?: string): Promise<void> {
    const { own, roster, store } = this;
    if ('service' in own) {
      const addOwn = (): void => roster.add({ ...own.info(), isHub: true, service: own.service });
      addOwn();
      store.add(own.onDidChange(addOwn));
    }
    expectLocalWindows(roster, own.state, lostHubId);
    const earlier = readHubRecord(own.state, hubRecordName(own.state, this.place.port));
    for (const window of earlier?.remoteWindows ?? []) {
      roster.expect({ ...window, isLocal: false }, REJOIN_MS);
      const owner = earlier?.owners?.[window.id];
      if (typeof owner === 'string') this.owners.set(window.id, owner);
    }
    store.add(roster.onDidChange(() => void this.record()));
    await this.record();
  }

  private async listen(port: number): Promise<void> {
    const endpoint = new Endpoint(this.endpointOptions);
    await endpoint.listen(port, this.place.host);
    this.store.add(endpoint);
  }

  private stopStandingIn(): Promise<void> {
    this.place = { ...this.place, wanted: this.place.port };
    return this.record();
  }

  private admit(channel: Channel, isLocal: boolean): void {
    const service = new RemoteService(this.own.timeoutMs, shapes);
    service.attach(channel);
    let ownId: string | undefined;
    channel.handle({
      register: ({ id, label, folders, realFolders, isSilent, key }) => {
        const owner = sha256(key);
        const isTaken = id === this.own.info().id || (!isLocal && this.isHeld(id, owner));
        if (ownId === undefined ? isTaken : id !== ownId)
          return channel.close('that window id is taken');
        if (!isLocal) this.owners.set(id, owner);
        if (ownId === undefined) this.own.log('info', `Window ${id} (${inert(label)}) joined.`);
        ownId = id;
        // After a tunnel drops, the window's old link may still look open.
        const replaced = this.links.get(id);
        this.links.set(id, channel);
        if (replaced !== channel) replaced?.close('the window has linked again');
        this.roster.add({ id, label, folders, realFolders, isLocal, isSilent, service });
      },
    });
    channel.onDidClose((reason) => {
      if (ownId === undefined || this.links.get(ownId) !== channel || this.store.isDisposed) return;
      this.links.delete(ownId);
      this.roster.remove(ownId);
      this.own.log('info', `Window ${ownId} left: ${reason}.`);
    });
  }

  /** Whether the id belongs to another machine than the paired one that asks for it. */
  private isHeld(id: string, owner: string): boolean {
    // A slot keeps a local window's id while it reloads, and long after it has closed.
    const isLocal =
      this.roster.get(id)?.isLocal || listSlots(this.own.state).some((slot) => slot.id === id);
    return isLocal || (this.owners.get(id) ?? owner) !== owner;
  }

  private async record(): Promise<void> {
    const { port, wanted } = this.place;
    const known = new Set(this.roster.all.map(({ id }) => id));
    for (const id of this.owners.keys()) if (!known.has(id)) this.owners.delete(id);
    const remoteWindows = this.roster.members
      .filter(({ isLocal }) => !isLocal)
      .map(({ service, ...info }) => info);
    const record = {
      version: 1,
      sessionId: this.own.info().id,
      pid: process.pid,
      port,
      term: this.term,
      insteadOf: wanted === port ? undefined : wanted,
      remoteWindows,
      ...STAMP,
      owners: Object.fromEntries(this.owners),
    } satisfies HubRecord;
    const text = JSON.stringify(record);
    if (text === this.recorded) return;
    this.recorded = text;
    await this.writes
      .take(() =>
        this.store.isDisposed
          ? undefined
          : this.own.state.writeJson(hubRecordName(this.own.state, port), record),
      )
      .catch((error: unknown) =>
        this.own.log('warning', `Could not write the hub's record: ${messageOf(error)}`),
      );
  }
}
