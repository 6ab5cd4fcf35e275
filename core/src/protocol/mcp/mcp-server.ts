import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ElicitResultSchema,
  ErrorCode,
  SetLevelRequestSchema,
  type JSONRPCRequest,
  type Result,
  type ServerNotification,
  type ServerRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { Disposable } from '@vscode-mcp/api';
import { TIMED_OUT, within } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { PRODUCT } from '../../state/product';
import {
  failure,
  isResourceOrPromptMethod,
  LISTS_CHANGED,
  MAX_WATCHED,
  QUESTION_MS,
  TOO_MANY_WATCHED,
  type AbortReason,
  type Asker,
  type Caller,
  type ResourcesAndPrompts,
  type Notification,
  type Reply,
} from '../service';
import { answer, capabilitiesOf, LOG_LEVELS, modesOf, type ServerOptions } from './methods';
import { progressSender } from './progress';
import { ClientRoots } from './roots';
import { watchRefusal } from './watch-limit';

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

export interface McpServerOptions extends ServerOptions {
  /** Given the name from `initialize`, where this server saw that request. */
  caller(clientName: string | undefined, roots?: readonly string[]): Caller;
  /** When to ask the client for its roots, which `caller` is then given. */
  readonly asksForRoots?: 'if offered' | 'always';
}

/** One client's conversation with a `ToolService`, in a revision that has a handshake. */
export class McpServer {
  private readonly server: Server;
  private readonly running = new Map<unknown, AbortController>();
  /** By resource, and under `undefined` for the lists. */
  private readonly watches = new Map<string | undefined, Disposable>();
  private readonly roots?: ClientRoots;
  private logLevel = 'info';

  constructor(private readonly options: McpServerOptions) {
    this.server = new Server(PRODUCT, {
      capabilities: capabilitiesOf(options.service),
      instructions: options.instructions,
      // We never use it, and the default would build a schema compiler per client.
      jsonSchemaValidator: {} as never,
    });
    if (options.asksForRoots) this.roots = new ClientRoots(this.server);
    this.server.setRequestHandler(SetLevelRequestSchema, ({ params }) => {
      this.logLevel = params.level;
      return {};
    });
    // The SDK's own routes parse each result again, and drop the fields that they do not know.
    this.server.fallbackRequestHandler = async (request, extra): Promise<Result> => {
      const reply = await this.reply(request, extra);
      if ('error' in reply) throw Object.assign(new Error(), reply.error);
      return reply.result;
    };
  }

  get caller(): Caller {
    return this.options.caller(this.server.getClientVersion()?.name, this.roots?.paths);
  }

  connect(transport: Transport, onInitialized?: () => void): Promise<void> {
    // The SDK's own signals do not tell a cancel from a disconnect, and miss request 0.
    transport.onclose = () => {
      for (const call of this.running.values()) call.abort('disconnected' satisfies AbortReason);
      for (const watch of this.watches.values()) watch.dispose();
    };
    transport.onmessage = (message) => {
      if (!('method' in message) || message.method !== 'notifications/cancelled') return;
      const { requestId, reason } = message.params ?? {};
      this.running.get(requestId)?.abort(reason === 'disconnected' ? reason : 'cancelled');
    };
    if (onInitialized)
      this.server.oninitialized = () =>
        void Promise.resolve(this.offeredRoots?.refresh()).then(onInitialized);
    return this.server.connect(transport);
  }

  /** Forwards providers' notifications. Start it only once the client can hear. */
  subscribe(): Disposable {
    const follow = (): Disposable =>
      this.options.service.subscribe(this.caller, (message) => this.notify(message));
    let subscription = follow();
    const moves = this.roots?.onDidChange(() => {
      subscription.dispose();
      subscription = follow();
    });
    return { dispose: () => [moves, subscription].forEach((each) => each?.dispose()) };
  }

  notifyToolsChanged(): void {
    this.notify({ method: 'notifications/tools/list_changed' });
  }

  /** For a client that began with another process, and may hold lists of resources and prompts. */
  notifyResourcesAndPromptsChanged(): void {
    if (!this.options.service.resourcesAndPrompts) return;
    this.watch(undefined);
    for (const change of LISTS_CHANGED) this.notify(change);
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private get offeredRoots(): ClientRoots | undefined {
    const isOffered =
      this.options.asksForRoots === 'always' || this.server.getClientCapabilities()?.roots;
    return isOffered ? this.roots : undefined;
  }

  private notify(notification: Notification): void {
    this.server.notification(notification).catch(ignoreGoneClient);
  }

  private async reply({ id, method, params = {} }: JSONRPCRequest, extra: Extra): Promise<Reply> {
    const { service, heartbeatMs } = this.options;
    if (this.offeredRoots) await this.offeredRoots.refresh(extra);
    if (service.resourcesAndPrompts && /^resources\/(un)?subscribe$/.test(method))
      return this.changeWatch(
        service.resourcesAndPrompts,
        params.uri,
        method === 'resources/subscribe',
      );
    if (isResourceOrPromptMethod(method)) this.watch(undefined);

    const controller = new AbortController();
    if (extra.signal.aborted) controller.abort('cancelled' satisfies AbortReason);
    this.running.set(id, controller);
    const notify = (message: Notification): void =>
      void extra.sendNotification(message as ServerNotification).catch(ignoreGoneClient);
    const progress = progressSender(extra._meta?.progressToken, notify, heartbeatMs);
    try {
      return await answer(this.options, method, params, {
        caller: this.caller,
        signal: controller.signal,
        progress: progress.send,
        log: (data, level) => {
          if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(this.logLevel))
            notify({ method: 'notifications/message', params: { level, data } });
        },
        asker: this.askerFor(extra),
      });
    } finally {
      this.running.delete(id);
      progress.dispose();
    }
  }

  private askerFor(extra: Extra): Asker | undefined {
    const modes = modesOf(this.server.getClientCapabilities());
    if (modes.length === 0) return undefined;
    return {
      modes,
      ask: async ({ key, ...question }, signal) => {
        // The SDK never removes its listener, and would withdraw a question that is answered.
        const open = new AbortController();
        const params = 'url' in question ? { elicitationId: randomUUID(), ...question } : question;
        const request = { method: 'elicitation/create', params } as ServerRequest;
        const asked = extra
          .sendRequest(request, ElicitResultSchema, {
            signal: open.signal,
            timeout: 2 * QUESTION_MS,
          })
          .catch(() => undefined);
        const given = await within(asked, QUESTION_MS, signal).catch(
          (): typeof TIMED_OUT => TIMED_OUT,
        );
        if (given !== TIMED_OUT) return given;
        open.abort('cancelled');
        return { action: 'cancel' };
      },
    };
  }

  private async changeWatch(
    resourcesAndPrompts: ResourcesAndPrompts,
    uri: unknown,
    isWanted: boolean,
  ): Promise<Reply> {
    if (typeof uri !== 'string') return failure(ErrorCode.InvalidParams, 'Give a "uri".');
    let refusal: Reply | undefined;
    if (isWanted) {
      this.watch(uri);
      // Its own count holds while no window is there to keep one.
      refusal =
        this.watches.size - Number(this.watches.has(undefined)) > MAX_WATCHED
          ? failure(ErrorCode.InvalidParams, TOO_MANY_WATCHED)
          : await watchRefusal(resourcesAndPrompts, this.caller, [uri]);
    }
    if (!isWanted || refusal) {
      this.watches.get(uri)?.dispose();
      this.watches.delete(uri);
    }
    return refusal ?? { result: {} };
  }

  private watch(uri: string | undefined): void {
    const { resourcesAndPrompts } = this.options.service;
    if (!resourcesAndPrompts || this.watches.has(uri)) return;
    this.watches.set(
      uri,
      resourcesAndPrompts.watch(this.caller, uri, (message) => this.notify(message)),
    );
  }
}

function ignoreGoneClient(): void {}
