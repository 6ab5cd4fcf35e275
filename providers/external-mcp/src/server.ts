import type { Arguments, Call, LogLevel, ToolResult } from '@vscode-mcp/api';
import { deferred, errorResult, messageOf, within, type Deferred } from '@vscode-mcp/kit';
import type { Definition, Runnable } from './config/definitions';
import { startInTurn } from './start-pace';
import type { Connection } from './upstream/connection';
import type { ServerFailure } from './upstream/link';
import type { UpstreamTool } from './upstream/tool-list';
import type { Window } from './window';

export const TIMINGS = {
  startTimeoutMs: 60_000,
  silenceTimeoutMs: 30 * 60_000,
  /** After the last of these, a server is tried again only by a call or by the person. */
  restartDelaysMs: [500, 1000, 2000, 4000, 8000, 16_000],
  /** A server that has run this long, or has answered a call, starts the delays afresh. */
  steadyMs: 60_000,
  /** A file that has just changed may be one that somebody is saving as they type. */
  quietMs: 1500,
};

export type Timings = typeof TIMINGS;

export type ServerState =
  | { readonly kind: 'starting' | 'running' }
  | { readonly kind: 'off' | 'restarting' | 'failed'; readonly reason: string };

/** Keeps one definition's server running. A changed entry gets a new one. */
export class Server {
  state: ServerState = { kind: 'off', reason: 'It starts when an agent first asks for tools.' };
  /** Kept through a restart, so that agents' lists do not flicker. */
  tools?: readonly UpstreamTool[];
  private connection?: Connection;
  /** The start that is under way. A second start joins it. */
  private attempt?: Deferred<void>;
  private restartTimer?: NodeJS.Timeout;
  private failures = 0;
  private hasAlerted = false;
  private isWanted = false;

  /** @param vacated Resolves when the process before this one, with its ports and locks, is gone. */
  constructor(
    public definition: Definition,
    private readonly window: Window,
    private readonly timings: Timings,
    private readonly onChange: () => void,
    private vacated?: Promise<unknown>,
  ) {}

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
    this.disconnect();
    this.setState({ kind: 'off', reason });
    await this.vacated;
  }

  async call(tool: string, input: Arguments, call: Call): Promise<ToolResult> {
    const { name, plan } = this.definition;
    if (this.isWanted && plan.kind === 'run' && this.state.kind !== 'running') {
      await within(this.connect(plan), Infinity, call.signal);
    }
    const { state, connection } = this;
    if (state.kind !== 'running' || !connection) {
      const reason = 'reason' in state ? state.reason : 'It is starting: call again.';
      return errorResult(
        `The MCP server "${name}" is not running, so nothing was called. ${reason}`,
      );
    }
    try {
      const result = await connection.call(tool, input, call);
      this.failures = 0;
      return result;
    } catch (error) {
      const reason = this.redact(messageOf(error));
      return errorResult(`The call to the MCP server "${name}" failed. ${reason}`);
    }
  }

  announceFolders(): void {
    if (this.state.kind === 'running') this.connection?.announceFolders();
  }

  private connect(plan: Runnable): Promise<void> {
    if (this.attempt) return this.attempt.promise;
    clearTimeout(this.restartTimer);
    const attempt = (this.attempt = deferred());
    this.setState({ kind: 'starting' });
    this.run(plan, attempt).catch((error: unknown) => {
      this.disconnect();
      this.giveUp('failed', this.redact(messageOf(error)));
    });
    return attempt.promise;
  }

  /** The whole life of a connection. The server may be stopped during each of these waits. */
  private async run(plan: Runnable, attempt: Deferred<void>): Promise<void> {
    const connect = await this.window.loadConnector(plan.resolved);
    await this.vacated;
    if (attempt !== this.attempt) return;
    const connection = (this.connection = connect({
      ...this.timings,
      folders: () => this.window.settings().folders,
      log: (message, level) => this.log(message, level),
      onTools: (tools) => {
        this.tools = tools;
        this.onChange();
      },
    }));
    const startFailure = await startInTurn(async () =>
      connection === this.connection ? connection.open() : undefined,
    );
    if (connection !== this.connection) return;
    if (startFailure) return this.recover(plan, startFailure);

    this.log(`Running, with ${this.tools?.length ?? 0} tools.`);
    this.setState({ kind: 'running' });
    this.endAttempt();

    const since = performance.now();
    const failure = await connection.ended;
    if (connection !== this.connection) return;
    if (performance.now() - since >= this.timings.steadyMs) this.failures = 0;
    this.recover(plan, failure);
  }

  private recover(plan: Runnable, { message, outlook }: ServerFailure): void {
    this.disconnect();
    const reason = this.redact(message);
    const delay = outlook === 'retry' ? this.timings.restartDelaysMs[this.failures++] : undefined;
    if (delay === undefined) return this.giveUp(outlook === 'skip' ? 'off' : 'failed', reason);
    this.log(`${reason} Trying again in ${delay / 1000} s.`, 'error');
    this.restartTimer = setTimeout(() => void this.connect(plan), delay);
    this.setState({ kind: 'restarting', reason });
    this.alertOnce(reason);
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
    if (connection) this.vacated = connection.close().then(() => vacated);
    this.endAttempt();
  }

  private endAttempt(): void {
    this.attempt?.resolve();
    this.attempt = undefined;
  }

  private alertOnce(reason: string): void {
    if (this.hasAlerted) return;
    this.hasAlerted = true;
    this.window.alert(`The MCP server "${this.definition.name}" failed. ${reason}`);
  }

  private setState(state: ServerState): void {
    this.state = state;
    this.onChange();
  }

  private log(message: string, level?: LogLevel): void {
    this.window.log(this.redact(message), level, `mcp:${this.definition.name}`);
  }

  private redact(text: string): string {
    const { plan } = this.definition;
    return plan.kind === 'run' ? plan.redact(text) : text;
  }
}
