import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Disposable } from '@vscode-mcp/api';
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { McpServer } from '../mcp/mcp-server';
import { clientNameOf, MAX_REQUEST_BYTES, type ToolService } from '../service';
import { sameSecret } from '../../state/secrets';
import { HttpError } from './http-error';

export const MAX_SOCKETS = 100;

/** MCP over WebSockets, one message a frame. A client lasts as long as its socket. */
export class SocketClients {
  private readonly server = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });

  constructor(
    private readonly service: ToolService,
    private readonly tokenHeader: string,
    private readonly token: string | undefined,
  ) {}

  readonly upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
    const given = String(request.headers[this.tokenHeader.toLowerCase()] ?? '');
    if (this.token !== undefined && !sameSecret(given, this.token)) {
      throw new HttpError(401, `Send the token in ${this.tokenHeader}.`);
    }
    if (this.server.clients.size >= MAX_SOCKETS) throw new HttpError(503, 'Too many clients.');
    this.server.handleUpgrade(request, socket, head, (webSocket) => this.serve(webSocket));
  };

  dispose(): void {
    this.server.close();
    for (const socket of this.server.clients) socket.terminate();
  }

  private serve(socket: WebSocket): void {
    const { service } = this;
    const id = randomUUID();
    const server = new McpServer({
      service,
      caller: (name) => ({ id, name: clientNameOf(name) }),
    });
    let subscription: Disposable | undefined;
    void server.connect(transportOver(socket), () => {
      subscription ??= server.subscribe();
    });
    socket.on('close', () => {
      subscription?.dispose();
      service.endClient(id);
    });
  }
}

function transportOver(socket: WebSocket): Transport {
  const transport: Transport = {
    start: async () => undefined,
    send: async (message) => socket.send(JSON.stringify(message)),
    close: async () => socket.close(),
  };
  socket.on('error', () => socket.terminate());
  socket.on('close', () => transport.onclose?.());
  socket.on('message', (frame) => {
    let message;
    try {
      message = JSONRPCMessageSchema.parse(JSON.parse(String(frame)));
    } catch {
      const error = {
        code: ErrorCode.InvalidRequest,
        message: 'Send one JSON-RPC 2.0 message a frame.',
      };
      return void transport.send({ jsonrpc: '2.0', error });
    }
    transport.onmessage?.(message);
  });
  return transport;
}
