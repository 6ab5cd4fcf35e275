import { BackOff, deferred, DisposableStore, Emitter, until, within } from '@vscode-mcp/base';
import { dial, DialError } from './link/dial';
import { onDidChangePart, type Warner, type MeshSettings, type Watched } from './ports';
import { hubRecordName, readHubRecord } from '../state/hub-records';
import type { WindowInfo } from '../state/window-records';
import { explain, explainStandIn, hostOf, mayBeHub } from './address';
import { Hub, type OwnWindow } from './hub';
import { knownWindows } from './known-windows';
import { joinHub } from './satellite';
import { atOwnPort } from './stand-in';

const FIRST_RETRY_MS = 10;
/** Under the time for which a new hub expects the windows of the last. */
const LAST_RETRY_MS = 3000;
/** A hub that is changing hands drops a dial or two. */
const QUIET_FAILURE_MS = 3000;
/** The window's own endpoint waits no longer than this for the first attempt. */
const START_WAIT_MS = 500;

export type MeshStatus =
  | { readonly role: 'hub'; readonly hub: Hub }
  | { readonly role: 'satellite'; readonly hubId: string }
  | { readonly role: 'alone'; readonly reason: string };

/** Keeps this window the hub or a satellite of it. The operating system's port is the election. */
export class Mesh {
  private readonly store = new DisposableStore();
  private readonly changed = new Emitter();
  /** All that belongs to the present address and mode. */
  private term = new DisposableStore();
  private current: MeshStatus = { role: 'alone', reason: 'Starting.' };
  private lastWarning?: string;

  readonly onDidChange = this.changed.event;

  constructor(
    readonly own: OwnWindow,
    private readonly settings: Watched<MeshSettings>,
    private readonly person: Warner,
  ) {
    this.store.defer(() => this.term.dispose());
  }

  get status(): MeshStatus {
    return this.current;
  }

  /** A paired machine is told nothing of the hub's other windows, so it lists its own. */
  windows(): readonly WindowInfo[] {
    if (this.current.role !== 'hub') return knownWindows(this.own.state);
    return this.current.hub.roster.members.map(({ service, ...window }) =>
      service.isFrozen ? { ...window, isSilent: true } : window,
    );
  }

  async start(): Promise<void> {
    const onDidMove = onDidChangePart(this.settings, ({ host, port, mode }) => [host, port, mode]);
    this.store.add(onDidMove(() => this.beginTerm()));
    const starting = this.current;
    this.beginTerm();
    await until(this.onDidChange, () => this.current !== starting, START_WAIT_MS);
  }

  dispose(): void {
    this.store.dispose();
  }

  private beginTerm(): void {
    this.term.dispose();
    if (this.store.isDisposed) return;
    this.term = new DisposableStore();
    this.lastWarning = undefined;
    void this.keepPlace(this.term, this.settings.value);
  }

  private async keepPlace(term: DisposableStore, settings: MeshSettings): Promise<void> {
    const ending = new AbortController();
    term.defer(() => ending.abort());
    let lostHubId: string | undefined;
    const pauses = new BackOff(FIRST_RETRY_MS, LAST_RETRY_MS);
    let retryMs = 0;
    let failingSince = performance.now();

    while (!term.isDisposed) {
      try {
        const joinedAt = performance.now();
        const attempt = async (port: number): Promise<Hub | string> =>
          (await this.becomeHub(term, settings, port, lostHubId)) ??
          this.serveHub({ ...settings, port }, ending.signal);
        const outcome = await (mayBeHub(settings)
          ? atOwnPort(this.own.state, settings.port, attempt)
          : attempt(settings.port));
        if (typeof outcome === 'string') lostHubId = outcome;
        else if (outcome.isDisposed && !term.isDisposed)
          this.setStatus({ role: 'alone', reason: 'Changing hubs.' });
        else return;
        failingSince = performance.now();
        // A hub that drops us at once must not be dialled in a tight loop.
        if (failingSince - joinedAt > retryMs + FIRST_RETRY_MS) {
          retryMs = 0;
          pauses.reset();
        }
      } catch (error) {
        if (!term.isDisposed) this.report(error, settings, performance.now() - failingSince);
      }
      // Nothing announces that a port has come free or a tunnel has opened.
      if (retryMs > 0)
        await within(new Promise(() => undefined), retryMs, ending.signal).catch(() => undefined);
      retryMs = pauses.next();
    }
  }

  /** Nothing, if it cannot. For a stand-in, it ends when that part does. */
  private async becomeHub(
    term: DisposableStore,
    settings: MeshSettings,
    port: number,
    lostHubId?: string,
  ): Promise<Hub | undefined> {
    if (!mayBeHub(settings)) return undefined;
    const place = { host: hostOf(settings), port, wanted: settings.port };
    const isFirstHere = !readHubRecord(this.own.state, hubRecordName(this.own.state, port));
    const hub = await Hub.open(this.own, place, lostHubId);
    if (!hub) return undefined;
    term.add(hub);
    if (term.isDisposed) return hub;
    term.add(hub.roster.onDidChange(() => this.changed.fire()));
    this.own.log('info', `This window is the hub, at http://127.0.0.1:${port}/mcp`);
    this.setStatus({ role: 'hub', hub });
    if (port === settings.port) return hub;
    // Beside WSL this is every day's state, so it is said once and not by each window.
    if (isFirstHere) this.person.warn(explainStandIn(settings.port, port));
    await hub.awaitWantedPort();
    return hub;
  }

  /** Ends when the link does, with the id of the hub that it led to. */
  private async serveHub(settings: MeshSettings, ending: AbortSignal): Promise<string> {
    const token = await this.own.state.ensureToken('link-token');
    const machineKey = await this.own.state.ensureToken('machine-key');
    const options = {
      role: 'window',
      host: hostOf(settings),
      port: settings.port,
      token,
      localToken: this.own.state.readToken('hub-token'),
      isForwarded: !mayBeHub(settings),
    } as const;
    return dial(options, (channel, { identity: hubId }) => {
      const closed = deferred<string>();
      const leave = (): void => channel.close('the window has left');
      ending.addEventListener('abort', leave);
      channel.onDidClose((reason) => {
        ending.removeEventListener('abort', leave);
        if (!ending.aborted) this.setStatus({ role: 'alone', reason: `Lost the hub: ${reason}.` });
        closed.resolve(hubId);
      });
      if (ending.aborted) leave();
      else {
        joinHub(channel, this.own, machineKey);
        this.own.log('info', `Joined the hub ${hubId}.`);
        this.lastWarning = undefined;
        this.setStatus({ role: 'satellite', hubId });
      }
      return closed.promise;
    });
  }

  private report(error: unknown, settings: MeshSettings, failingMs: number): void {
    const failure = error instanceof DialError ? error.failure : undefined;
    const reason = explain(error, settings);
    if (this.current.role !== 'alone' || this.current.reason !== reason)
      this.setStatus({ role: 'alone', reason });

    const isPassing = failure === 'absent' || failure === 'silent';
    // A window that only joins is often open while its tunnel is not.
    if (isPassing && (failingMs < QUIET_FAILURE_MS || !mayBeHub(settings))) return;
    if (this.lastWarning === (failure ?? 'bind')) return;
    this.lastWarning = failure ?? 'bind';
    this.person.warn(`${reason} This window's own endpoint and "vscode-mcp bridge" still work.`);
  }

  private setStatus(status: MeshStatus): void {
    if (status.role === 'alone') this.own.log('info', status.reason);
    this.current = status;
    this.changed.fire();
  }
}
