import type {
  Arguments,
  Client,
  Disposable,
  Event,
  LogLevel,
  ObjectSchema,
  Progress,
  ToolResult,
} from '@vscode-mcp/api';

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
}

export interface Caller extends Client {
  /** The window that the connection is pinned to, as a `session_id`. */
  readonly pin?: string;
  /** The window whose terminal it was started in, or that of a daemon that started it. */
  readonly terminal?: string;
  /** Ids of providers whose tools this caller does not get. */
  readonly without?: readonly string[];
}

export interface CallRequest {
  readonly name: string;
  readonly arguments: Arguments;
  readonly caller: Caller;
  /** Its reason is an `AbortReason`. */
  readonly signal: AbortSignal;
  progress(progress: Progress): void;
  log(message: string, level: LogLevel): void;
}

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

export function mayHaveRun(cause: string): string {
  return `${cause} The call may have run, and was not repeated. Check its effect before you call again.`;
}

export const MAX_CLIENT_NAME = 100;

export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;
export const REQUEST_TOO_LARGE =
  'The request is over the limit of 32 MiB. Put large content in a file.';

export const LIST_SESSIONS = 'terminal_list_sessions';

export const PAUSED = 'The user has paused all agents. Ask them to resume.';

export const UNKNOWN_TOOL = 'Unknown tool';

export function isUnknownTool({ isError, content: [first] = [] }: ToolResult): boolean {
  return isError === true && first?.type === 'text' && first.text.startsWith(`${UNKNOWN_TOOL} "`);
}
