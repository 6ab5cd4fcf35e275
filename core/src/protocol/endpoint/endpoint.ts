import { ErrorCode, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '@vscode-mcp/base';
import { Server, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { HEARTBEAT_MS } from '../mcp/progress';
import type { ToolService } from '../service';
import { isStateless, REVISION } from '../stateless/envelope';
import { assertNotFromBrowser, assertToken } from './guards';
import { HttpError, sendJson } from './http-error';
import { listenUnforwarded } from './listen';
import { OwnUserGuard } from './peer-user';
import { readBody } from './request-body';
import { newSessionId, queryOf, type Session, type SessionOptions } from './session';
import { SessionTable } from './session-table';
import { StatelessPosts } from './stateless-posts';

export const IDLE_MS = 30 * 60_000;
/** Longer than any client's own, so that we never close a socket that one is about to reuse. */
const KEEP_ALIVE_MS = 10 * 60_000;

export interface EndpointOptions extends Partial<SessionOptions> {
  readonly service: ToolService;
  /** `null` lets in the programs of this user, and no other's. */
  readonly token: string | null;
  /** Takes WebSocket upgrades that have passed the Host and Origin guards. */
  readonly onUpgrade?: (request: IncomingMessage, socket: Duplex, head: Buffer) => void;
  /** For clients that need providers' notifications, which revision 2026-07-28 cannot carry. */
  readonly needsHandshake?: boolean;
}

/** MCP over Streamable HTTP at `/mcp`, on loopback. */
export class Endpoint {
  private readonly server = new Server({ keepAliveTimeout: KEEP_ALIVE_MS });
  private readonly ownUser = new OwnUserGuard();
  private readonly sessions: SessionTable;
  private readonly stateless?: StatelessPosts;

  constructor(private readonly options: EndpointOptions) {
    const timed = { heartbeatMs: HEARTBEAT_MS, idleMs: IDLE_MS, ...options };
    this.sessions = new SessionTable(timed);
    if (!options.needsHandshake) this.stateless = new StatelessPosts(timed);
    this.server.on('request', (request, response) => {
      this.handle(request, response).catch((error: unknown) => {
        if (response.headersSent) return void response.destroy();
        (error instanceof HttpError ? error : new HttpError(500, messageOf(error))).send(response);
      });
    });
    this.server.on('upgrade', (request, socket, head) => void this.upgrade(request, socket, head));
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  get sessionCount(): number {
    return this.sessions.size;
  }

  async listen(port: number, host = '127.0.0.1'): Promise<void> {
    await listenUnforwarded(this.server, port, host);
  }

  /** Takes any port if the preferred one is in use. */
  async listenNear(preferredPort = 0): Promise<void> {
    await this.listen(preferredPort).catch(() => this.listen(0));
  }

  dispose(): void {
    this.server.close();
    this.sessions.dispose();
    this.stateless?.dispose();
    // After the last words to running calls have been flushed.
    setImmediate(() => this.server.closeAllConnections());
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    assertNotFromBrowser(request.headers);
    if (this.options.token === null) await this.assertOwnUser(request);
    else assertToken(request.headers, this.options.token);
    if (!/^\/mcp\/?(\?|$)/.test(request.url ?? ''))
      throw new HttpError(404, 'MCP is served at /mcp.');

    switch (request.method) {
      case 'POST':
        return this.post(request, response);
      case 'GET': {
        const session = this.sessionOf(request, response);
        const eventId = request.headers['last-event-id'];
        return eventId
          ? session.transport.resume(response, String(eventId))
          : session.listen(response);
      }
      case 'DELETE':
        this.sessions.terminate(this.sessionOf(request, response));
        return void response.writeHead(200).end();
      default:
        throw new HttpError(405, 'Use POST, GET or DELETE.', {
          headers: { Allow: 'POST, GET, DELETE' },
        });
    }
  }

  private async assertOwnUser({ socket }: IncomingMessage): Promise<void> {
    await this.ownUser.assert(socket);
    // Nothing would ever end what began after the end.
    if (socket.destroyed || !this.server.listening)
      throw new HttpError(503, 'This port is closing.');
  }

  private async post(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readBody(request);
    if (response.destroyed || !this.server.listening) return void response.destroy();
    const { method, params, id } = body.messages[0] as {
      method?: string;
      params?: { clientInfo?: { name?: unknown }; capabilities?: { roots?: unknown } };
      id?: unknown;
    };
    // One that lacks its `_meta` is told so, unless it offers the revision in a handshake.
    const isClaimed =
      request.headers['mcp-protocol-version'] === REVISION && method !== 'initialize';
    if (isClaimed || body.messages.some(isStateless)) {
      if (this.stateless) return this.stateless.post(request, response, body);
      // At this, a client falls back to `initialize`.
      const error = { code: ErrorCode.MethodNotFound, message: 'Method not found' };
      return sendJson(response, 400, { jsonrpc: '2.0', id, error });
    }
    const newId =
      method === 'initialize'
        ? newSessionId(String(params?.clientInfo?.name ?? ''), !!params?.capabilities?.roots)
        : undefined;
    this.sessionOf(request, response, newId).transport.post(request, response, body);
  }

  private sessionOf(request: IncomingMessage, response: ServerResponse, newId?: string): Session {
    const { 'mcp-session-id': givenId, 'mcp-protocol-version': revision } = request.headers;
    const id = newId ?? givenId;
    if (!id) throw new HttpError(400, 'Send initialize first, then its Mcp-Session-Id header.');
    if (!newId && revision && !SUPPORTED_PROTOCOL_VERSIONS.includes(String(revision))) {
      throw new HttpError(
        400,
        `Use one of these protocol versions: ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`,
      );
    }
    const session = this.sessions.obtain(String(id), queryOf(request), newId !== undefined);
    session.hold(response);
    return session;
  }

  private async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    try {
      assertNotFromBrowser(request.headers);
      if (!this.options.onUpgrade) throw new HttpError(404, 'No upgrades here.');
      if (this.options.token === null) await this.assertOwnUser(request);
      this.options.onUpgrade(request, socket, head);
    } catch (error) {
      const status = error instanceof HttpError ? error.status : 500;
      socket.end(`HTTP/1.1 ${status} Refused\r\nConnection: close\r\n\r\n`, () => socket.destroy());
    }
  }
}
