import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  LoggingLevelSchema,
  McpError,
  SetLevelRequestSchema,
  type JSONRPCRequest,
  type ListToolsResult,
  type Result,
  type ServerNotification,
  type ServerRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { Disposable, Progress } from '@vscode-mcp/api';
import { PRODUCT } from '../product';
import type { AbortReason, Caller, Notification, ToolService } from '../service';

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

export interface McpServerOptions {
  readonly service: ToolService;
  /** Given the name from `initialize`, where this server saw that request. */
  caller(clientName: string | undefined): Caller;
  readonly instructions?: string;
  readonly heartbeatMs?: number;
}

export const HEARTBEAT_MS = 10_000;
const LEVELS: readonly string[] = LoggingLevelSchema.options;

/** One client's MCP conversation with a `ToolService`, over any transport. */
export class McpServer {
  private readonly server: Server;
  private readonly running = new Map<unknown, AbortController>();
  private logLevel = 'info';

  constructor(private readonly options: McpServerOptions) {
    this.server = new Server(PRODUCT, {
      capabilities: { tools: { listChanged: true }, logging: {} },
      instructions: options.instructions,
      // Only elicitation uses it, and the default would build a schema compiler per client.
      jsonSchemaValidator: {} as never,
    });
    this.server.setRequestHandler(ListToolsRequestSchema, async () => {
      const entries = await options.service.listTools(this.caller);
      const tools = entries.filter((entry) => entry.listed).map((entry) => entry.listing);
      return { tools } as ListToolsResult;
    });
    this.server.setRequestHandler(SetLevelRequestSchema, ({ params }) => {
      this.logLevel = params.level;
      return {};
    });
    // The SDK's own route for calls parses each result again, and drops the fields it does not know.
    this.server.fallbackRequestHandler = (request, extra) => this.call(request, extra);
  }

  get caller(): Caller {
    return this.options.caller(this.server.getClientVersion()?.name);
  }

  connect(transport: Transport, onInitialized?: () => void): Promise<void> {
    // The SDK's own signals do not tell a cancel from a disconnect, and miss request 0.
    transport.onclose = () => {
      for (const call of this.running.values()) call.abort('disconnected' satisfies AbortReason);
    };
    transport.onmessage = (message) => {
      if (!('method' in message) || message.method !== 'notifications/cancelled') return;
      const { requestId, reason } = message.params ?? {};
      this.running.get(requestId)?.abort(reason === 'disconnected' ? reason : 'cancelled');
    };
    this.server.oninitialized = onInitialized;
    return this.server.connect(transport);
  }

  /** Forwards providers' notifications. Start it only once the client can hear. */
  subscribe(): Disposable {
    return this.options.service.subscribe(this.caller, (message) => this.notify(message));
  }

  notifyToolsChanged(): void {
    this.notify({ method: 'notifications/tools/list_changed' });
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private notify(notification: Notification): void {
    this.server.notification(notification).catch(ignoreGoneClient);
  }

  private async call(request: JSONRPCRequest, extra: Extra): Promise<Result> {
    if (request.method !== 'tools/call')
      throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
    const params = CallToolRequestSchema.safeParse({
      ...request,
      params: { ...request.params, arguments: request.params?.arguments ?? {} },
    }).data?.params;
    if (!params) {
      throw new McpError(
        ErrorCode.InvalidParams,
        'tools/call takes a name, and an object as arguments.',
      );
    }

    const controller = new AbortController();
    if (extra.signal.aborted) controller.abort('cancelled' satisfies AbortReason);
    this.running.set(request.id, controller);
    const progress = progressSender(extra, this.options.heartbeatMs ?? HEARTBEAT_MS);
    try {
      const result = await this.options.service.callTool({
        name: params.name,
        arguments: params.arguments ?? {},
        caller: this.caller,
        signal: controller.signal,
        progress: progress.send,
        log: (data, level) => {
          if (LEVELS.indexOf(level) < LEVELS.indexOf(this.logLevel)) return;
          const message = { method: 'notifications/message', params: { level, data } } as const;
          extra.sendNotification(message).catch(ignoreGoneClient);
        },
      });
      return { ...result };
    } finally {
      this.running.delete(request.id);
      progress.dispose();
    }
  }
}

/** Sends progress to a client that asked for it, and a heartbeat while the call is quiet. */
function progressSender(
  extra: Extra,
  heartbeatMs: number,
): { send(progress: Progress): void } & Disposable {
  const progressToken = extra._meta?.progressToken;
  if (progressToken === undefined) return { send: () => undefined, dispose: () => undefined };

  let last: { progress: number; total?: number; message?: string } | undefined;
  let ended = false;
  const send = ({ message, done, total }: Progress): void => {
    if (ended) return;
    // The protocol wants each value above the one before.
    const least = last ? Math.round(last.progress * 1000 + 1) / 1000 : 0;
    last = { progress: Math.max(done ?? 0, least), total, message };
    heartbeat.refresh();
    extra
      .sendNotification({ method: 'notifications/progress', params: { progressToken, ...last } })
      .catch(ignoreGoneClient);
  };
  const heartbeat = setTimeout(
    () => send({ message: last?.message ?? 'Still working', total: last?.total }),
    heartbeatMs,
  );
  return {
    send,
    dispose: () => {
      ended = true;
      clearTimeout(heartbeat);
    },
  };
}

function ignoreGoneClient(): void {}
