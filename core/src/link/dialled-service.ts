import type { Disposable, ToolResult } from '@vscode-mcp/api';
import { DisposableStore, Emitter, errorResult, messageOf } from '@vscode-mcp/kit';
import { DEFAULT_SILENCE_MS } from '../product';
import {
  failure,
  INTERNAL_ERROR,
  type Caller,
  type CallRequest,
  type CatalogEntry,
  type Library,
  type Notification,
  type ToolService,
} from '../service';
import type { Channel } from './channel';
import { dial, type DialError } from './dial';
import { RemoteService } from './remote-service';

const REDIAL_MS = 1000;

/** A window or a hub on this machine, dialled at first use and again after its link drops. */
export class DialledService implements ToolService {
  private readonly changed = new Emitter();
  private readonly subscriptions = new Set<(remote: RemoteService) => void>();
  private connecting?: Promise<RemoteService>;
  private link?: { channel: Channel; remote: RemoteService };
  private isDisposed = false;

  readonly onDidChangeTools = this.changed.event;
  readonly library: Library = {
    request: (request) =>
      this.connect().then(
        (remote) => remote.library.request(request),
        (error: unknown) => failure(INTERNAL_ERROR, this.unreachable(error)),
      ),
    watch: (caller, uri, listener) =>
      this.keepUp((remote) => remote.library.watch(caller, uri, listener)),
  };

  /** @param onLost `isGone` where nothing listens on the port any more. */
  constructor(
    private readonly address: { readonly port: number; readonly token: string },
    private readonly onLost: (isGone: boolean) => void,
  ) {}

  get isFrozen(): boolean {
    return this.link?.remote.isFrozen ?? false;
  }

  listTools(caller: Caller): Promise<readonly CatalogEntry[]> {
    return this.connect().then(
      (remote) => remote.listTools(caller),
      () => [],
    );
  }

  callTool(request: CallRequest): Promise<ToolResult> {
    return this.connect().then(
      (remote) => remote.callTool(request),
      (error: unknown) => errorResult(this.unreachable(error)),
    );
  }

  subscribe(caller: Caller, listener: (notification: Notification) => void): Disposable {
    return this.keepUp((remote) => remote.subscribe(caller, listener));
  }

  endClient(clientId: string): void {
    this.link?.remote.endClient(clientId);
  }

  dispose(): void {
    this.isDisposed = true;
    this.link?.channel.close('the client has ended');
  }

  private unreachable(error: unknown): string {
    return `The window on port ${this.address.port} cannot be reached (${messageOf(error)}). Nothing ran. Call again, or run "vscode-mcp doctor".`;
  }

  /** Makes a subscription anew on each link. */
  private keepUp(subscribe: (remote: RemoteService) => Disposable): Disposable {
    let current: Disposable | undefined;
    const start = (remote: RemoteService): void => void (current = subscribe(remote));
    this.subscriptions.add(start);
    if (this.link) start(this.link.remote);
    else this.connect().catch(() => undefined);
    const store = new DisposableStore();
    store.defer(() => this.subscriptions.delete(start));
    store.defer(() => current?.dispose());
    return store;
  }

  private connect(): Promise<RemoteService> {
    const { port, token } = this.address;
    return (this.connecting ??= dial({ port, token, role: 'client' }, (channel) =>
      this.adopt(channel),
    ).catch((error: DialError) => {
      this.connecting = undefined;
      if (error.failure === 'absent') this.onLost(true);
      if (error.failure === 'silent') this.redialForListeners();
      throw error;
    }));
  }

  /** A client that only listens makes no call that would dial again. */
  private redialForListeners(): void {
    setTimeout(() => {
      if (!this.isDisposed && this.subscriptions.size > 0) this.connect().catch(() => undefined);
    }, REDIAL_MS).unref();
  }

  private adopt(channel: Channel): RemoteService {
    const remote = new RemoteService(channel, () => DEFAULT_SILENCE_MS);
    this.link = { channel, remote };
    remote.onDidChangeTools(() => this.changed.fire());
    channel.onDidClose(() => {
      this.link = this.connecting = undefined;
      if (!this.isDisposed) this.onLost(false);
      this.redialForListeners();
    });
    for (const start of this.subscriptions) start(remote);
    if (this.isDisposed) this.dispose();
    return remote;
  }
}
