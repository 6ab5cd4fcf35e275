import type { Arguments, Disposable, LogLevel } from '@vscode-mcp/api';
import { deferred, messageOf, SerialQueue, within, type Deferred } from '@vscode-mcp/base';
import { homedir } from 'node:os';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Timings } from './delays';
import { Needs, type Need } from './needs';
import type { Vault } from './access/vault';
import type { Definition, Runnable } from './config/definitions';
import type { Target } from './config/entry';
import type { JsonObject } from './json';
import type { Questions } from './questions';
import { ownResult } from './results';
import type { ServerFailure } from './server-failure';
import type { ServerLists } from './upstream/catalog';
import type { Connection, Requester } from './upstream/connection';
import type { Window } from './window';

export type ServerState =
  | { readonly kind: 'starting' | 'running' }
  | { readonly kind: 'off' | 'restarting' | 'failed' | 'waiting'; readonly reason: string };

/** What the servers of a window share. */
export interface ServerContext {
  readonly window: Window;
  readonly timings: Timings;
  readonly vault: Vault;
  readonly questions: Questions;
  /** Whether only this server would sign in at the URL. */
  isSoleEntryAt(url: string, server: Server): Promise<boolean>;
  onChange(): void;
  onUpdate(server: Server, uri: string): void;
}

const OFFERS = {
  input: ['needs a value from you', 'Enter Value'],
  'sign-in': ['needs you to sign in', 'Sign In'],
} as const;

/** A spawn holds the event loop until the child has a core, so each gets a turn of its own. */
const starts = new SerialQueue();

/** For an agent whose call cannot be made. */
export function notRunning(name: string, state: ServerState): string {
  const reason = 'reason' in state ? state.reason : 'It is starting: call again.';
  return `The MCP server "${name}" is not running, so nothing was called. ${reason}`;
}

/** Keeps one definition's server running. A changed entry gets a new one. */
export class Server {
  state: ServerState = { kind: 'off', reason: 'It starts when an agent first asks for tools.' };
  /** Kept through a restart, so that agents' lists do not flicker. */
  offers: ServerLists = {};
  /** What it wrote to stderr before it last failed. For the person only: it may hold a secret. */
  lastLines: readonly string[] = [];
  isSignedIn = false;
  readonly needs: Needs;
  connection?: Connection;
  /** How many watch each URI. */
  private readonly watched = new Map<string, number>();
  private currentNeed?: Need;
  private offered?: Need;
  /** Takes away the notification about its need. */
  private notice?: AbortController;
  /** Only the plan that was run knows the values of its inputs. */
  private redact = (text: string): string => text;
  /** The start that is under way. A second start joins it. */
  private attempt?: Deferred<void>;
  private restartTimer?: NodeJS.Timeout;
  private failures = 0;
  private hasAlerted = false;
  private isWanted = false;

  /** @param vacated Resolves when the process before this one, with its ports and locks, is gone. */
  constructor(
    public definition: Definition,
    private readonly shared: ServerContext,
    private vacated?: Promise<unknown>,
  ) {
    this.needs = new Needs(() => this.definition, shared.window, shared.vault);
  }

  /** Its connection, unless that is still starting. */
  get running(): Connection | undefined {
    return this.state.kind === 'running' ? this.connection : undefined;
  }

  /** What it waits for from the person. A running server may want a wider sign-in. */
  get need(): Need | undefined {
    return this.currentNeed;
  }

  private set need(need: Need | undefined) {
    if (need !== this.currentNeed) this.notice?.abort();
    this.currentNeed = need;
  }

  /** Resolves when it runs or has failed once. It does nothing more after the first time. */
  async start(): Promise<void> {
    if (this.isWanted) return this.attempt?.promise;
    this.isWanted = true;
    const { plan } = this.definition;
    if (plan.kind !== 'run') return this.giveUp(plan.kind, plan.reason);
    if (plan.ignoredFields.length > 0) {
      this.log(
        `These fields of its entry are ignored: ${plan.ignoredFields.join(', ')}.`,
        'warning',
      );
    }
    return this.connect(plan);
  }

  /** Does nothing to one that has not been started, which may lack consent. */
  restart(): void {
    if (!this.isWanted) return;
    void this.stop('It is being restarted.');
    void this.start();
  }

  /** Resolves when its processes are gone. */
  async stop(reason: string): Promise<void> {
    this.isWanted = this.hasAlerted = false;
    this.failures = 0;
    this.need = undefined;
    this.disconnect();
    this.setState({ kind: 'off', reason });
    await this.vacated;
  }

  /** @throws An error for the agent, with the `code` of the server's own if there was one. */
  async request(method: string, params: Arguments, requester: Requester): Promise<JsonObject> {
    const { name, plan } = this.definition;
    if (this.isWanted && plan.kind === 'run' && this.state.kind !== 'running') {
      await within(this.connect(plan), Infinity, requester.signal);
    }
    const connection = this.running;
    if (!connection) throw new Error(notRunning(name, this.state));
    try {
      const result = await connection.request(method, params, requester);
      this.failures = 0;
      return ownResult(result);
    } catch (error) {
      const { code, nextStep } = error as Partial<ServerFailure>;
      if (nextStep === 'sign-in') this.ask('sign-in');
      const message = `The call to the MCP server "${name}" failed. ${this.redact(messageOf(error))}`;
      throw Object.assign(new Error(message), { code });
    }
  }

  /** It outlasts a restart. */
  watchResource(uri: string): Disposable {
    const count = (change: number): void => {
      const watchers = (this.watched.get(uri) ?? 0) + change;
      if (watchers > 0) this.watched.set(uri, watchers);
      else this.watched.delete(uri);
      this.connection?.setWatched(uri, watchers > 0);
    };
    count(1);
    return { dispose: () => count(-1) };
  }

  /** The person has chosen to give what it needs. */
  async attend(): Promise<void> {
    if (this.need && (await this.needs.meet(this.need))) await this.retry();
  }

  /** Spares the person a notice for what they are about to be asked. */
  expectAttention(need: Need): void {
    this.offered = need;
  }

  /** Tries again, now that something that it lacked may be there. */
  async retry(): Promise<void> {
    // A start that is under way may have looked too early.
    await this.attempt?.promise;
    const { plan } = this.definition;
    if (!this.isWanted || plan.kind !== 'run') return;
    this.need = undefined;
    if (this.state.kind === 'running') this.shared.onChange();
    else await this.connect(plan);
  }

  /** Its tools go too, since they may be those of the person's account. */
  restartAfresh(): void {
    this.offers = {};
    this.offered = this.needs.inputs.length > 0 ? 'input' : 'sign-in';
    this.restart();
  }

  /** Call it when its stored sign-in may have changed. */
  async followSignIn(): Promise<void> {
    const token = await this.needs.signIn?.token().catch(() => undefined);
    if (this.isSignedIn === (token !== undefined)) return;
    this.isSignedIn = token !== undefined;
    this.shared.onChange();
  }

  private connect(plan: Runnable): Promise<void> {
    if (this.attempt) return this.attempt.promise;
    clearTimeout(this.restartTimer);
    const attempt = (this.attempt = deferred());
    this.lastLines = [];
    this.setState({ kind: 'starting' });
    this.run(plan, attempt).catch((error: unknown) => {
      this.disconnect();
      this.giveUp('failed', this.redact(messageOf(error)));
    });
    return attempt.promise;
  }

  /** The whole life of a connection. The server may be stopped during each of these waits. */
  private async run(plan: Runnable, attempt: Deferred<void>, known?: Target): Promise<void> {
    const { window, timings, vault, questions, onChange, onUpdate } = this.shared;
    const values = await this.needs.values();
    const connect = await window.loadConnector();
    await this.vacated;
    await starts.take(() => nextTurn());
    if (attempt !== this.attempt) return;
    if (!values) return this.wait('input', 'It needs the user to give its inputs, in the editor.');
    this.redact = plan.redact;
    const target = known ?? plan.resolve(values);
    const { id, name, source } = this.definition;
    const connection = (this.connection = connect(target, {
      ...timings,
      vault,
      entryId: [window.remoteMachine, id],
      handoverFolder: path.join(window.storageFolder, 'sign-ins'),
      isSoleEntryAt: (url) => this.shared.isSoleEntryAt(url, this),
      serverName: name,
      folder: source.folder?.path ?? homedir(),
      folders: () => window.settings().folders,
      log: (message, level) => this.log(message, level),
      ask: (...question) => questions.ask(name, ...question),
      onUpdate: (uri) => onUpdate(this, uri),
      onOffers: (offers) => {
        this.offers = { ...this.offers, ...offers };
        onChange();
      },
    }));
    this.needs.signIn = connection.link.credentials?.signIn;
    const startFailure = await connection.open();
    if (connection !== this.connection) return;
    if (startFailure?.nextStep === 'sse' && target.kind === 'http')
      return this.run(plan, attempt, { ...target, isSse: true });
    if (startFailure) return this.recover(plan, startFailure);

    this.log(`Running, with ${this.offers.tools?.length ?? 0} tools.`);
    this.need = this.offered = undefined;
    for (const uri of this.watched.keys()) connection.setWatched(uri, true);
    this.setState({ kind: 'running' });
    this.endAttempt();

    const since = performance.now();
    const failure = await connection.ended;
    if (connection !== this.connection) return;
    if (performance.now() - since >= this.shared.timings.steadyMs) this.failures = 0;
    this.recover(plan, failure);
  }

  private recover(plan: Runnable, { message, nextStep }: ServerFailure): void {
    const reason = this.redact(message);
    if (nextStep === 'sign-in') return this.wait('sign-in', reason);
    this.lastLines = this.connection?.link.lastLines?.read(this.redact) ?? [];
    this.disconnect();
    this.need = undefined;
    const delay =
      nextStep === 'retry' ? this.shared.timings.restartDelaysMs[this.failures++] : undefined;
    if (delay === undefined) return this.giveUp(nextStep === 'skip' ? 'off' : 'failed', reason);
    this.log(`${reason} Trying again in ${delay / 1000} s.`, 'error');
    this.restartTimer = setTimeout(() => void this.connect(plan), delay);
    this.setState({ kind: 'restarting', reason });
    this.alertOnce(reason);
  }

  private wait(need: Need, reason: string): void {
    this.disconnect();
    this.log(reason);
    this.setState({ kind: 'waiting', reason });
    this.ask(need);
  }

  private ask(need: Need): void {
    this.need = need;
    this.shared.onChange();
    if (this.offered === need) return;
    this.offered = need;
    const [words, action] = OFFERS[need];
    this.notice = new AbortController();
    void this.shared.window
      .offer(`The MCP server "${this.definition.name}" ${words}.`, [action], this.notice.signal)
      .then((choice) => (choice && this.need === need ? this.attend() : undefined));
  }

  private giveUp(kind: 'off' | 'failed', reason: string): void {
    this.log(reason, kind === 'off' ? 'info' : 'error');
    this.setState({ kind, reason });
    if (kind === 'failed') this.alertOnce(reason);
  }

  private disconnect(): void {
    clearTimeout(this.restartTimer);
    const { connection, vacated } = this;
    this.connection = undefined;
    if (connection) this.vacated = connection.link.close().then(() => vacated);
    this.endAttempt();
  }

  private endAttempt(): void {
    this.attempt?.resolve();
    this.attempt = undefined;
  }

  private alertOnce(reason: string): void {
    if (this.hasAlerted) return;
    this.hasAlerted = true;
    const said = this.lastLines.length > 0 ? ` It wrote: ${this.lastLines.join(' · ')}` : '';
    this.shared.window.alert(`The MCP server "${this.definition.name}" failed. ${reason}${said}`);
  }

  private setState(state: ServerState): void {
    this.state = state;
    this.shared.onChange();
    void this.followSignIn();
  }

  private log(message: string, level?: LogLevel): void {
    this.shared.window.log(this.redact(message), level, `mcp:${this.definition.name}`);
  }
}
