import type { Event } from '@vscode-mcp/api';
import { DisposableStore, inert, messageOf, SerialQueue } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { Endpoint, type EndpointOptions } from '../protocol/endpoint/endpoint';
import type { Channel } from './link/channel';
import { LinkListener } from './link/link-listener';
import { RemoteService } from './link/remote-service';
import { serve } from './link/serve';
import { INSTRUCTIONS } from '../protocol/mcp/instructions';
import * as shapes from '../protocol/mcp/shapes';
import type { Log } from './ports';
import type { ToolService } from '../protocol/service';
import { hubRecordName, readHubRecord, type HubRecord } from '../state/hub-records';
import { sha256 } from '../state/sha256';
import type { StateFolder } from '../state/state-folder';
import type { WindowInfo } from '../state/window-records';
import { listSlots } from '../state/window-slot';
import { STAMP } from '../state/writers';
import { expectLocalWindows } from './known-windows';
import { REJOIN_MS, Roster } from './roster';
import { Router } from './router';
import { directoryAmong } from './routing';

export const OWN_WINDOW = Symbol('OwnWindow');

/** This window, as the hub or a satellite offers it. */
export interface OwnWindow extends HubOwner {
  readonly service: ToolService;
  readonly onDidChange: Event<void>;
}

/** A window, or the relay, which has no tools of its own. */
interface HubOwner {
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
  private place!: HubPlace;
  private endpointOptions!: EndpointOptions;

  readonly roster = this.store.add(new Roster());

  constructor(private readonly own: OwnWindow | HubOwner) {}

  get isDisposed(): boolean {
    return this.store.isDisposed;
  }

  /**
   * @param lostHubId The hub that this one follows.
   * @throws If the port cannot be bound.
   */
  async start(place: HubPlace, token: string, lostHubId?: string): Promise<void> {
    const { own, roster, store } = this;
    const { host, port } = (this.place = place);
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
      onUpgrade: listener.upgrade,
      // A client in a container has roots that mean nothing here.
      directoryOf: (roots) =>
        directoryAmong(
          roster.members,
          undefined,
          roots.filter((root) => existsSync(root)),
        ),
    };
    await this.listen(host, port);
    if (store.isDisposed) return;

    if ('service' in own) {
      const addOwn = (): void => roster.add({ ...own.info(), isHub: true, service: own.service });
      addOwn();
      store.add(own.onDidChange(addOwn));
    }
    expectLocalWindows(roster, own.state, lostHubId);
    const earlier = readHubRecord(own.state, hubRecordName(own.state, port));
    for (const window of earlier?.remoteWindows ?? []) {
      roster.expect({ ...window, isLocal: false }, REJOIN_MS);
      const owner = earlier?.owners?.[window.id];
      if (typeof owner === 'string') this.owners.set(window.id, owner);
    }
    store.add(roster.onDidChange(() => void this.record()));
    await this.record();
  }

  /** Ends a stand-in's part by serving the wanted port too. False if that is taken. */
  async alsoListen(host: string, port: number): Promise<boolean> {
    try {
      await this.listen(host, port);
    } catch {
      return false;
    }
    await this.stopStandingIn();
    return true;
  }

  /** Ends a stand-in, and sends its windows to the wanted port. */
  async giveWay(): Promise<void> {
    await this.stopStandingIn();
    this.dispose();
  }

  dispose(): void {
    this.store.dispose();
  }

  private async listen(host: string, port: number): Promise<void> {
    const endpoint = new Endpoint(this.endpointOptions);
    await endpoint.listen(port, host);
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
      register: ({ id, label, folders, realFolders, key }) => {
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
        this.roster.add({ id, label, folders, realFolders, isLocal, service });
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
    const known = new Set([...this.roster.members, ...this.roster.expected].map(({ id }) => id));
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
