import type { Client, Disposable } from '@vscode-mcp/api';
import { Emitter } from '@vscode-mcp/base';
import { RECONNECT_MS, SWEEP_MS } from './delays';
import type { Terminal } from './terminal';

export const MAX_TERMINALS = 32;
export const MAX_UNNAMED_PER_AGENT = 8;
/** Closed terminals whose last output can still be read. */
export const MAX_CLOSED = 8;
/** A named terminal outlasts its client, since each call of a script is a new client. */
export const NAMED_IDLE_MS = 30 * 60_000;
const MAX_NAME_CHARS = 40;

export type Opener = (name: string) => Promise<Terminal>;

interface PooledTerminal {
  /** The agent whose unnamed runs it serves. */
  readonly owner?: string;
  /** The engine setting that it was opened under. */
  readonly engine?: string;
  /** Missing while it opens. */
  terminal?: Terminal;
  usedAt: number;
}

interface Agent {
  readonly client: Client;
  /** Where its unnamed runs go, so that its `cd` lasts. */
  home?: Terminal;
  /** The terminals that it has used, the latest first. */
  recent: Terminal[];
  disconnectedAt?: number;
}

/** The window's terminals, and which agent uses which. */
export class Pool implements Disposable {
  private readonly entries = new Map<string, PooledTerminal>();
  private readonly agents = new Map<string, Agent>();
  private readonly opened = new Emitter<Terminal>();
  /** Given up by agents, and open for the person's sake. */
  private readonly handedOver = new Set<Terminal>();
  private closed: Terminal[] = [];
  private nextSweep?: NodeJS.Timeout;
  private isDisposed = false;

  readonly onDidOpen = this.opened.event;

  constructor(private readonly isConnected: (client: Client) => boolean) {}

  list(): Terminal[] {
    return [...this.entries.values()].flatMap(({ terminal }) => terminal ?? []);
  }

  async create(client: Client, prefix: string, open: Opener): Promise<Terminal> {
    const agent = this.hearFrom(client);
    return this.giveTo(agent, await this.open(client, prefix, {}, open));
  }

  /** Where an unnamed run would go now: a free terminal that `fits`, or else a new one in `cwd`. */
  async nextUnnamed(
    client: Client,
    engine: string,
    fits: (terminal: Terminal) => boolean,
  ): Promise<{ free?: Terminal; cwd?: string }> {
    const home = this.agents.get(client.id)?.home;
    if (home?.active) await home.settle();
    const free = this.freeOf(client, engine).find(fits);
    return { free, cwd: (free ?? (home && fits(home) ? home : undefined))?.cwd };
  }

  /**
   * Hands `start` a free terminal of this agent's own, in the same turn that it was found free.
   * @param suits Whether a terminal is as good as the one that `open` would give.
   */
  async withUnnamed<T>(
    client: Client,
    engine: string,
    { suits, open }: { suits(terminal: Terminal): boolean; open: Opener },
    start: (terminal: Terminal) => T,
  ): Promise<T> {
    const agent = this.hearFrom(client);
    await Promise.all(this.freeOf(client, engine).map((each) => each.catchUpWithPerson()));
    let terminal = this.freeOf(client, engine).find(suits);
    if (!terminal) {
      const own = this.ownOf(client);
      if (own.length >= MAX_UNNAMED_PER_AGENT) this.closeOneOf(own);
      terminal = await this.open(client, nameAfter(client), { owner: client.id, engine }, open);
    }
    // A run that merely overlaps another does not move the agent; one after a job left running does.
    if (!agent.home?.active?.followers) agent.home = terminal;
    return start(this.giveTo(agent, terminal));
  }

  /**
   * The terminal of that name, else the one that this agent used last. It may have closed.
   * @param prefer Picks an earlier one of the agent's over the last.
   * @throws If there is none, with the names that there are.
   */
  find(client: Client, name?: string, prefer?: (terminal: Terminal) => unknown): Terminal {
    const recent = this.agents.get(client.id)?.recent ?? [];
    const terminal =
      name === undefined
        ? ((prefer && recent.find(prefer)) ?? recent[0])
        : (this.entries.get(name)?.terminal ?? this.closed.findLast((each) => each.name === name));
    if (terminal) return terminal;
    const problem =
      name === undefined ? 'You have no terminal yet' : `No terminal is named "${name}"`;
    throw new Error(`${problem}. ${this.choices()}`);
  }

  /** @throws If the terminal has closed, though another may have its name by now. */
  stillOpen(terminal: Terminal): Terminal {
    if (!terminal.isClosed && this.entryOf(terminal)) return terminal;
    throw new Error(`Terminal "${terminal.name}" has closed. ${this.choices()}`);
  }

  /** Makes it the agent's default terminal. */
  use(client: Client, terminal: Terminal): Terminal {
    return this.giveTo(this.hearFrom(client), terminal);
  }

  /** Closes a terminal, and forgets its output. */
  remove(terminal: Terminal): void {
    terminal.close();
    this.release(terminal);
    this.forget(terminal);
  }

  /** Takes a terminal from the agents, and leaves it open. */
  handOver(terminal: Terminal): void {
    this.release(terminal);
    this.forget(terminal);
    this.handedOver.add(terminal);
    void terminal.closed.then(() => this.handedOver.delete(terminal));
  }

  disconnectClient({ id }: Client): void {
    const agent = this.agents.get(id);
    if (!agent) return;
    agent.disconnectedAt = Date.now();
    this.sweepLater();
  }

  endClient({ id }: Client): void {
    const agent = this.agents.get(id);
    if (!agent) return;
    this.agents.delete(id);
    agent.disconnectedAt = Date.now();
    for (const { active } of agent.recent) void active?.ended.then(() => this.sweep());
    void this.sweep();
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.nextSweep);
    for (const terminal of [...this.list(), ...this.handedOver]) this.remove(terminal);
  }

  private async open(
    client: Client,
    prefix: string,
    kind: Pick<PooledTerminal, 'owner' | 'engine'>,
    open: Opener,
  ): Promise<Terminal> {
    while (this.entries.size >= MAX_TERMINALS) await this.makeRoom(client);
    let name = prefix;
    for (let suffix = 1; this.entries.has(name); suffix++) name = `${prefix}_${suffix}`;
    const entry: PooledTerminal = { ...kind, usedAt: Date.now() };
    this.entries.set(name, entry);
    const terminal = await open(name).catch((error: unknown) => {
      this.entries.delete(name);
      throw error;
    });
    entry.terminal = terminal;
    void terminal.closed.then(() => this.retire(terminal));
    if (this.isDisposed) this.remove(terminal);
    else this.opened.fire(terminal);
    return terminal;
  }

  /** Closes the spare terminals of the clients that have gone. */
  private async sweep(): Promise<void> {
    const isBack = ({ client }: Agent): boolean => this.isConnected(client);
    for (const agent of this.agents.values()) if (isBack(agent)) agent.disconnectedAt = undefined;
    const hasGone = ({ disconnectedAt = Infinity }: Agent): boolean =>
      Date.now() - disconnectedAt >= RECONNECT_MS;
    const isAbandoned = (terminal: Terminal): boolean => {
      const { owner, usedAt = Infinity } = this.entryOf(terminal) ?? {};
      const isDue = owner !== undefined || Date.now() - usedAt >= NAMED_IDLE_MS;
      return isDue && this.usersOf(terminal).every(hasGone);
    };
    for (const terminal of this.list()) await this.closeIfSpare(terminal, isAbandoned);
    const mayGo = ({ disconnectedAt }: Agent): boolean => disconnectedAt !== undefined;
    if (this.list().some((each) => !each.isPersons && this.usersOf(each).every(mayGo))) {
      this.sweepLater();
    }
  }

  private sweepLater(): void {
    if (this.isDisposed) return;
    this.nextSweep ??= setTimeout(() => {
      this.nextSweep = undefined;
      void this.sweep();
    }, SWEEP_MS).unref();
  }

  /** A client can die without a word. So its terminals go when room is needed, the stalest first. */
  private async makeRoom({ id }: Client): Promise<void> {
    const isAbandoned = (terminal: Terminal): boolean =>
      this.usersOf(terminal).every(({ client }) => client.id !== id && !this.isConnected(client));
    const stalestFirst = [...this.entries.values()].sort((a, b) => a.usedAt - b.usedAt);
    for (const { terminal } of stalestFirst) {
      if (terminal) await this.closeIfSpare(terminal, isAbandoned);
      if (this.entries.size < MAX_TERMINALS) return;
    }
    throw new Error(
      `This window has ${MAX_TERMINALS} terminals, which is the limit. Close one with terminal_close: ${this.names()}.`,
    );
  }

  private async closeIfSpare(
    terminal: Terminal,
    isAbandoned: (terminal: Terminal) => boolean,
  ): Promise<void> {
    if (!isAbandoned(terminal) || !(await terminal.isSpare()) || !isAbandoned(terminal)) return;
    terminal.close();
    this.retire(terminal);
  }

  /** A free terminal here does not suit: it has another engine, shell or directory. */
  private closeOneOf(own: PooledTerminal[]): void {
    const terminals = own.flatMap(({ terminal }) => terminal ?? []);
    const spare = terminals.find((each) => each.isFree() && !each.isPersons && !each.hasJobs);
    if (spare) return this.remove(spare);
    const names = terminals.map(({ name }) => name).join(', ');
    throw new Error(
      `All ${MAX_UNNAMED_PER_AGENT} of your unnamed terminals are busy, which is the limit${names && ` (${names})`}. Wait for one, or make another with terminal_create.`,
    );
  }

  /** The agent's unnamed terminals that would take a command, its home first. */
  private freeOf(client: Client, engine: string): Terminal[] {
    const home = this.agents.get(client.id)?.home;
    return this.ownOf(client)
      .flatMap((entry) => (entry.engine === engine && entry.terminal) || [])
      .filter((terminal) => terminal.isFree())
      .sort((a, b) => Number(b === home) - Number(a === home));
  }

  private ownOf({ id }: Client): PooledTerminal[] {
    return [...this.entries.values()].filter(({ owner }) => owner === id);
  }

  private usersOf(terminal: Terminal): Agent[] {
    return [...this.agents.values()].filter(({ recent }) => recent.includes(terminal));
  }

  private entryOf(terminal: Terminal): PooledTerminal | undefined {
    const entry = this.entries.get(terminal.name);
    return entry?.terminal === terminal ? entry : undefined;
  }

  /** Keeps the output of a terminal that has closed. */
  private retire(terminal: Terminal): void {
    if (!this.release(terminal)) return;
    this.closed.push(terminal);
    if (this.closed.length > MAX_CLOSED) this.forget(this.closed[0]!);
  }

  private release(terminal: Terminal): boolean {
    return this.entryOf(terminal) !== undefined && this.entries.delete(terminal.name);
  }

  private forget(terminal: Terminal): void {
    this.closed = this.closed.filter((each) => each !== terminal);
    for (const agent of this.agents.values()) {
      agent.recent = agent.recent.filter((each) => each !== terminal);
      if (agent.home === terminal) agent.home = undefined;
    }
  }

  /** Only the start of a call shows that its client is there: it may leave as a terminal opens. */
  private hearFrom(client: Client): Agent {
    const agent = this.agents.get(client.id) ?? { client, recent: [] };
    this.agents.set(client.id, agent);
    agent.disconnectedAt = undefined;
    return agent;
  }

  private giveTo(agent: Agent, terminal: Terminal): Terminal {
    agent.recent = [terminal, ...agent.recent.filter((each) => each !== terminal)];
    const entry = this.entryOf(terminal);
    if (entry) entry.usedAt = Date.now();
    if (agent.disconnectedAt !== undefined) this.sweepLater();
    return terminal;
  }

  private names(): string {
    return this.list()
      .map(({ name }) => name)
      .join(', ');
  }

  private choices(): string {
    const names = this.names();
    return `${names ? `Terminals: ${names}.` : 'There are no terminals.'} terminal_create makes one, as does terminal_run with no terminal_name.`;
  }
}

/** One word, which an agent can pass back and which no label reads as an icon or a link. */
function nameAfter({ name }: Client): string {
  const words = name.match(/[\p{L}\p{N}._]+/gu) ?? ['agent'];
  return [...words.join('-')].slice(0, MAX_NAME_CHARS).join('');
}
