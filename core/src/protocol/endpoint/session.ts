import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { McpServer } from '../mcp/mcp-server';
import type { ServerOptions } from '../mcp/methods';
import { clientNameOf, type Caller } from '../service';
import { HttpTransport } from './http-transport';

export interface SessionOptions extends ServerOptions {
  readonly heartbeatMs: number;
  readonly idleMs: number;
  /** Where the service spans windows: the directory that a client's roots stand for. */
  readonly directoryOf?: (roots: readonly string[]) => string | undefined;
}

const HAS_ROOTS = '.roots';

/** The id carries the client's name and whether it has roots, so that any hub can take the session up. */
export function newSessionId(clientName: string, hasRoots = false): string {
  const name = Buffer.from(clientNameOf(clientName)).toString('base64url');
  return `${randomUUID()}.${name}${hasRoots ? HAS_ROOTS : ''}`;
}

/** Who is calling, from a session id of ours and the query of the client's URL. */
export function callerOf(sessionId: string, query: URLSearchParams): Caller | undefined {
  const [, id, name] = /^([\da-f-]{36})\.([\w-]{1,400})(\.roots)?$/.exec(sessionId) ?? [];
  if (!id || !name) return undefined;
  return { id, name: Buffer.from(name, 'base64url').toString(), ...placeIn(query) };
}

export function queryOf({ url = '' }: IncomingMessage): string {
  return /\?(.*)/.exec(url)?.[1] ?? '';
}

export function placeIn(query: URLSearchParams): Pick<Caller, 'pin' | 'directory' | 'without'> {
  return {
    pin: query.get('session_id') || undefined,
    directory: query.get('cwd') || undefined,
    without: query.getAll('without').flatMap((each) => each.split(',')),
  };
}

/** One client of an HTTP endpoint. It holds nothing that its id and URL cannot rebuild. */
export class Session {
  readonly transport: HttpTransport;
  private readonly server: McpServer;
  private readonly idleTimer: NodeJS.Timeout;
  private openResponses = 0;
  private streams = 0;
  private isTakenUp: boolean;

  constructor(
    id: string,
    readonly caller: Caller,
    { idleMs, directoryOf, ...options }: SessionOptions,
    /** The client may hold a tool list that has changed while it could not hear. */
    private missedToolChange: boolean,
    onIdle: () => void,
  ) {
    this.isTakenUp = missedToolChange;
    this.transport = new HttpTransport(id, options.heartbeatMs);
    const isPlaced = !directoryOf || (caller.pin ?? caller.directory) !== undefined;
    this.server = new McpServer({
      ...options,
      asksForRoots: !isPlaced && id.endsWith(HAS_ROOTS) ? 'always' : undefined,
      caller: (_name, roots) => (roots ? { ...caller, directory: directoryOf?.(roots) } : caller),
    });
    // The handlers are in place when this returns.
    void this.server.connect(this.transport);
    this.idleTimer = setTimeout(() => this.isIdle && onIdle(), idleMs).unref();
  }

  get isIdle(): boolean {
    return this.openResponses === 0;
  }

  /** Keeps the session from expiring while this response is open. */
  hold(response: ServerResponse): void {
    this.openResponses++;
    response.once('close', () => {
      this.openResponses--;
      this.idleTimer.refresh();
    });
  }

  listen(response: ServerResponse): void {
    this.transport.listen(response);
    this.streams++;
    if (this.missedToolChange) this.toolsChanged();
    if (this.isTakenUp) this.server.notifyResourcesAndPromptsChanged();
    this.isTakenUp = false;
    const subscription = this.server.subscribe();
    response.once('close', () => {
      this.streams--;
      subscription.dispose();
    });
  }

  toolsChanged(): void {
    this.missedToolChange = this.streams === 0;
    if (!this.missedToolChange) this.server.notifyToolsChanged();
  }

  dispose(): void {
    clearTimeout(this.idleTimer);
    void this.server.close();
  }
}
