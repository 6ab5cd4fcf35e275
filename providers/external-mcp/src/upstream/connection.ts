import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  ListRootsRequestSchema,
  McpError,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { Arguments, Call, LogLevel, ToolResult } from '@vscode-mcp/api';
import { deferred, messageOf, TIMED_OUT, within } from '@vscode-mcp/kit';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json';
import type { Folder } from '../config/definitions';
import { isOwnServerName, OWN_SERVER_NOTE } from '../config/own-server';
import { ServerFailure, type Link } from './link';
import { checkTools, readPages, type UpstreamTool } from './tool-list';

/** A storm of list changes costs one listing in this time. */
const RELIST_GAP_MS = 250;
const MAX_WARNINGS = 20;
const MAY_HAVE_RUN = 'The call is not repeated, and may have had an effect.';
/** The SDK always sets a timer. Ours say better what went wrong. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

export interface ConnectionOptions {
  readonly startTimeoutMs: number;
  /** How long a call may go with neither an answer nor progress. */
  readonly silenceTimeoutMs: number;
  folders(): readonly Folder[];
  log(message: string, level?: LogLevel): void;
  onTools(tools: readonly UpstreamTool[]): void;
}

/** One MCP session with one server. */
export class Connection {
  private readonly client = new Client(
    { name: 'vscode-mcp', version: manifest.version },
    // Results are the agent's to check, and the default would build a schema compiler per server.
    { capabilities: { roots: { listChanged: true } }, jsonSchemaValidator: {} as never },
  );
  private readonly end = deferred<ServerFailure>();
  /** Resolves with the reason when the session is over. */
  readonly ended = this.end.promise;
  private isOver = false;
  private isListing = true;
  private isListStale = false;
  private lastList?: string;

  constructor(
    private readonly link: Link,
    private readonly options: ConnectionOptions,
  ) {
    this.client.onclose = () => {
      this.isOver = true;
      this.end.resolve(this.link.failure ?? new ServerFailure('It was stopped.'));
    };
    // The SDK refuses every other request at once.
    this.client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: options.folders().map(({ name, path }) => ({ name, uri: pathToFileURL(path).href })),
    }));
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      this.isListStale = true;
      if (!this.isListing) void this.followChanges();
    });
  }

  /** Resolves once the tools are known, or with the reason why they will not be. */
  async open(): Promise<ServerFailure | undefined> {
    const { startTimeoutMs } = this.options;
    try {
      if ((await within(this.handshake(), startTimeoutMs)) === TIMED_OUT) {
        return new ServerFailure(`It did not answer within ${startTimeoutMs / 1000} s.`);
      }
    } catch (error) {
      return this.link.failure ?? toFailure(error);
    }
    void this.followChanges();
    return undefined;
  }

  /** @throws ServerFailure, if there is no result. */
  async call(name: string, input: Arguments, call: Call): Promise<ToolResult> {
    call.signal.throwIfAborted();
    // A signal of our own: the SDK never removes its listener, and would cancel a finished call.
    const pending = new AbortController();
    const cancel = (): void => pending.abort('cancelled');
    const silence = setTimeout(cancel, this.options.silenceTimeoutMs);
    call.signal.addEventListener('abort', cancel);
    try {
      const request = { method: 'tools/call', params: { name, arguments: input } } as const;
      const result = await this.client.request(request, ResultSchema, {
        ...NO_TIMEOUT,
        signal: pending.signal,
        onprogress: ({ progress, total, message }) => {
          silence.refresh();
          call.progress({ done: progress, total, message });
        },
      });
      return { ...result, content: result.content ?? [] } as ToolResult;
    } catch (error) {
      const lost = this.isOver ? await this.ended : error instanceof McpError && error.data;
      if (lost instanceof ServerFailure) throw new ServerFailure(`${lost.message} ${MAY_HAVE_RUN}`);
      if (!pending.signal.aborted) throw toFailure(error);
      // An agent that has cancelled gets no result, so only silence needs words.
      const seconds = this.options.silenceTimeoutMs / 1000;
      throw new ServerFailure(`It was silent for ${seconds} s, so the call was cancelled.`);
    } finally {
      clearTimeout(silence);
      call.signal.removeEventListener('abort', cancel);
    }
  }

  announceFolders(): void {
    // Only a session that is ending can fail here.
    this.client.sendRootsListChanged().catch(() => undefined);
  }

  close(): Promise<void> {
    return this.link.close();
  }

  private async handshake(): Promise<void> {
    await this.client.connect(this.link, NO_TIMEOUT);
    if (isOwnServerName(this.client.getServerVersion()?.name)) {
      throw new ServerFailure(OWN_SERVER_NOTE, 'skip');
    }
    await this.list();
  }

  private async followChanges(): Promise<void> {
    this.isListing = true;
    while (this.isListStale && !this.isOver) {
      await this.list().catch((error: unknown) => {
        if (this.isOver) return;
        this.options.log(`Its new tool list is not known. ${toFailure(error).message}`, 'warning');
      });
      await sleep(RELIST_GAP_MS);
    }
    this.isListing = false;
  }

  private async list(): Promise<void> {
    this.isListStale = false;
    const warnings: string[] = [];
    const warn = (message: string): void => void warnings.push(message);
    const items = await readPages((cursor) => this.readPage(cursor), warn);
    const list = JSON.stringify(items);
    if (list === this.lastList) return;
    this.lastList = list;
    const tools = checkTools(items, warn);
    for (const warning of warnings.slice(0, MAX_WARNINGS)) this.options.log(warning, 'warning');
    if (!this.isOver) this.options.onTools(tools);
  }

  private async readPage(cursor: string | undefined): Promise<Record<string, unknown>> {
    try {
      const request = { method: 'tools/list', ...(cursor && { params: { cursor } }) } as const;
      return await this.client.request(request, ResultSchema);
    } catch (error) {
      // Some servers have tools that they do not declare, so all are asked.
      const hasNoTools = !this.isOver && !this.client.getServerCapabilities()?.tools;
      if (hasNoTools) return { tools: [] };
      throw error;
    }
  }
}

function toFailure(error: unknown): ServerFailure {
  if (error instanceof ServerFailure) return error;
  if (!(error instanceof McpError))
    return new ServerFailure(`The error was "${messageOf(error)}".`);
  if (error.data instanceof ServerFailure) return error.data;
  return new ServerFailure(`It answered: "${error.message}"`);
}
