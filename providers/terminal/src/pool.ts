import type { Client, Disposable } from '@vscode-mcp/api';
import type { Terminal } from './terminal';

export const MAX_TERMINALS = 32;
export const MAX_UNNAMED_PER_AGENT = 8;
/** Closed terminals whose last output can still be read. */
export const MAX_CLOSED = 8;

export type Opener = (name: string) => Promise<Terminal>;

interface Entry {
  /** The agent whose unnamed runs it serves. */
  readonly owner?: string;
  /** The engine setting that it was opened under. */
  readonly engine?: string;
  /** Missing while it opens. */
  terminal?: Terminal;
}

interface Agent {
  /** Where its unnamed runs go, so that its `cd` lasts. */
  home?: Terminal;
  /** The terminals that it has used, the latest first. */
  recent: Terminal[];
}

/** The window's terminals, and which agent uses which. */
export class Pool implements Disposable {
  private readonly entries = new Map<string, Entry>();
  private readonly agents = new Map<string, Agent>();
  private closed: Terminal[] = [];
  private isDisposed = false;

  list(): Terminal[] {
    return [...this.entries.values()].flatMap(({ terminal }) => terminal ?? []);
  }

  async create(client: Client, prefix: string, open: Opener): Promise<Terminal> {
    return this.use(client, await this.open(prefix, {}, open));
  }

  /**
   * Hands `start` an idle terminal of this agent's own, in the same turn that it was found idle.
   * @param open Is told where the agent's last run left off.
   */
  async withUnnamed<T>(
    client: Client,
    engine: string,
    open: (name: string, cwd?: string) => Promise<Terminal>,
    start: (terminal: Terminal) => T,
  ): Promise<T> {
    const agent = this.agentOf(client);
    if (agent.home?.active) await agent.home.settle();
    const own = [...this.entries.values()].filter(({ owner }) => owner === client.id);
    const suited = own.flatMap((entry) => (entry.engine === engine && entry.terminal) || []);
    const idle = suited.filter((each) => !each.isClosed && !each.checkBusy());
    let terminal = idle.find((each) => each === agent.home) ?? idle[0];
    if (!terminal) {
      if (own.length >= MAX_UNNAMED_PER_AGENT) this.makeRoom(own);
      const entry = { owner: client.id, engine };
      terminal = await this.open('agent', entry, (name) => open(name, agent.home?.cwd));
    }
    // A run that merely overlaps another does not move the agent; one after a job left running does.
    if (!agent.home?.active?.followers) agent.home = terminal;
    return start(this.use(client, terminal));
  }

  /**
   * The terminal of that name, else the one that this agent used last. It may have closed.
   * @param prefer Picks an earlier one of the agent's over the last.
   * @throws If there is none, with the names that there are.
   */
  find(client: Client, name?: string, prefer?: (terminal: Terminal) => unknown): Terminal {
    const { recent } = this.agentOf(client);
    const terminal =
      name === undefined
        ? ((prefer && recent.find(prefer)) ?? recent[0])
        : (this.entries.get(name)?.terminal ?? this.closed.findLast((each) => each.name === name));
    if (terminal) return this.use(client, terminal);
    const problem =
      name === undefined ? 'You have no terminal yet' : `No terminal is named "${name}"`;
    throw new Error(`${problem}. ${this.choices()}`);
  }

  /** As `find`, for a terminal that must still be open. */
  findOpen(...query: Parameters<Pool['find']>): Terminal {
    const terminal = this.find(...query);
    if (!terminal.isClosed) return terminal;
    throw new Error(`Terminal "${terminal.name}" has closed. ${this.choices()}`);
  }

  /** Closes a terminal, and forgets its output. */
  remove(terminal: Terminal): void {
    terminal.close();
    this.release(terminal);
    this.forget(terminal);
  }

  /** An agent's unnamed terminals end with it, once they are idle. */
  endClient({ id }: Client): void {
    this.agents.delete(id);
    for (const { owner, terminal } of [...this.entries.values()]) {
      if (owner !== id || !terminal) continue;
      void Promise.resolve(terminal.active?.ended).then(() => {
        if (!this.agents.has(id)) this.remove(terminal);
      });
    }
  }

  dispose(): void {
    this.isDisposed = true;
    for (const terminal of this.list()) this.remove(terminal);
  }

  private async open(prefix: string, entry: Entry, open: Opener): Promise<Terminal> {
    if (this.entries.size >= MAX_TERMINALS) {
      throw new Error(
        `This window has ${MAX_TERMINALS} terminals, which is the limit. Close one with terminal_close: ${this.names()}.`,
      );
    }
    let name = prefix;
    for (let suffix = 1; this.entries.has(name); suffix++) name = `${prefix}_${suffix}`;
    this.entries.set(name, entry);
    const terminal = await open(name).catch((error: unknown) => {
      this.entries.delete(name);
      throw error;
    });
    entry.terminal = terminal;
    void terminal.closed.then(() => {
      if (!this.release(terminal)) return;
      this.closed.push(terminal);
      if (this.closed.length > MAX_CLOSED) this.forget(this.closed[0]!);
    });
    if (this.isDisposed) this.remove(terminal);
    return terminal;
  }

  /** An idle terminal here was opened under another engine setting. */
  private makeRoom(own: Entry[]): void {
    const spare = own.find(({ terminal }) => terminal && !terminal.active)?.terminal;
    if (spare) return this.remove(spare);
    const names = own.flatMap(({ terminal }) => terminal?.name ?? []).join(', ');
    throw new Error(
      `All ${MAX_UNNAMED_PER_AGENT} of your unnamed terminals are busy, which is the limit${names && ` (${names})`}. Wait for one, or make another with terminal_create.`,
    );
  }

  private release(terminal: Terminal): boolean {
    const { name } = terminal;
    return this.entries.get(name)?.terminal === terminal && this.entries.delete(name);
  }

  private forget(terminal: Terminal): void {
    this.closed = this.closed.filter((each) => each !== terminal);
    for (const agent of this.agents.values()) {
      agent.recent = agent.recent.filter((each) => each !== terminal);
      if (agent.home === terminal) agent.home = undefined;
    }
  }

  private use(client: Client, terminal: Terminal): Terminal {
    const agent = this.agentOf(client);
    agent.recent = [terminal, ...agent.recent.filter((each) => each !== terminal)];
    return terminal;
  }

  private agentOf({ id }: Client): Agent {
    if (!this.agents.has(id)) this.agents.set(id, { recent: [] });
    return this.agents.get(id)!;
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
