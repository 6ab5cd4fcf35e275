// The editor cannot be asked for a file's problems, and `vscode-languageclient` asks its server only
// while the file has a tab. Its middleware sees every message, and is handed the means to send one.
import { Emitter } from '@vscode-mcp/base';
import type * as vscode from 'vscode';
import { callingExtension } from './reports';

type Method = string | { readonly method: string };
type SendRequest = (method: Method, params?: unknown, token?: unknown) => Promise<unknown>;
type SendNotification = (method: Method, params?: unknown) => Promise<void>;

export interface Report {
  readonly kind: string;
  readonly items?: vscode.Diagnostic[];
}

type Pull = (document: vscode.TextDocument, id: undefined, token: unknown) => Promise<Report>;

interface Middleware {
  sendRequest?(method: Method, params: unknown, token: unknown, next: SendRequest): unknown;
  sendNotification?(method: Method, next: SendNotification, params: unknown): unknown;
  provideDiagnostics?(...args: [...Parameters<Pull>, Pull]): Promise<Report | undefined>;
}

interface Params {
  readonly identifier?: string;
  readonly textDocument?: { readonly uri: string; readonly version?: number };
}

export const PULL = 'textDocument/diagnostic';
/** A server answers it only when it has news. */
const ENDLESS = 'workspace/diagnostic';

const taps = new Map<string, ClientTap>();
const tried = new Set<string>();

/** One extension's line to its server. The extension's own messages pass unchanged. */
export class ClientTap {
  /** The names under which the client has asked for problems. None, if its server sends them unasked. */
  readonly identifiers = new Set<string | undefined>();
  /** By URI, the version of each document that the server is known to have. */
  readonly versions = new Map<string, number>();

  private sendRequest?: SendRequest;
  private sendNotification?: SendNotification;
  private unanswered = 0;
  private held?: (() => void)[];
  private readonly answered = new Emitter();

  readonly onDidAnswer = this.answered.event;

  constructor(
    readonly owner: string,
    private readonly middleware: Middleware,
  ) {
    const define = (name: keyof Middleware, value: unknown): unknown =>
      Reflect.defineProperty(middleware, name, { value, configurable: true, writable: true });
    const own = middleware.sendNotification?.bind(middleware);
    define('sendRequest', (method: Method, params: Params, token: unknown, next: SendRequest) => {
      this.sendRequest = next;
      if (nameOf(method) === PULL) this.identifiers.add(params.identifier);
      return this.request(method, params, token);
    });
    define('sendNotification', (method: Method, next: SendNotification, params?: Params) =>
      this.inTurn(async () => {
        this.sendNotification = next;
        const { uri = '', version } = params?.textDocument ?? {};
        if (version !== undefined) this.versions.set(uri, version);
        else if (nameOf(method) === 'textDocument/didClose') this.versions.delete(uri);
        return own ? own(method, next, params) : next(method, params);
      }),
    );
  }

  /** We have the means only once the client has sent a notification of its own. */
  get canNotify(): boolean {
    return this.sendNotification !== undefined;
  }

  get isIdle(): boolean {
    return this.unanswered === 0 && !this.held;
  }

  readonly request: SendRequest = (method, params, token) =>
    this.inTurn(async () => {
      const count = nameOf(method) === ENDLESS ? 0 : 1;
      this.unanswered += count;
      try {
        return await this.sendRequest!(method, params, token);
      } finally {
        this.unanswered -= count;
        this.answered.fire();
      }
    });

  /** An extension may sift or reword its server's problems. */
  async sifted(
    document: vscode.TextDocument,
    token: vscode.CancellationToken,
    pull: Pull,
  ): Promise<Report | undefined> {
    return this.middleware.provideDiagnostics
      ? this.middleware.provideDiagnostics(document, undefined, token, pull)
      : pull(document, undefined, token);
  }

  /** Holds back all other messages while `work` has the server. `undefined` if the server is busy. */
  async alone<T>(
    work: (request: SendRequest, notify: SendNotification) => Promise<T>,
  ): Promise<T | undefined> {
    if (!this.isIdle || !this.sendRequest || !this.sendNotification) return undefined;
    const held: (() => void)[] = (this.held = []);
    try {
      return await work(this.sendRequest, this.sendNotification);
    } finally {
      this.held = undefined;
      for (const send of held) send();
      this.answered.fire();
    }
  }

  private inTurn<T>(send: () => Promise<T>): Promise<T> {
    const { held } = this;
    return held ? new Promise((resolve) => held.push(() => resolve(send()))) : send();
  }
}

export function tapOf(extension: string): ClientTap | undefined {
  return taps.get(extension);
}

/**
 * Call it just before one of the extension's providers is asked. In that turn its client looks for a
 * middleware for requests, and so shows us where it keeps them. A client that is built otherwise has no tap.
 */
export function tapClient(extension: string): void {
  if (tried.has(extension) || 'sendRequest' in Object.prototype) return;
  tried.add(extension);
  Reflect.defineProperty(Object.prototype, 'sendRequest', {
    configurable: true,
    get(this: Middleware): unknown {
      if ((callingExtension() ?? extension) !== extension) return undefined;
      taps.set(extension, new ClientTap(extension, this));
      return Object.getOwnPropertyDescriptor(this, 'sendRequest')?.value;
    },
    set(this: object, value: unknown) {
      const plain = { value, configurable: true, enumerable: true, writable: true };
      Reflect.defineProperty(this, 'sendRequest', plain);
    },
  });
  setImmediate(() => Reflect.deleteProperty(Object.prototype, 'sendRequest'));
}

/** For a tap that has failed: the extension may have a new client. */
export function allowNewTap(extension: string): void {
  tried.delete(extension);
}

function nameOf(method: Method): string {
  return typeof method === 'string' ? method : method.method;
}
