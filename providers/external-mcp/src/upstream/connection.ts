import { ProtocolError, type Client, type ElicitResult } from '@modelcontextprotocol/client';
import type { Arguments, Call, Elicitation, ElicitationAnswer } from '@vscode-mcp/api';
import { deferred, TIMED_OUT, within } from '@vscode-mcp/base';
import { setMaxListeners } from 'node:events';
import { pathToFileURL } from 'node:url';
import type { Folder } from '../config/definitions';
import { isOwnServerName, OWN_SERVER_NOTE } from '../config/own-server';
import type { JsonObject } from '../json';
import { ServerFailure } from '../server-failure';
import { Catalog, LIST_NAMES, type CatalogOptions } from './catalog';
import { ANY_RESULT, NO_TIMEOUT, toFailure, type Link } from './link';
import { negotiate } from './negotiate';
import { headersFor } from './param-headers';
import { untilComplete } from './rounds';
import { Subscriptions } from './subscriptions';

const MAY_HAVE_RUN = 'The call is not repeated, and may have had an effect.';

/** Whoever waits for a request. Only one that has `elicit` can be asked a question. */
export type Requester = Pick<Call, 'signal'> &
  Partial<Pick<Call, 'client' | 'progress' | 'elicit'>>;

export interface ConnectionOptions extends CatalogOptions {
  readonly startTimeoutMs: number;
  /** How long a call may go with neither an answer nor progress. */
  readonly silenceTimeoutMs: number;
  folders(): readonly Folder[];
  onUpdate(uri: string): void;
  /** Never rejects. With no requester, it is not known whose call the question is about. */
  ask(
    question: Elicitation,
    signal: AbortSignal,
    requester?: Requester,
  ): Promise<ElicitationAnswer>;
}

/** One MCP session with one server, in whichever revision it speaks. */
export class Connection {
  private readonly end = deferred<ServerFailure>();
  /** Resolves with the reason when the session is over. */
  readonly ended = this.end.promise;
  catalog?: Catalog;
  private readonly ending = new AbortController();
  private readonly running = new Set<{ requester: Requester }>();
  private client?: Client;
  private subscriptions?: Subscriptions;

  constructor(
    readonly link: Link,
    private readonly options: ConnectionOptions,
  ) {
    setMaxListeners(0, this.ending.signal);
  }

  /** Resolves once the tools are known, or with the reason why they will not be. */
  async open(): Promise<ServerFailure | undefined> {
    const { startTimeoutMs } = this.options;
    try {
      if ((await within(this.start(), startTimeoutMs)) !== TIMED_OUT) return undefined;
      return new ServerFailure(`It did not answer within ${startTimeoutMs / 1000} s.`);
    } catch (error) {
      return this.link.failure ?? toFailure(error);
    }
  }

  /** @throws ServerFailure, if there is no result. */
  async request(method: string, params: Arguments, requester: Requester): Promise<JsonObject> {
    if (this.subscriptions!.pending) await this.subscriptions!.pending;
    requester.signal.throwIfAborted();
    // A signal of our own, which silence aborts too.
    const pending = new AbortController();
    const { signal } = pending;
    const cancel = (): void => pending.abort('cancelled');
    const silence = setTimeout(cancel, this.options.silenceTimeoutMs);
    requester.signal.addEventListener('abort', cancel);
    const entry = { requester };
    if (requester.elicit) this.running.add(entry);
    const mirrored = method === 'tools/call' && this.catalog!.paramHeaders.get(String(params.name));
    const send = (more: JsonObject): Promise<JsonObject> =>
      this.client!.request({ method, params: { ...params, ...more } }, ANY_RESULT, {
        ...NO_TIMEOUT,
        signal,
        allowInputRequired: true,
        headers: mirrored ? headersFor(mirrored, params.arguments as Arguments) : undefined,
        onprogress: ({ progress, total, message }) => {
          silence.refresh();
          requester.progress?.({ done: progress, total, message });
        },
      });
    try {
      return await untilComplete(send, {
        signal,
        roots: () => this.roots(),
        elicit: (question) =>
          this.ask(question, signal, requester).finally(() => silence.refresh()),
      });
    } catch (error) {
      const isOver = this.ending.signal.aborted;
      const lost = isOver ? await this.ended : error instanceof ProtocolError && error.data;
      if (lost instanceof ServerFailure) {
        throw lost.nextStep === 'sign-in'
          ? lost
          : new ServerFailure(`${lost.message} ${MAY_HAVE_RUN}`);
      }
      if (!signal.aborted) throw toFailure(error);
      // An agent that has cancelled gets no result, so only silence needs words.
      const seconds = this.options.silenceTimeoutMs / 1000;
      throw new ServerFailure(`It was silent for ${seconds} s, so the call was cancelled.`);
    } finally {
      clearTimeout(silence);
      this.running.delete(entry);
      requester.signal.removeEventListener('abort', cancel);
    }
  }

  has(capability: 'completions' | 'resources'): boolean {
    return this.client?.getServerCapabilities()?.[capability] !== undefined;
  }

  setWatched(uri: string, isWanted: boolean): void {
    this.subscriptions?.setWatched(uri, isWanted, this.options.onUpdate);
  }

  announceFolders(): void {
    // It fails in a session that is ending, and in revision 2026-07-28, which asks each time.
    this.client?.sendRootsListChanged().catch(() => undefined);
  }

  private async start(): Promise<void> {
    const onClose = (): void => {
      this.ending.abort();
      this.end.resolve(this.link.failure ?? new ServerFailure('It was stopped.'));
    };
    const client = (this.client = await negotiate(
      this.link,
      (each) => this.prepare(each),
      onClose,
    ));
    if (isOwnServerName(client.getServerVersion()?.name)) {
      throw new ServerFailure(OWN_SERVER_NOTE, 'skip');
    }
    const catalog = (this.catalog = new Catalog(client, this.options, this.ending.signal));
    this.subscriptions = new Subscriptions(client, this.ending.signal);
    this.subscriptions.watchLists(() => LIST_NAMES.forEach((name) => catalog.changed(name)));
    await this.subscriptions.pending;
    await catalog.start();
  }

  /** The SDK refuses every other request at once. */
  private prepare(client: Client): void {
    client.setRequestHandler('roots/list', () => this.roots());
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => {
      const { _meta, ...question } = params;
      return this.ask(
        question as Elicitation,
        mcpReq.signal,
        this.soleRequester(),
      ) as Promise<ElicitResult>;
    });
    client.setNotificationHandler('notifications/resources/updated', ({ params }) =>
      this.options.onUpdate(params.uri),
    );
    for (const name of LIST_NAMES) {
      client.setNotificationHandler(`notifications/${name}/list_changed`, () =>
        this.catalog?.changed(name),
      );
    }
  }

  /** With a handshake, a question does not say which call it belongs to. */
  private soleRequester(): Requester | undefined {
    const requesters = [...this.running].map(({ requester }) => requester);
    return new Set(requesters.map(({ client }) => client?.id)).size === 1
      ? requesters.at(-1)
      : undefined;
  }

  private async ask(
    question: Elicitation,
    signal: AbortSignal,
    requester?: Requester,
  ): Promise<ElicitationAnswer> {
    const open = new AbortController();
    const withdraw = (): void => open.abort();
    const signals = [signal, this.ending.signal, ...(requester ? [requester.signal] : [])];
    for (const each of signals) each.addEventListener('abort', withdraw);
    const { action, content } = await this.options.ask(question, open.signal, requester);
    for (const each of signals) each.removeEventListener('abort', withdraw);
    return { action, ...(content && { content }) };
  }

  private roots(): { roots: { name: string; uri: string }[] } {
    const folders = this.options.folders();
    return { roots: folders.map(({ name, path }) => ({ name, uri: pathToFileURL(path).href })) };
  }
}
