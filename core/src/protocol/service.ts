import type {
  Arguments,
  Client,
  Disposable,
  Elicitation,
  ElicitationAnswer,
  ElicitationMode,
  Event,
  LogLevel,
  ObjectSchema,
  Progress,
  ToolResult,
} from '@vscode-mcp/api';
import { codedError, codeOfResult, errorResult, firstChars, messageOf } from '@vscode-mcp/base';

/**
 * What every endpoint and link serves. A window implements it over its pipeline, the hub over
 * its windows, and a link over whatever is at its other end.
 */
export interface ToolService {
  listTools(caller: Caller): Promise<readonly CatalogEntry[]>;
  /** Never rejects: a failure is an `isError` result. */
  callTool(request: CallRequest): Promise<ToolResult>;
  readonly onDidChangeTools: Event<void>;
  /** Delivers providers' notifications, starting with the latest of each method. */
  subscribe(caller: Caller, listener: (notification: Notification) => void): Disposable;
  endClient(clientId: string): void;
  /** Missing where only tools are served. */
  readonly resourcesAndPrompts?: ResourcesAndPrompts;
}

/** Resources, prompts and the completion of their arguments. */
export interface ResourcesAndPrompts {
  /** Never rejects. */
  request(request: ResourceOrPromptRequest): Promise<Reply>;
  /** Delivers the updates of one resource or, with no URI, the changes of the lists. */
  watch(
    caller: Caller,
    uri: string | undefined,
    listener: (notification: Notification) => void,
  ): Disposable;
}

export interface Caller extends Client {
  /** The window that the connection is pinned to, as a `session_id`. */
  readonly pin?: string;
  /** The window whose terminal it was started in, or that of a daemon that started it. */
  readonly terminal?: string;
  /** Ids of providers whose tools this caller does not get. */
  readonly without?: readonly string[];
}

/** What comes with any request. */
export interface Work {
  readonly caller: Caller;
  /** Its reason is an `AbortReason`. */
  readonly signal: AbortSignal;
  progress(progress: Progress): void;
  log(message: string, level: LogLevel): void;
  /** Missing where the client takes no questions. */
  readonly asker?: Asker;
}

export interface Asker {
  readonly modes: readonly ElicitationMode[];
  /** Never rejects. Gives nothing where the client failed to ask. */
  ask(question: Elicitation, signal: AbortSignal): Promise<ElicitationAnswer | undefined>;
}

export interface CallRequest extends Work {
  readonly name: string;
  readonly arguments: Arguments;
  /** The client sends a call again if its stream is lost, with the same `callId` if it has one. */
  readonly resend?: { readonly callId?: string };
  /** The call is about to do more than read. This does not cross a link. */
  onAct?(): void;
}

export interface ResourceOrPromptRequest extends Work {
  readonly method: ResourceOrPromptMethod | typeof CHECK_WATCHES;
  readonly params: Arguments;
}

export const RESOURCE_AND_PROMPT_METHODS = [
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'prompts/list',
  'prompts/get',
  'completion/complete',
] as const;
export type ResourceOrPromptMethod = (typeof RESOURCE_AND_PROMPT_METHODS)[number];

/** Ours, and no client's. It fails if a watch of one of `uris` is over the window's limit. */
export const CHECK_WATCHES = 'watches/check';

export function isResourceOrPromptMethod(method: string): method is ResourceOrPromptMethod {
  return (RESOURCE_AND_PROMPT_METHODS as readonly string[]).includes(method);
}

export interface List {
  readonly field: 'resources' | 'resourceTemplates' | 'prompts';
  /** The member that identifies an item. */
  readonly key: string;
}

export const LISTS: Partial<Record<ResourceOrPromptMethod, List>> = {
  'resources/list': { field: 'resources', key: 'uri' },
  'resources/templates/list': { field: 'resourceTemplates', key: 'uriTemplate' },
  'prompts/list': { field: 'prompts', key: 'name' },
};

export const LISTS_CHANGED: readonly Notification[] = [
  { method: 'notifications/resources/list_changed' },
  { method: 'notifications/prompts/list_changed' },
];

export function withoutRepeats({ key }: List, items: readonly unknown[]): unknown[] {
  const seen = new Set<unknown>();
  return (items as Arguments[]).filter((item) => !seen.has(item[key]) && seen.add(item[key]));
}

/** The body of a JSON-RPC response. */
export type Reply = { readonly result: Arguments } | Failure;

export interface Failure {
  readonly error: { readonly code: number; readonly message: string; readonly data?: unknown };
}

export function failure(code: number, message: string, data?: unknown): Failure {
  return { error: { code, message, data } };
}

export const RESOURCE_NOT_FOUND = -32002;
/** As in the SDK, which the command line does not load. */
export const INTERNAL_ERROR = -32603;
export const INVALID_PARAMS = -32602;

export type AbortReason = 'cancelled' | 'disconnected';

export interface CatalogEntry {
  readonly listing: ToolListing;
  readonly listed: boolean;
  /** The tool has a `session_id` argument of its own, which therefore names no window. */
  readonly ownsSessionId: boolean;
}

/** A tool as `tools/list` shows it. */
export interface ToolListing {
  readonly name: string;
  readonly title?: string;
  readonly description: string;
  readonly inputSchema: ObjectSchema;
  readonly outputSchema?: ObjectSchema;
  readonly annotations?: Readonly<Record<string, unknown>>;
  readonly _meta?: Readonly<Record<string, unknown>>;
}

export interface Notification {
  readonly method: string;
  readonly params?: Arguments;
}

export function mayHaveRun(cause: string): CallError {
  const advice = 'Check its effect before you call again.';
  return new CallError(
    'may-have-run',
    `${cause} The call may have run, and was not repeated. ${advice}`,
  );
}

export const MAX_CLIENT_NAME = 100;

/** What to call a client that gave this as its name. */
export function clientNameOf(given: unknown): string {
  return (typeof given === 'string' && firstChars(given, MAX_CLIENT_NAME)) || 'unnamed';
}

/** Different URIs in one window, whoever watches them. */
export const MAX_WATCHED = 1000;
export const TOO_MANY_WATCHED = `A window watches at most ${MAX_WATCHED} resources, for all of its clients together. Watch fewer, or unsubscribe from some.`;
/** How long a client may take over a question. */
export const QUESTION_MS = 10 * 60_000;

export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;
export const REQUEST_TOO_LARGE =
  'The request is over the limit of 32 MiB. Put large content in a file.';

export const LIST_SESSIONS = 'terminal_list_sessions';

export const PAUSED = 'The user has paused all agents. Ask them to resume.';

/** Why the core failed a call. Our code reads this, and never the sentence beside it. */
export type CallErrorCode =
  | 'unknown-tool'
  | 'paused'
  | 'disabled'
  /** By the person, a rule or the mode. */
  | 'refused'
  /** None is open, or the call could mean none or several. */
  | 'no-window'
  | 'other-version'
  /** The window could not be reached, or went before the call started. Nothing ran. */
  | 'not-sent'
  | 'may-have-run'
  /** It ran, but what it gave is too large or malformed. */
  | 'bad-result';

export class CallError extends Error {
  constructor(
    readonly code: CallErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** The `isError` result for what was thrown, with a `CallError`'s code in its `_meta`. */
export function resultOfError(error: unknown, text = messageOf(error)): ToolResult {
  return error instanceof CallError ? codedError(error.code, text) : errorResult(text);
}

export function errorCodeOf(result: ToolResult): CallErrorCode | undefined {
  return codeOfResult(result) as CallErrorCode | undefined;
}
