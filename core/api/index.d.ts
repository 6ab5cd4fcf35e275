// The provider contract, version 1. It only ever grows.
// Bundles are built apart, so only plain data, functions and AbortSignal cross it.

/** What the extension `vscode-mcp.host` exports. */
export interface HostExtension {
  getAPI(version: 1): API;
}

export interface API {
  /**
   * Offers a provider's tools to every agent until the registration is disposed.
   * @param extension Your `context.extension`.
   * @throws If the provider is malformed, or its id is taken.
   */
  registerProvider(extension: { readonly id: string }, provider: Provider): Registration;
}

export interface Disposable {
  dispose(): void;
}

/** The same shape as the editor's own events. */
export type Event<T> = (listener: (value: T) => void) => Disposable;

export interface Provider {
  /** Letters, digits, `.`, `_` and `-`. What `bridge --without` names. */
  readonly id: string;
  readonly label: string;
  /**
   * Called when a client first asks, and again after `onDidChangeTools`. The first answer is
   * waited for at most 2 s; a later one reaches clients as a list change.
   * @param signal Aborts when the answer is no longer wanted.
   */
  provideTools(signal: AbortSignal): readonly Tool[] | PromiseLike<readonly Tool[]>;
  readonly onDidChangeTools?: Event<void>;
  /** For a call to a name that no provider offers: why it is missing, if it would be yours. */
  explainMissing?(toolName: string): string | undefined;
  readonly resources?: ResourceSource;
  readonly prompts?: PromptSource;
  /**
   * For `vscode-mcp doctor --try`: does your job once, within a minute, and leaves nothing behind.
   * `call.folders` holds one scratch folder. Give a sentence on what worked, or throw the cause.
   */
  trial?(call: Call): Awaitable<string | ToolResult>;
}

type Awaitable<T> = T | PromiseLike<T>;

/**
 * A list is waited for at most 2 s. Providers are asked for a URI in the order of their
 * registration: answer `undefined` for one that is not yours. A throw becomes the client's error.
 */
export interface ResourceSource {
  list(client: Client): Awaitable<readonly Resource[]>;
  templates?(client: Client): Awaitable<readonly ResourceTemplate[]>;
  /** Either list has changed. */
  readonly onDidChange?: Event<void>;
  /** It needs no approval, unless the URI is that of a private file, so it must change nothing. */
  read(uri: string, call: Call): Awaitable<ResourceResult | undefined>;
  /** Call `onUpdate` when the resource changes, with a URI if only that part of it has. */
  watch?(uri: string, onUpdate: (uri?: string) => void): Disposable | undefined;
  complete?(uriTemplate: string, argument: TypedArgument): Awaitable<Completion | undefined>;
}

/** As a `ResourceSource`, by name. */
export interface PromptSource {
  list(client: Client): Awaitable<readonly Prompt[]>;
  readonly onDidChange?: Event<void>;
  get(
    name: string,
    input: Readonly<Record<string, string>>,
    call: Call,
  ): Awaitable<PromptResult | undefined>;
  complete?(name: string, argument: TypedArgument): Awaitable<Completion | undefined>;
}

/** Other fields of MCP, such as `icons`, are passed on. */
export interface Described {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  readonly [field: string]: unknown;
}

export interface Resource extends Described {
  readonly uri: string;
  readonly mimeType?: string;
}

export interface ResourceTemplate extends Described {
  readonly uriTemplate: string;
  readonly mimeType?: string;
}

export interface ResourceResult {
  /** Each has `text`, or base64 as `blob`. They are never cut. */
  readonly contents: readonly {
    readonly uri: string;
    readonly mimeType?: string;
    readonly text?: string;
    readonly blob?: string;
  }[];
}

export interface Prompt extends Described {
  readonly arguments?: readonly (Described & { readonly required?: boolean })[];
}

export interface PromptResult {
  readonly description?: string;
  readonly messages: readonly { readonly role: 'user' | 'assistant'; readonly content: Content }[];
}

/** An argument of a prompt or a template, as far as the user has typed it. */
export interface TypedArgument {
  readonly name: string;
  readonly value: string;
  /** The arguments before it. */
  readonly given: Readonly<Record<string, string>>;
  readonly signal: AbortSignal;
}

export interface Completion {
  /** At most 100. */
  readonly values: readonly string[];
  readonly total?: number;
  readonly hasMore?: boolean;
}

/**
 * What a tool does, from which the host decides on approval. `read` changes nothing, and `show`
 * only what is on the screen. `write` and `execute` need approval.
 */
export type Effect = 'read' | 'show' | 'write' | 'execute';

export type Arguments = Record<string, unknown>;

export interface ObjectSchema {
  readonly type: 'object';
  readonly properties?: Readonly<Record<string, object>>;
  readonly required?: readonly string[];
  readonly [keyword: string]: unknown;
}

export interface Tool<Input = Arguments> {
  /** 1 to 64 of `A-Za-z0-9_-`. Of two providers with one name, the first registered keeps it. */
  readonly name: string;
  readonly title?: string;
  readonly description: string;
  /**
   * The host checks each call against it, refuses unknown arguments unless
   * `additionalProperties` allows them, and drops `null` from optional ones.
   */
  readonly inputSchema: ObjectSchema;
  readonly outputSchema?: ObjectSchema;
  /** MCP annotations. `readOnlyHint` follows from `effect`, except on a `passthrough` tool. */
  readonly annotations?: Readonly<Record<string, unknown>>;
  /** The strongest effect that a call can have. */
  readonly effect: Effect;
  /** `false` leaves it out of the list: agents reach it through `find_tools` and `call_tool`. */
  readonly listed?: boolean;
  /** Clients that hide tools until their model searches show this one from the start. For very few. */
  readonly alwaysLoad?: boolean;
  /** Names of clients that have this tool by another way. It is not shown to them. */
  readonly hiddenFrom?: readonly string[];
  /**
   * It is for programs, such as hooks and other providers. No agent is shown it, and a call that
   * only reads is not recorded. Any client that knows its name can still call it.
   */
  readonly internal?: boolean;
  /** The name of another tool. Switching that one off switches this one off too. */
  readonly partOf?: string;
  /**
   * It waits for nothing in the `vscode` API, so it may run while the window's page is not
   * responding, as on a server whose user's laptop sleeps. Other tools are refused then.
   */
  readonly headless?: boolean;
  /** Another server's tool: it always needs approval, and its input is not checked here. */
  readonly passthrough?: boolean;
  /** Runs before approval, so it must change nothing. A throw refuses the call. */
  prepare?(input: Input, context: CallContext): Preparation | PromiseLike<Preparation>;
  /** A throw becomes an `isError` result with the error's message. */
  run(input: Input, call: Call): ToolResult | PromiseLike<ToolResult>;
}

/**
 * A call's plan: what the rules judge, the person reads, `run` receives and the record keeps.
 * `command`, `shell`, `cwd`, `env` and `stdin` are those of a `PlannedCommand`.
 */
export interface Preparation {
  /**
   * In words, what the person must know that the other members do not say. It is recorded, so it
   * holds no secret. With no `command` either, the person is shown the arguments.
   */
  readonly summary?: string;
  readonly command?: string;
  readonly shell?: string;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** With no `command`: text that is typed into something that may be a shell. */
  readonly stdin?: string;
  /** For a call that runs several, in order. Name them all: if rules allow each, nobody is asked. */
  readonly commands?: readonly PlannedCommand[];
  /** What the call acts on, in a few words, such as `terminal "build"`. */
  readonly target?: string;
  /**
   * For a call that runs no command, but whose arguments choose what it does: the choice, in a few
   * words, such as an editor command's id. Always Allow covers only calls with the same scope.
   */
  readonly scope?: string;
  /**
   * Absolute paths whose text the result may hold. A private one needs approval in every mode, and
   * one outside the workspace in every mode but `auto`.
   */
  readonly reads?: readonly string[];
  /** The edit that the call would make. It is called only if the person asks to see the diff. */
  preview?(): readonly FileEdit[] | PromiseLike<readonly FileEdit[]>;
  /** This input's effect, where it differs from the tool's. */
  readonly effect?: Effect;
  /** Absolute paths that the call will write. A protected one needs approval in every mode. */
  readonly writes?: readonly string[];
  /** Why the person must be asked in every mode, whatever they trust or have allowed before. */
  readonly mustAsk?: string;
  /** Replaces the `maxOutputBytes` setting for this call. */
  readonly maxOutputBytes?: number;
}

export interface PlannedCommand {
  /** The line exactly as the shell gets it. For a bare program, its words quoted as for `sh`. */
  readonly command: string;
  /** The shell's name or path. The default is `sh`. No rule allows a line of an unknown shell. */
  readonly shell?: string;
  /** The absolute path of the directory that it runs in. */
  readonly cwd?: string;
  /** The variables that the agent adds. No rule allows a command that has any. Never recorded. */
  readonly env?: Readonly<Record<string, string>>;
  /** The input that the agent gives. No rule allows a command that has any. Never recorded. */
  readonly stdin?: string;
}

/** A new file has no `before`, and a deleted one no `after`. A move is one of each. */
export interface FileEdit {
  /** Absolute. */
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

export interface ToolResult {
  readonly content: readonly Content[];
  readonly structuredContent?: Readonly<Record<string, unknown>>;
  /** The tool could not do its job. */
  readonly isError?: boolean;
  readonly _meta?: Readonly<Record<string, unknown>>;
}

export type Content = TextContent | OtherContent;

export interface TextContent {
  readonly type: 'text';
  readonly text: string;
}

/** Any other MCP content block. Embedded resources are capped as text is; the rest is never cut. */
export interface OtherContent {
  readonly type: 'image' | 'audio' | 'resource' | 'resource_link';
  readonly [field: string]: unknown;
}

export interface Client {
  /** The same after a reconnection or a failover. */
  readonly id: string;
  /** What the client calls itself: fit for display once escaped, and no proof of anything. */
  readonly name: string;
  /** The agent's working directory, where it is known and on this machine. */
  readonly directory?: string;
}

export interface CallContext {
  /** Its reason is `'cancelled'` or `'disconnected'`. After it aborts, the result is dropped. */
  readonly signal: AbortSignal;
  readonly client: Client;
  /** The window's workspace folders, as absolute paths. */
  readonly folders: readonly string[];
  /**
   * What relative paths start from, and where to search or run by default. It is `folders`, or
   * their copies if the agent works in another git checkout of the same repository.
   */
  readonly projectFolders: readonly string[];
  /**
   * Turns an absolute path, a workspace-relative path or a file URI into an absolute path.
   * The file need not exist.
   * @throws If the path is ambiguous, with the choices.
   */
  resolvePath(path: string): string;
  /** The form of an absolute path to print: short, and accepted by `resolvePath`. */
  displayPath(path: string): string;
  /** Whether the person keeps the file at this absolute path private: see `confirmReads`. */
  isPrivate(path: string): boolean;
}

export interface Call extends CallContext {
  /** The very object that `prepare` returned, with any members of your own. Act on this. */
  readonly plan: Preparation;
  /** The host cuts the middle from text that is over this by more than 1 KB of status lines. */
  readonly maxOutputBytes: number;
  progress(progress: Progress): void;
  /** Sends this client an MCP log message. */
  log(message: string, level?: LogLevel): void;
  /**
   * Asks the client's user, who has 10 minutes. Gives `undefined` where the client cannot ask.
   * @param signal Withdraws the question.
   */
  elicit(question: Elicitation, signal?: AbortSignal): Promise<ElicitationAnswer | undefined>;
  /**
   * For absolute paths that `prepare` could not know. Await it before writing them.
   * @throws If one is protected and the person does not allow it.
   */
  confirmWrites(paths: readonly string[]): Promise<void>;
  /**
   * For absolute paths that `prepare` could not know. Await it before returning their text.
   * @throws If one is private or outside the workspace, and the person does not allow it.
   */
  confirmReads(paths: readonly string[]): Promise<void>;
  /**
   * Tells the record how the command ended. Any code but 0 shows as failed, as does `null`, for a
   * command that was killed.
   */
  reportExit(code: number | null): void;
  /**
   * Says that the work goes on after the call returns. Until `ended` settles, the record shows it as
   * running, and what it changes is checked and can be undone. A rejection is an error, with its
   * message. A call that only reads has started nothing, so there this does nothing.
   */
  reportRunning(ended: PromiseLike<CommandEnd>): void;
  /**
   * Tells the record what the call changed, once it is written.
   * @param undo Takes all of it back. Where a file has changed since, it changes nothing and
   *   throws, naming the file. Files in the workspace need none: the log of changes has them.
   */
  reportEdits(edits: readonly FileEdit[], undo?: () => void | PromiseLike<void>): void;
  /** Calls another tool of this window as the same client, with that tool's own approval. */
  callTool(name: string, input: Arguments): Promise<ToolResult>;
}

export interface CommandEnd {
  /** As for `reportExit`. Leave it out for work that has none. */
  readonly code?: number | null;
  /** Its last 10,000 characters are enough. */
  readonly output?: string;
}

export type ElicitationMode = 'form' | 'url';

/** MCP's elicitation: a form of flat fields, or a page to open. Never ask for a secret in a form. */
export type Elicitation = {
  readonly message: string;
  /** Names the question within its call, where a revision has such names. */
  readonly key?: string;
} & (
  | { readonly mode?: 'form'; readonly requestedSchema: ObjectSchema }
  | { readonly mode: 'url'; readonly url: string }
);

export interface ElicitationAnswer {
  readonly action: 'accept' | 'decline' | 'cancel';
  /** As the client gave it, unchecked. */
  readonly content?: Readonly<Record<string, unknown>>;
}

export interface Progress {
  readonly message?: string;
  readonly done?: number;
  readonly total?: number;
}

export type LogLevel = 'debug' | 'info' | 'warning' | 'error';

export interface Registration extends Disposable {
  /** Writes one line to the log channel, after `[<provider id>]` or `[<source>]`. */
  log(message: string, level?: LogLevel, source?: string): void;
  /** Notifies this window's clients. The latest value per method is replayed to new streams. */
  publish(method: string, params: Arguments): void;
  /** Replaces what the side bar view shows under this provider. */
  setStatus(items: readonly StatusItem[]): void;
  /**
   * Shows a notification, which takes no keys.
   * @param signal Takes it off the screen, as when it has been answered elsewhere.
   * @returns The button that was clicked, if any was.
   */
  showNotice(notice: Notice, signal?: AbortSignal): Promise<string | undefined>;
  /**
   * Asks the person in a dialog, whatever the approval mode, unless they have granted these very
   * values in this workspace, or have refused any values under this key.
   */
  requestConsent(request: ConsentRequest): Promise<ConsentAnswer>;
  /** Whether this was among the `parts` last granted under the key. A later refusal leaves them. */
  hasConsent(key: string, part: string): boolean;
  /** Forgets this provider's `later` and `never` answers, so that it asks again. */
  forgetRefusals(): Promise<void>;
  /** Writing a file that matches always needs approval. Globs are relative to each folder. */
  protect(globs: readonly string[]): Disposable;
  /** As `CallContext.isPrivate`, for what you publish outside a call. */
  isPrivate(path: string): boolean;
  /** A client has ended or expired: free whatever you keep for it. */
  readonly onDidEndClient: Event<Client>;
  /** A client's last stream has closed. It may come back. */
  readonly onDidDisconnectClient: Event<Client>;
  /** Whether it has a running call or an open stream. */
  isConnected(client: Client): boolean;
  /** Follows every provider's calls, once they are approved. */
  followCalls(follower: CallFollower): Disposable;
  /** Puts something that the person did, such as an undo, into the record of calls. */
  recordAction(action: { name: string; summary: string; edits: readonly FileEdit[] }): void;
  /** Opens a loopback MCP endpoint that serves the given tools and nothing else. */
  openEndpoint(options: SideEndpointOptions): Promise<SideEndpoint>;
}

export interface CallFollower {
  /**
   * The call waits for this before it runs, and for the function that it gives before it answers,
   * each for at most 15 s. Text from that function is added to the result. A throw is only logged.
   */
  follow(call: FollowedCall): Awaitable<FollowedEnd | undefined>;
  /** Serves **Undo an Agent's Edit** for calls whose provider gave `reportEdits` no `undo`. */
  readonly undos?: CallUndos;
}

export type FollowedEnd = (work: FollowedWork) => Awaitable<string | undefined>;

/** What the call has told `reportEdits` and `reportRunning`. */
export interface FollowedWork {
  readonly edits: readonly FileEdit[];
  readonly laterEnd?: PromiseLike<CommandEnd>;
}

export interface FollowedCall extends CallContext, Pick<Call, 'callTool'> {
  /** As in the record. */
  readonly id: string;
  readonly tool: string;
  readonly effect: Effect;
  readonly isPassthrough: boolean;
}

export interface CallUndos {
  stateOf(callId: string): 'undoable' | 'undone' | undefined;
  /** @throws With nothing changed, naming the files that are in the way. */
  undo(callId: string): PromiseLike<void>;
  readonly onDidChange: Event<void>;
}

export interface Notice {
  /** Plain text. */
  readonly message: string;
  readonly buttons?: readonly string[];
  readonly isWarning?: boolean;
}

export interface StatusItem {
  readonly label: string;
  readonly description?: string;
  /** Where the item has failed or needs the person, what does not fit its row shows below it. */
  readonly detail?: string;
  readonly state?: 'ok' | 'busy' | 'off' | 'failed';
  /** It waits for the person, so the view shows it first, as it does one that has failed. */
  readonly needsPerson?: boolean;
  /** The id of an editor command that a click runs. */
  readonly command?: string;
  /** With one, `command` and the commands of the row's menu get a `StatusTarget`. */
  readonly id?: string;
  /**
   * Words in the row's `viewItem`. Match them in your manifest's `view/item/context` menu, to give
   * the row buttons.
   */
  readonly tags?: readonly string[];
}

export interface StatusTarget {
  /** The `id` of the clicked `StatusItem`. */
  readonly statusId?: string;
}

export interface ConsentRequest {
  /** What the consent is for. One answer is kept per key. */
  readonly key: string;
  /** The exact values consented to. Any change asks again. Only a hash is stored. */
  readonly fingerprint: string;
  /** Those values one by one, where each can stand by itself: see `hasConsent`. */
  readonly parts?: readonly string[];
  readonly message: string;
  /** Shown whole, as plain text. */
  readonly detail: string;
  /** The label of the button that grants. */
  readonly action: string;
  /** Opens no dialog: where no answer is stored, the answer is `later`, and is not kept. */
  readonly isQuiet?: boolean;
}

/** `granted` and `never` are stored; `later` lasts until the window closes. */
export type ConsentAnswer = 'granted' | 'later' | 'never';

export interface SideEndpointOptions {
  /** They pass the same pipeline as listed tools, `disabledTools` and approvals included. */
  readonly tools: readonly Tool[];
  /** With `none`, this user's programs can call the tools, and `resolvePath` stays within the workspace. */
  readonly auth: 'token' | 'none';
  /** Taken if it is free, so that terminals restored after a reload stay right. */
  readonly preferredPort?: number;
  /** Also serves MCP over WebSockets, at any path, to clients that send the token in this header. */
  readonly webSocket?: { readonly tokenHeader: string };
}

export interface SideEndpoint extends Disposable {
  /** It serves `http://127.0.0.1:<port>/mcp`. */
  readonly port: number;
  readonly token?: string;
  /** As `Registration.publish`, to this endpoint's clients. */
  publish(method: string, params: Arguments): void;
  /** Notifies one client, once. */
  notify(clientId: string, method: string, params: Arguments): void;
  /** A client's first stream has opened, so `notify` reaches it. */
  readonly onDidConnectClient: Event<Client>;
  /** A client's last stream has closed, so `notify` no longer reaches it. It may come back. */
  readonly onDidDisconnectClient: Event<Client>;
  readonly onDidEndClient: Event<Client>;
}
