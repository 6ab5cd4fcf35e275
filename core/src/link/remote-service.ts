import type { Disposable, ToolResult } from '@vscode-mcp/api';
import { Emitter, errorResult } from '@vscode-mcp/kit';
import type * as Shapes from '../mcp/shapes';
import {
  CHECK_WATCHES,
  failure,
  INTERNAL_ERROR,
  mayHaveRun,
  type AbortReason,
  type Caller,
  type CallRequest,
  type CatalogEntry,
  type Library,
  type LibraryRequest,
  type Notification,
  type Reply,
  type ToolService,
  type Work,
} from '../service';
import type { Channel } from './channel';
import { FROZEN_MS, Heartbeat } from './heartbeat';
import type { Message } from './messages';

const MAX_CATALOGS = 16;
const MAX_QUESTIONS = 1000;
const MALFORMED = 'The window sent a malformed result.';

interface OpenCall {
  readonly request: Work;
  /** A string says why no answer will come. */
  end(answer: Answer | string): void;
}

type Answer = Message<'result' | 'reply'>;

/** The `ToolService` at the other end of a link. A call is sent once, and never again. */
export class RemoteService implements ToolService {
  private readonly calls = new Map<number, OpenCall>();
  private readonly lists = new Map<number, (entries: readonly CatalogEntry[]) => void>();
  private readonly listeners = new Map<number, (notification: Notification) => void>();
  private readonly questions = new Map<number, AbortController>();
  private readonly catalogs = new Map<string, Promise<readonly CatalogEntry[]>>();
  private readonly changed = new Emitter();
  private readonly heartbeat: Heartbeat;
  private lastId = 0;

  readonly onDidChangeTools = this.changed.event;
  readonly library: Library = {
    request: (request) => this.request(request),
    watch: (caller, uri, listener) =>
      this.hasLibrary
        ? this.listen({ type: 'watch', id: ++this.lastId, caller, uri }, listener)
        : { dispose: () => undefined },
  };

  /**
   * @param timeoutMs How long a peer that is silent, pings included, may keep its calls.
   * @param shapes Checks what the peer sends. A window or hub that we dial has done so itself.
   */
  constructor(
    private readonly channel: Channel,
    timeoutMs: () => number,
    private readonly shapes?: typeof Shapes,
  ) {
    channel.handle({
      tools: ({ id, entries }) => {
        this.lists.get(id)?.(entries.filter(({ listing }) => !shapes?.listingProblem(listing)));
        this.lists.delete(id);
      },
      result: (message) => this.calls.get(message.id)?.end(message),
      reply: (message) => this.calls.get(message.id)?.end(message),
      question: (message) => void this.ask(message),
      withdraw: ({ id }) => this.questions.get(id)?.abort(),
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
      for (const question of this.questions.values()) question.abort();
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
    const key = JSON.stringify([caller.pin, caller.without, caller.name]);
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
    const { name, arguments: input, resend } = request;
    const head = { ...this.headOf(request), type: 'call' } as const;
    const answer = await this.exchange({ ...head, name, arguments: input, resend }, request);
    if (typeof answer === 'string') return errorResult(answer);
    const isWell = answer.type === 'result' && !this.shapes?.resultProblem(answer.result);
    return isWell ? answer.result : errorResult(MALFORMED);
  }

  subscribe(caller: Caller, listener: (notification: Notification) => void): Disposable {
    return this.listen({ type: 'subscribe', id: ++this.lastId, caller }, listener);
  }

  endClient(clientId: string): void {
    this.channel.send({ type: 'endClient', clientId });
  }

  private get hasLibrary(): boolean {
    return this.channel.features?.includes('library') ?? false;
  }

  private async request(request: LibraryRequest): Promise<Reply> {
    const { method, params } = request;
    if (method === CHECK_WATCHES && !this.channel.features?.includes(method)) return { result: {} };
    const head = { ...this.headOf(request), type: 'request' } as const;
    const answer = this.hasLibrary
      ? await this.exchange({ ...head, method, params }, request)
      : 'That window runs an earlier VS Code MCP, which has only tools. Update it and reload.';
    if (typeof answer === 'string') return failure(INTERNAL_ERROR, answer);
    if (answer.type === 'reply' && answer.error) return { error: answer.error };
    const isWell =
      answer.type === 'reply' && !this.shapes?.libraryResultProblem(method, answer.result);
    return isWell ? { result: answer.result! } : failure(INTERNAL_ERROR, MALFORMED);
  }

  private headOf({ caller, asker }: Work): Pick<Message<'call'>, 'id' | 'caller' | 'modes'> {
    return { id: ++this.lastId, caller, modes: asker?.modes };
  }

  private async exchange(
    message: Message<'call' | 'request'>,
    request: Work,
  ): Promise<Answer | string> {
    const { id } = message;
    const { signal } = request;
    if (signal.aborted) return 'The call was cancelled. Nothing ran.';
    if (this.isFrozen)
      return 'The window is not responding. Nothing ran. Ask the user to look at it.';
    if (!this.channel.send(message)) {
      return this.channel.socket.readyState === this.channel.socket.OPEN
        ? 'The call is over the limit of 64 MiB. Nothing ran. Put large content in a file.'
        : 'The window has just closed. Nothing ran.';
    }
    return new Promise((resolve) => {
      const cancel = (): void =>
        this.abandon(id, signal.reason as AbortReason, 'The call was cancelled.');
      signal.addEventListener('abort', cancel);
      const end: OpenCall['end'] = (answer) => {
        signal.removeEventListener('abort', cancel);
        this.calls.delete(id);
        resolve(answer);
      };
      this.calls.set(id, { request, end });
    });
  }

  private async ask({ id, callId, question }: Message<'question'>): Promise<void> {
    const asker = this.calls.get(callId)?.request.asker;
    const open = new AbortController();
    let answer;
    if (asker && this.questions.size < MAX_QUESTIONS) {
      this.questions.set(id, open);
      answer = await asker.ask(question, open.signal);
      this.questions.delete(id);
    }
    this.channel.send({ type: 'answer', id, answer });
  }

  private listen(
    message: Message<'subscribe' | 'watch'>,
    listener: (notification: Notification) => void,
  ): Disposable {
    const { id } = message;
    this.listeners.set(id, listener);
    this.channel.send(message);
    return {
      dispose: () => {
        if (this.listeners.delete(id)) this.channel.send({ type: 'unsubscribe', id });
      },
    };
  }

  private abandonCalls(cause: string): void {
    for (const id of this.calls.keys()) this.abandon(id, 'disconnected', cause);
  }

  /** A frozen window that wakes reads the cancel right behind the call. */
  private abandon(id: number, reason: AbortReason, cause: string): void {
    this.channel.send({ type: 'cancel', id, reason });
    this.calls.get(id)?.end(mayHaveRun(cause));
  }
}
