import type { Disposable, ElicitationAnswer, ToolResult } from '@vscode-mcp/api';
import { deferred, Emitter, messageOf } from '@vscode-mcp/base';
import { ErrorCodes, ResponseError, type CancellationToken } from 'vscode-jsonrpc';
import type * as McpShapes from '../../protocol/mcp/shapes';
import {
  CallError,
  failure,
  INTERNAL_ERROR,
  mayHaveRun,
  resultOfError,
  type AbortReason,
  type Caller,
  type CallRequest,
  type CatalogEntry,
  type ResourcesAndPrompts,
  type ResourceOrPromptRequest,
  type Notification,
  type Reply,
  type ToolService,
  type Work,
} from '../../protocol/service';
import { RESULT_TOO_LARGE, type Channel } from './channel';
import { FROZEN_MS, Heartbeat } from './heartbeat';
import type { ParamsOf, ResultOf } from './messages';

const MAX_CATALOGS = 16;
const MAX_QUESTIONS = 1000;

interface OpenCall {
  readonly work: Work;
  abandon(reason: AbortReason, cause: string): void;
}

interface Subscription {
  readonly method: 'subscribe' | 'watch';
  readonly params: ParamsOf<'watch'>;
  readonly listener: (notification: Notification) => void;
}

/** The `ToolService` at the other end of a link. A call is sent once, and never again. */
export class RemoteService implements ToolService {
  private readonly calls = new Map<number, OpenCall>();
  private readonly questions = new Set<AbortController>();
  private readonly catalogs = new Map<string, Promise<readonly CatalogEntry[]>>();
  private readonly changed = new Emitter();
  private heartbeat?: Heartbeat;
  private lastId = 0;
  protected readonly subscriptions = new Map<number, Subscription>();
  /** While it is open. */
  protected channel?: Channel;

  readonly onDidChangeTools = this.changed.event;
  readonly resourcesAndPrompts: ResourcesAndPrompts = {
    request: (request) => this.resourceOrPrompt(request),
    watch: (caller, uri, listener) => this.listen('watch', { caller, uri }, listener),
  };

  /**
   * @param timeoutMs How long a peer that is silent, pings included, may keep its calls.
   * @param shapes Checks what the peer sends. A window or hub that we dial has done so itself.
   */
  constructor(
    private readonly timeoutMs: () => number,
    private readonly shapes?: typeof McpShapes,
  ) {}

  get isFrozen(): boolean {
    return (this.heartbeat?.silentMs ?? 0) >= FROZEN_MS;
  }

  /** Uses this link from now on. Subscriptions that were made earlier go on over it. */
  attach(channel: Channel): void {
    this.channel = channel;
    channel.handle({
      askClient: async (params, token) => ({ answer: await this.ask(params, token) }),
      progress: ({ id, message, done, total }) =>
        this.calls.get(id)?.work.progress({ message, done, total }),
      log: ({ id, message, level }) => this.calls.get(id)?.work.log(message, level),
      notify: ({ id, method, params }) => this.subscriptions.get(id)?.listener({ method, params }),
      toolsChanged: () => {
        this.catalogs.clear();
        this.changed.fire();
      },
    });
    channel.onDidClose(() => {
      this.channel = this.heartbeat = undefined;
      this.catalogs.clear();
      for (const question of this.questions) question.abort();
    });
    this.heartbeat = new Heartbeat(channel, this.timeoutMs, (silentMs) => {
      if (silentMs < this.timeoutMs()) return;
      const cause = `The window has been silent for ${this.timeoutMs()} ms (vscode-mcp.satelliteTimeoutMs).`;
      for (const call of this.calls.values()) call.abandon('disconnected', cause);
      if (silentMs >= 30 * FROZEN_MS) channel.close('the other side has been silent for minutes');
    });
    for (const { method, params } of this.subscriptions.values()) channel.notify(method, params);
  }

  async listTools(caller: Caller): Promise<readonly CatalogEntry[]> {
    const channel = this.channel ?? (await this.connect().catch(() => undefined));
    if (!channel?.isOpen) return [];
    const key = JSON.stringify([caller.pin, caller.without, caller.name]);
    let catalog = this.catalogs.get(key);
    if (!catalog) {
      catalog = channel.request('listTools', { caller }).then(
        ({ entries }) => entries.filter(({ listing }) => !this.shapes?.listingProblem(listing)),
        () => [],
      );
      if (this.catalogs.size >= MAX_CATALOGS) this.catalogs.clear();
      this.catalogs.set(key, catalog);
    }
    return catalog;
  }

  async callTool(request: CallRequest): Promise<ToolResult> {
    const { name, arguments: input, resend } = request;
    try {
      const { result } = await this.send('callTool', { name, arguments: input, resend }, request);
      if (this.shapes?.resultProblem(result)) throw malformed();
      return result;
    } catch (error) {
      return resultOfError(error);
    }
  }

  subscribe(caller: Caller, listener: Subscription['listener']): Disposable {
    return this.listen('subscribe', { caller }, listener);
  }

  endClient(clientId: string): void {
    this.channel?.notify('endClient', { clientId });
  }

  /**
   * Called while there is no link. Only a side that dials can make one.
   * @throws {CallError}
   */
  protected connect(): Promise<Channel | undefined> {
    return Promise.resolve(undefined);
  }

  private async resourceOrPrompt(request: ResourceOrPromptRequest): Promise<Reply> {
    const { method, params } = request;
    try {
      const { result, error } = await this.send('resourceOrPrompt', { method, params }, request);
      if (error) return { error };
      if (!result || this.shapes?.methodResultProblem(method, result)) throw malformed();
      return { result };
    } catch (error) {
      return failure(INTERNAL_ERROR, messageOf(error));
    }
  }

  /** @throws {CallError} */
  private async send<M extends 'callTool' | 'resourceOrPrompt'>(
    method: M,
    params: Omit<ParamsOf<M>, 'id' | 'caller'>,
    work: Work,
  ): Promise<ResultOf<M>> {
    const channel = this.channel ?? (await this.connect());
    const { caller, signal, asker } = work;
    if (signal.aborted) throw notSent('The call was cancelled.');
    if (this.isFrozen)
      throw notSent('The window is not responding.', ' Ask the user to look at it.');
    if (!channel?.isOpen) throw notSent('The window has just closed.');

    const id = ++this.lastId;
    const { promise, resolve, reject } = deferred<ResultOf<M>>();
    // A frozen window that wakes reads the cancel right behind the call.
    const abandon: OpenCall['abandon'] = (reason, cause) => {
      channel.notify('cancel', { id, reason });
      reject(mayHaveRun(cause));
    };
    const cancel = (): void => abandon(signal.reason as AbortReason, 'The call was cancelled.');
    signal.addEventListener('abort', cancel);
    this.calls.set(id, { work, abandon });
    channel
      .request(method, { ...params, id, caller, modes: asker?.modes } as ParamsOf<M>)
      .then(resolve, (error: unknown) => reject(callErrorOf(error)));
    return promise.finally(() => {
      signal.removeEventListener('abort', cancel);
      this.calls.delete(id);
    });
  }

  private async ask(
    { id, question }: ParamsOf<'askClient'>,
    withdrawal: CancellationToken,
  ): Promise<ElicitationAnswer | undefined> {
    const asker = this.calls.get(id)?.work.asker;
    if (!asker || this.questions.size >= MAX_QUESTIONS) return undefined;
    const open = new AbortController();
    withdrawal.onCancellationRequested(() => open.abort());
    this.questions.add(open);
    return asker.ask(question, open.signal).finally(() => this.questions.delete(open));
  }

  private listen(
    method: Subscription['method'],
    what: Omit<Subscription['params'], 'id'>,
    listener: Subscription['listener'],
  ): Disposable {
    const id = ++this.lastId;
    const params = { id, ...what };
    this.subscriptions.set(id, { method, params, listener });
    if (this.channel) this.channel.notify(method, params);
    else this.connect().catch(() => undefined);
    return {
      dispose: () => {
        if (this.subscriptions.delete(id)) this.channel?.notify('unsubscribe', { id });
      },
    };
  }
}

function callErrorOf(error: unknown): CallError {
  switch (error instanceof ResponseError && error.code) {
    case ErrorCodes.MessageWriteError:
      return notSent(
        `The call cannot be sent: ${messageOf(error)}.`,
        ' Put large content in a file.',
      );
    case ErrorCodes.PendingResponseRejected:
      return mayHaveRun('The window closed, reloaded or lost its link during the call.');
    case RESULT_TOO_LARGE:
      return new CallError('bad-result', 'The call ran, but its result is too large.');
    default:
      return malformed();
  }
}

function notSent(cause: string, advice = ''): CallError {
  return new CallError('not-sent', `${cause} Nothing ran.${advice}`);
}

function malformed(): CallError {
  return new CallError('bad-result', 'The window sent a malformed result.');
}
