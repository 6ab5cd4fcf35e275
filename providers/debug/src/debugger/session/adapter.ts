import { Emitter, RecentMap, TIMED_OUT, until, within } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { DebugSession } from 'vscode';
import { QUICK_ANSWER_MS, REQUEST_TIMEOUT_MS } from '../../delays';
import { OURS, turnIntoEvent, type EventContent } from '../../internals/debug-messages';
import { Bindings } from './bindings';
import { signalOf } from './native';
import { Pauses, type PendingResume } from './pauses';

const MAX_PENDING_REQUESTS = 1000;

export const RESUMING = new Set(
  'continue next stepIn stepOut stepBack reverseContinue goto restartFrame restart'.split(' '),
);
const SETTING_BREAKPOINTS = new Set(['setBreakpoints', 'setFunctionBreakpoints']);
const STEPPING = new Set('next stepIn stepOut stepBack'.split(' '));
const MAY_ASSIGN = /(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--|[(`]/;
export const STARTING = new Set(['initialize', 'launch', 'attach']);

export interface SentRequest {
  readonly request: DebugProtocol.Request;
  /** It is this extension's, and not the editor's or another extension's. */
  readonly isOurs: boolean;
}

export interface AnsweredRequest extends SentRequest {
  readonly response: DebugProtocol.Response;
}

/** An event for the editor, or nothing if it no longer holds. */
export type EventForEditor = () => EventContent | undefined;

interface PendingRequest extends SentRequest {
  readonly resume?: PendingResume;
  readonly toEvent?: EventForEditor;
}

/**
 * One connection between the editor and a debug adapter. Its state follows from the messages
 * that pass, so it is the same whether an agent or the person is driving. Listeners see each
 * message on its way, and what they change in it is what arrives.
 */
export class Adapter {
  readonly pauses = new Pauses();
  readonly bindings = new Bindings();
  capabilities: DebugProtocol.Capabilities = {};
  /** The editor has sent `initialize`, and will go on to launch or attach. */
  greeted = false;
  /** The adapter has accepted the launch or attach. */
  started = false;
  ended = false;
  /** Somebody ended the session before the program had ended. */
  interrupted = false;
  /** Why it could not start, or broke down. */
  failure?: string;
  hasThreads = false;
  /** The program has ended, or is being ended. */
  finishing = false;
  private ownBreakpointRequests = 0;
  private readonly queuedEvents: { toEvent: EventForEditor; args?: object }[] = [];
  private editorAwaitsAnswers = false;
  private readonly pending = new RecentMap<number, PendingRequest>(MAX_PENDING_REQUESTS);
  private readonly changes = new Emitter();
  private readonly messages = new Emitter<DebugProtocol.ProtocolMessage>();
  private readonly editorRequests = new Emitter<SentRequest>();
  private readonly answers = new Emitter<AnsweredRequest>();
  readonly onDidChange = this.changes.event;
  /** The adapter's events and requests. */
  readonly onDidSend = this.messages.event;
  readonly onWillReceive = this.editorRequests.event;
  readonly onDidAnswer = this.answers.event;

  constructor(
    readonly id: string,
    readonly session: DebugSession,
  ) {}

  /** As `request`, with no time limit. It gives nothing if the session ends first. */
  send<Response extends DebugProtocol.Response>(
    command: string,
    args?: object,
  ): Thenable<Response['body'] | undefined> {
    return this.session.customRequest(command, { [OURS]: {}, ...args });
  }

  /** @throws The adapter's refusal, or if it does not answer in time. */
  async request<Response extends DebugProtocol.Response>(
    command: string,
    args?: object,
  ): Promise<NonNullable<Response['body']>> {
    const body = await within(this.send<Response>(command, args), REQUEST_TIMEOUT_MS);
    if (body !== TIMED_OUT) return body ?? ({} as NonNullable<Response['body']>);
    throw new Error(
      `The debugger did not answer "${command}" within ${REQUEST_TIMEOUT_MS / 1000} s. ` +
        'It may be busy with an evaluation. Try again, or call debug_stop.',
    );
  }

  /** Gives the editor an event as if from the adapter, in place of its answer to `command`. */
  async tellEditor(toEvent: EventForEditor, command = 'threads', args?: object): Promise<void> {
    if (this.finishing || this.ended) return;
    let isTold = false;
    this.queuedEvents.push({ toEvent: () => ((isTold = true), toEvent()), args });
    this.session.customRequest(command, { [OURS]: 'event' }).then(undefined, () => {});
    await until(this.onDidChange, () => isTold || this.ended, QUICK_ANSWER_MS);
  }

  async resume(command: string, threadId: number): Promise<void> {
    await this.request(command, { threadId }).catch((error) => {
      // A program that ends at once can take the answer with it.
      if (!this.finishing && !this.ended) throw error;
    });
  }

  async threads(): Promise<DebugProtocol.Thread[]> {
    return (await this.request<DebugProtocol.ThreadsResponse>('threads')).threads ?? [];
  }

  /** Replaces a file's breakpoints in this session alone. `bindings` has the answer. */
  async setBreakpoints(path: string, breakpoints: DebugProtocol.SourceBreakpoint[]): Promise<void> {
    this.ownBreakpointRequests++;
    const args = { source: {}, breakpoints, lines: breakpoints.map(({ line }) => line) };
    // A remote window would take the path for one on the person's own machine, and respell it.
    await this.request('setBreakpoints', { ...args, [OURS]: { source: { path } } }).catch(
      () => undefined,
    );
    this.ownBreakpointRequests--;
    this.changes.fire();
  }

  get isSettingBreakpoints(): boolean {
    if (this.ownBreakpointRequests > 0) return true;
    return [...this.pending.values()].some(({ request }) =>
      /^set\w*Breakpoints$/.test(request.command),
    );
  }

  fromEditor(message: DebugProtocol.ProtocolMessage): void {
    if (message.type !== 'request') return;
    const request = message as DebugProtocol.Request;
    const { command, seq } = request;
    const isOurs = request.arguments?.[OURS] !== undefined;
    const queued = request.arguments?.[OURS] === 'event' ? this.queuedEvents.shift() : undefined;
    if (isOurs) {
      const { [OURS]: late, ...args } = request.arguments;
      request.arguments = queued ? queued.args : { ...args, ...late };
    }
    const resume = RESUMING.has(command)
      ? this.pauses.request(request.arguments?.threadId)
      : undefined;
    this.pending.set(seq, { request, isOurs, resume, toEvent: queued?.toEvent });
    this.pauses.handles.mayHaveAssigned ||= mayAssign(request);
    this.greeted ||= command === 'initialize';
    if (command === 'terminate' || command === 'disconnect') {
      this.interrupted ||= !this.finishing;
      this.finishing = true;
    }
    this.editorRequests.fire({ request, isOurs });
    this.changes.fire();
  }

  fromAdapter(message: DebugProtocol.ProtocolMessage): void {
    if (this.ended) return;
    if (message.type === 'response') {
      this.onResponse(message as DebugProtocol.Response);
    } else {
      if (message.type === 'event') this.onEvent(message as DebugProtocol.Event);
      this.messages.fire(message);
    }
    this.changes.fire();
  }

  /** The connection broke. After the program's end that is how many adapters say goodbye. */
  lose(reason: string): void {
    if (!this.finishing && !this.ended) this.failure ??= reason;
    this.end();
  }

  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.pauses.resume();
    this.pending.clear();
    this.changes.fire();
  }

  private onResponse(response: DebugProtocol.Response): void {
    const pending = this.pending.get(response.request_seq);
    if (!pending) return;
    const { request, isOurs, resume, toEvent } = pending;
    this.pending.delete(response.request_seq);
    if (toEvent) {
      const event = toEvent();
      if (!event) return;
      this.editorAwaitsAnswers = true;
      return turnIntoEvent(response, event);
    }
    if (SETTING_BREAKPOINTS.has(request.command)) this.bindings.record(request, response);

    if (!response.success) {
      resume?.refused();
      if (STARTING.has(request.command) && !this.interrupted)
        this.failure ??= refusalOf(response as DebugProtocol.ErrorResponse);
    } else if (request.command === 'initialize') {
      this.capabilities = { ...this.capabilities, ...response.body };
    } else if (STARTING.has(request.command)) {
      this.started = true;
    } else if (request.command === 'threads') {
      this.hasThreads = response.body?.threads?.length > 0;
    } else if (request.command === 'continue' && response.body?.allThreadsContinued !== false) {
      resume?.resumedAll();
    } else if (STEPPING.has(request.command) && !request.arguments?.singleThread) {
      resume?.stepped();
    }
    this.answers.fire({ request, isOurs, response });
    // The editor would first wait half a second for the answers that became events.
    if (request.command === 'disconnect' && this.editorAwaitsAnswers) this.end();
  }

  private onEvent({ event, body = {} }: DebugProtocol.Event): void {
    switch (event) {
      case 'stopped':
        // lldb pauses a program with a signal, and calls that an exception.
        return this.pauses.stop(signalOf(body) === 'SIGSTOP' ? { ...body, reason: 'pause' } : body);
      case 'continued':
        return this.pauses.resume(body.allThreadsContinued === false ? body.threadId : undefined);
      case 'thread':
        this.hasThreads = true;
        if (body.reason === 'exited' && this.pauses.causedBy(body.threadId)) {
          this.pauses.resume(body.threadId);
        }
        return;
      case 'breakpoint':
        return this.bindings.update(body.breakpoint ?? {});
      case 'capabilities':
        this.capabilities = { ...this.capabilities, ...body.capabilities };
        return;
      case 'exited':
      case 'terminated':
        this.finishing = true;
        return this.pauses.resume();
    }
  }
}

export function mayAssign({ command, arguments: args }: DebugProtocol.Request): boolean {
  if (command === 'evaluate') return MAY_ASSIGN.test(args?.expression ?? '');
  return command === 'setVariable' || command === 'setExpression';
}

function refusalOf({ command, message, body }: DebugProtocol.ErrorResponse): string {
  const detail = body?.error?.format?.replace(
    /{([^}]+)}/g,
    (whole, name: string) => body.error?.variables?.[name] ?? whole,
  );
  return detail ?? message ?? `The debugger refused "${command}".`;
}
