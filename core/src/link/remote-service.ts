import type { Disposable, ToolResult } from '@vscode-mcp/api';
import { Emitter, errorResult } from '@vscode-mcp/kit';
import { listingProblem, resultProblem } from '../mcp/shapes';
import {
  mayHaveRun,
  type AbortReason,
  type Caller,
  type CallRequest,
  type CatalogEntry,
  type Notification,
  type ToolService,
} from '../service';
import type { Channel } from './channel';
import { FROZEN_MS, Heartbeat } from './heartbeat';

const MAX_CATALOGS = 16;

interface OpenCall {
  readonly request: CallRequest;
  end(result: ToolResult): void;
}

/** The `ToolService` at the other end of a link. A call is sent once, and never again. */
export class RemoteService implements ToolService {
  private readonly calls = new Map<number, OpenCall>();
  private readonly lists = new Map<number, (entries: readonly CatalogEntry[]) => void>();
  private readonly listeners = new Map<number, (notification: Notification) => void>();
  private readonly catalogs = new Map<string, Promise<readonly CatalogEntry[]>>();
  private readonly changed = new Emitter();
  private readonly heartbeat: Heartbeat;
  private lastId = 0;

  readonly onDidChangeTools = this.changed.event;

  /** @param timeoutMs How long a peer that is silent, pings included, may keep its calls. */
  constructor(
    private readonly channel: Channel,
    timeoutMs: () => number,
  ) {
    channel.handle({
      tools: ({ id, entries }) => {
        this.lists.get(id)?.(entries.filter(({ listing }) => !listingProblem(listing)));
        this.lists.delete(id);
      },
      result: ({ id, result }) =>
        this.calls
          .get(id)
          ?.end(
            resultProblem(result) ? errorResult('The window sent a malformed result.') : result,
          ),
      progress: ({ id, message, done, total }) =>
        this.calls.get(id)?.request.progress({ message, done, total }),
      log: ({ id, message, level }) => this.calls.get(id)?.request.log(message, level),
      notify: ({ id, method, params }) => this.listeners.get(id)?.({ method, params }),
      toolsChanged: () => {
        this.catalogs.clear();
        this.changed.fire();
      },
    });
    channel.onDidClose(() => {
      this.abandonCalls('The window closed, reloaded or lost its link during the call.');
      for (const answer of this.lists.values()) answer([]);
    });
    this.heartbeat = new Heartbeat(channel, timeoutMs, (silentMs) => {
      if (silentMs < timeoutMs()) return;
      this.abandonCalls(
        `The window has been silent for ${timeoutMs()} ms (vscode-mcp.satelliteTimeoutMs).`,
      );
      if (silentMs >= 30 * FROZEN_MS) channel.close('the other side has been silent for minutes');
    });
  }

  get isFrozen(): boolean {
    return this.heartbeat.silentMs >= FROZEN_MS;
  }

  listTools(caller: Caller): Promise<readonly CatalogEntry[]> {
    const key = `${caller.pin} ${caller.without?.join() ?? ''}`;
    let catalog = this.catalogs.get(key);
    if (!catalog) {
      const id = ++this.lastId;
      const isSent = this.channel.send({ type: 'list', id, caller });
      catalog = new Promise((resolve) => (isSent ? this.lists.set(id, resolve) : resolve([])));
      if (this.catalogs.size >= MAX_CATALOGS) this.catalogs.clear();
      this.catalogs.set(key, catalog);
    }
    return catalog;
  }

  async callTool(request: CallRequest): Promise<ToolResult> {
    const { name, arguments: input, caller, signal } = request;
    if (signal.aborted) return errorResult('The call was cancelled. Nothing ran.');
    if (this.isFrozen)
      return errorResult('The window is not responding. Nothing ran. Ask the user to look at it.');
    const id = ++this.lastId;
    if (!this.channel.send({ type: 'call', id, name, arguments: input, caller })) {
      return errorResult(
        this.channel.socket.readyState === this.channel.socket.OPEN
          ? 'The call is over the limit of 64 MiB. Nothing ran. Put large content in a file.'
          : 'The window has just closed. Nothing ran.',
      );
    }
    return new Promise((resolve) => {
      const cancel = (): void =>
        this.abandon(id, signal.reason as AbortReason, 'The call was cancelled.');
      signal.addEventListener('abort', cancel);
      const end = (result: ToolResult): void => {
        signal.removeEventListener('abort', cancel);
        this.calls.delete(id);
        resolve(result);
      };
      this.calls.set(id, { request, end });
    });
  }

  subscribe(caller: Caller, listener: (notification: Notification) => void): Disposable {
    const id = ++this.lastId;
    this.listeners.set(id, listener);
    this.channel.send({ type: 'subscribe', id, caller });
    return {
      dispose: () => {
        if (this.listeners.delete(id)) this.channel.send({ type: 'unsubscribe', id });
      },
    };
  }

  endClient(clientId: string): void {
    this.channel.send({ type: 'endClient', clientId });
  }

  private abandonCalls(cause: string): void {
    for (const id of this.calls.keys()) this.abandon(id, 'disconnected', cause);
  }

  /** A frozen window that wakes reads the cancel right behind the call. */
  private abandon(id: number, reason: AbortReason, cause: string): void {
    this.channel.send({ type: 'cancel', id, reason });
    this.calls.get(id)?.end(errorResult(mayHaveRun(cause)));
  }
}
