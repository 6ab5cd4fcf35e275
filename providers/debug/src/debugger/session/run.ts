import type { CallContext, Client } from '@vscode-mcp/api';
import { Emitter, RecentMap } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { DebugSession } from 'vscode';
import {
  announcedExitCode,
  isNodeDebugger,
  LaunchedProcess,
  withoutInspectorNoise,
} from '../../internals/js-debug';
import { Adapter, RESUMING } from './adapter';
import { announcedExit, exitAfter, isChatter, isLldb, signalOf, type Exit } from './native';
import { OutputLog, type OutputExcerpt } from './output-log';
import { tick, type Stop } from './pauses';

const MAX_ENDED_CHILDREN = 50;
const MAX_READERS = 32;

export interface RunStop {
  readonly run: DebugRun;
  readonly adapter: Adapter;
  readonly stop: Stop;
}

/** A debug session with the child sessions that it opened: to an agent, one program. */
export class DebugRun {
  readonly output = new OutputLog();
  readonly startedAt = Date.now();
  readonly startOrder = tick();
  readonly root: Adapter;
  /** The root first. */
  adapters: Adapter[] = [];
  stopOrder = 0;
  endOrder = 0;
  endReported = false;
  hitBreakpoint = false;
  usesTerminal = false;
  /** The agent whose program this is. The person's has none. */
  owner?: Client;
  /** The agent that last set it going, until the person steps, continues or pauses it. */
  driver?: Client;
  /** One call takes it from start to end, with breakpoints of its own. */
  isTraced = false;
  /** Where it is the session of a test: how that came out, once it has ended. */
  testReport?: (call: CallContext) => Promise<string>;
  private reportedExit: Exit = {};
  /** The signal of the latest stop, if it was at one. */
  private lastSignal?: string;
  private childCount = 0;
  private readonly launched?: LaunchedProcess;
  private readonly readPositions = new RecentMap<string, number>(MAX_READERS);
  private readonly changes = new Emitter();
  readonly onDidChange = this.changes.event;

  constructor(
    readonly id: string,
    session: DebugSession,
  ) {
    this.root = this.adopt(new Adapter(id, session));
    if (isNodeDebugger(session.type) && !this.isAttached) this.launched = new LaunchedProcess();
  }

  get name(): string {
    return this.root.session.name;
  }

  get label(): string {
    return `${this.id} ${JSON.stringify(this.name)}`;
  }

  /** The label, with a state and, for somebody else's session, whose it is. */
  labelFor(client: Client, state?: string): string {
    const isOwn = this.owner?.id === client.id;
    const whose = this.owner ? `started by ${this.owner.name}` : "the user's";
    const notes = [state, !isOwn && whose].filter(Boolean).join(', ');
    return notes ? `${this.label} (${notes})` : this.label;
  }

  get failedToStart(): boolean {
    return Boolean(this.root.failure) && !this.root.started;
  }

  /** js-debug is starting the program, which takes it a moment. */
  get isSpawning(): boolean {
    const { greeted, started, failure, ended } = this.root;
    return this.launched !== undefined && greeted && !(started || failure || ended);
  }

  get isAttached(): boolean {
    return this.root.session.configuration.request === 'attach';
  }

  /** Output can follow the end of either a parent or a child, so all must have ended. */
  get ended(): boolean {
    return this.endOrder > 0;
  }

  get live(): Adapter[] {
    return this.adapters.filter((adapter) => !adapter.ended);
  }

  /** Oldest first. */
  get paused(): RunStop[] {
    return this.adapters
      .flatMap((adapter) => adapter.pauses.all.map((stop) => ({ run: this, adapter, stop })))
      .sort((a, b) => a.stop.order - b.stop.order);
  }

  /** Known only where this process launched the program. */
  get processId(): number | undefined {
    return this.launched?.child?.pid;
  }

  get exit(): Exit {
    const child = this.launched?.child;
    return {
      code: child?.exitCode ?? this.reportedExit.code,
      signal: child?.signalCode ?? this.reportedExit.signal,
    };
  }

  /** Whether the debugger passes on only what the program prints through `console`. */
  get capturesConsoleOnly(): boolean {
    const { type, configuration } = this.root.session;
    return isNodeDebugger(type) && configuration.outputCapture !== 'std';
  }

  addChild(session: DebugSession): Adapter {
    const [, ...children] = this.adapters;
    const forgotten = children.filter(({ ended }) => ended).slice(1, -MAX_ENDED_CHILDREN);
    this.adapters = this.adapters.filter((adapter) => !forgotten.includes(adapter));
    return this.adopt(new Adapter(`${this.id}.${++this.childCount}`, session));
  }

  /** The output that this client has not been given yet. */
  takeNewOutput(clientId: string): OutputExcerpt {
    const excerpt = this.output.since(this.readPositions.get(clientId));
    this.readPositions.set(clientId, this.output.end);
    return excerpt;
  }

  private adopt(adapter: Adapter): Adapter {
    this.adapters.push(adapter);
    adapter.onDidSend((message) => this.observe(adapter, message));
    adapter.onWillReceive(({ request: { command }, isOurs }) => {
      if (!isOurs && (RESUMING.has(command) || command === 'pause')) this.driver = undefined;
    });
    adapter.onDidChange(() => {
      if (!this.ended && this.adapters.every(({ ended }) => ended)) {
        this.endOrder = tick();
        this.launched?.dispose();
      }
      this.changes.fire();
    });
    return adapter;
  }

  private observe(adapter: Adapter, message: DebugProtocol.ProtocolMessage): void {
    const { type, command, event, body } = message as Partial<DebugProtocol.Response> &
      Partial<DebugProtocol.Event>;
    if (type === 'request' && command === 'runInTerminal') this.usesTerminal = true;
    if (event === 'exited' && adapter === this.root) {
      const wasKilled = adapter.interrupted && isLldb(adapter.session.type);
      this.reportedExit = exitAfter(wasKilled ? 'SIGKILL' : this.lastSignal, body?.exitCode);
    }
    if (event === 'output' && typeof body?.output === 'string') this.record(adapter, body);
    if (event === 'stopped') {
      this.stopOrder = tick();
      this.lastSignal = signalOf(body ?? {});
      // delve stops at a panic through a breakpoint of its own.
      const namesOne = body?.reason !== 'exception' && body?.hitBreakpointIds?.length > 0;
      this.hitBreakpoint ||= /breakpoint/.test(body?.reason) || namesOne;
    }
  }

  private record(adapter: Adapter, { category, output }: DebugProtocol.OutputEvent['body']): void {
    if (category === 'telemetry') return;
    const stream = category === 'stdout' || category === 'stderr' ? category : 'debugger';
    if (stream === 'debugger') {
      this.reportedExit = announcedExit(output) ?? this.reportedExit;
      if (isChatter(output)) return;
    }
    // lldb sends all of the program's output as stdout, and can crash while it shuts down.
    if (stream === 'stderr' && adapter.finishing && isLldb(adapter.session.type)) return;
    if (this.launched && adapter === this.root) {
      if (stream === 'debugger' && this.launched.recognise(output)) return;
      if (stream === 'stderr') {
        const code = this.capturesConsoleOnly ? announcedExitCode(output) : undefined;
        if (code !== undefined) return void (this.reportedExit = { code });
        output = withoutInspectorNoise(output);
      }
    }
    this.output.append(stream, output);
  }
}
