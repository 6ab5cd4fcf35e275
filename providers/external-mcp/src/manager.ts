import type { Disposable, Tool } from '@vscode-mcp/api';
import { within } from '@vscode-mcp/base';
import { FIRST_RESOURCES_MS, TIMINGS, type Timings } from './delays';
import type { Need } from './needs';
import { Vault } from './access/vault';
import { Configuration } from './config/configuration';
import type { Definition } from './config/definitions';
import { AWAITING_CONSENT, ConsentGate } from './consent-gate';
import { ResourcesAndPrompts } from './resources-and-prompts';
import { Questions } from './questions';
import { notRunning, Server, type ServerContext } from './server';
import { toStatusItems, type Overview } from './status';
import { mayBeToolOf } from './tool-names';
import { ToolSet } from './tool-set';
import type { Window } from './window';

/** The external servers of one window. */
export class Manager {
  private readonly configuration: Configuration;
  private readonly consent: ConsentGate;
  private servers = new Map<string, Server>();
  private phase: 'idle' | 'active' | 'disposed' = 'idle';
  private firstStart?: Promise<unknown>;
  readonly resourcesAndPrompts = new ResourcesAndPrompts(
    () => this.started(FIRST_RESOURCES_MS),
    ({ definition }, client) => definition.isRunByEditor && client.name === this.editorName,
  );
  private readonly toolSet = new ToolSet(this.resourcesAndPrompts, () => this.editorName);
  private readonly shared: ServerContext;
  private offered?: readonly Tool[];
  private folders?: string;
  private publishing?: NodeJS.Immediate;
  private quiet?: NodeJS.Timeout;
  private readonly editing: Disposable;

  constructor(
    private readonly window: Window,
    private readonly timings: Timings = TIMINGS,
  ) {
    this.configuration = new Configuration(window, () => {
      this.reconcile();
      this.askWhenQuiet();
    });
    this.editing = window.onDidChangeEditing(() => this.askWhenQuiet());
    const latest = (): Configuration['definitions'] => this.configuration.definitions;
    this.consent = new ConsentGate(window, latest, (granted = []) => {
      this.reconcile();
      void this.askForInputs(granted);
    });
    const onChange = (): void => this.publish();
    this.shared = {
      window,
      timings,
      onChange,
      vault: new Vault(window.secrets),
      questions: new Questions(window, timings.questionMs, onChange),
      isSoleEntryAt: async (url, server) => {
        const others = [...this.servers.values()].filter((other) => other !== server);
        return !(await Promise.all(others.map(({ needs }) => needs.signInUrl()))).includes(url);
      },
      onUpdate: (server, uri) => this.resourcesAndPrompts.updated(server, uri),
    };
    this.shared.vault.onDidChange((key) => void this.followVault(key));
  }

  /** The first call starts the servers, and waits up to `waitMs` for them. No other waits. */
  async tools(waitMs: number): Promise<readonly Tool[]> {
    await this.started(waitMs);
    this.offered = this.currentTools();
    return this.offered;
  }

  /** Reads the configuration, and starts nothing that has not been asked for. */
  async inspect(): Promise<Overview> {
    await this.configuration.read();
    return this.overview();
  }

  /** Restarts every server and asks again after a refusal. It waits for neither. */
  async reload(): Promise<void> {
    for (const server of this.servers.values()) server.restart();
    await this.review();
  }

  /** Asks now about the servers that lack consent, whatever was answered before. */
  async review(): Promise<void> {
    await this.consent.forgetRefusal();
    await this.activate();
    void this.consent.ask(true);
  }

  /** For an agent that calls a tool of a server that has none on offer. */
  explainMissing(toolName: string): string | undefined {
    const server = this.overview().servers.find(
      ({ definition, tools }) => tools.length === 0 && mayBeToolOf(definition.name, toolName),
    );
    if (!server || server.state.kind === 'running') return undefined;
    const { definition, state } = server;
    const subject = `The MCP server "${definition.name}"`;
    const obstacle = this.consent.obstacle(definition);
    if (obstacle === AWAITING_CONSENT)
      return `${subject} is waiting for the user's consent, so nothing was called. Ask them to give it in the editor, then call again.`;
    if (obstacle)
      return `${subject} lacks the user's consent, so nothing was called. To be asked again, they can run "Reload External Servers".`;
    return notRunning(definition.name, state);
  }

  async restart(id: string): Promise<void> {
    const server = this.servers.get(id);
    server?.restart();
    await (server && this.consent.obstacle(server.definition) ? this.review() : this.activate());
  }

  /** The person gives a server what it waits for. */
  async attend(id: string): Promise<void> {
    await this.servers.get(id)?.attend();
  }

  /** Signs out of a server, or forgets its inputs, in every window. */
  async forget(id: string, need: Need): Promise<void> {
    await this.servers.get(id)?.needs.forget(need);
  }

  /** Resolves when no process is left. */
  async dispose(): Promise<void> {
    this.phase = 'disposed';
    this.configuration.dispose();
    this.editing.dispose();
    this.shared.vault.dispose();
    for (const server of this.servers.values()) server.needs.stop();
    clearTimeout(this.quiet);
    clearImmediate(this.publishing);
    await Promise.all([...this.servers.values()].map((server) => server.stop('It was stopped.')));
  }

  private get editorName(): string {
    return this.window.settings().editor.name;
  }

  private started(waitMs: number): Promise<unknown> {
    return (this.firstStart ??= within(this.startAll(), waitMs));
  }

  /** The person has just clicked in our dialog, so the keys are ours to take. */
  private async askForInputs(granted: readonly Definition[]): Promise<void> {
    const servers = granted
      .flatMap(({ id }) => this.servers.get(id) ?? [])
      .filter(({ needs }) => needs.inputs.length > 0);
    for (const server of servers) server.expectAttention('input');
    for (const server of servers) if (await server.needs.meet('input')) void server.retry();
  }

  /** Any window may have stored or removed it. */
  private async followVault(key: string): Promise<void> {
    const isGone = (await this.shared.vault.read(key)) === undefined;
    for (const server of this.servers.values()) {
      if (!server.needs.dependsOn(key)) continue;
      void server.followSignIn();
      if (isGone) server.restartAfresh();
      else if (server.need) void server.retry();
    }
  }

  /** From now on, each reading of the configuration starts what it may and asks about the rest. */
  private activate(): Promise<void> {
    if (this.phase === 'idle') this.phase = 'active';
    return this.configuration.read();
  }

  private askWhenQuiet(): void {
    clearTimeout(this.quiet);
    if (this.phase === 'active')
      this.quiet = setTimeout(() => void this.consent.ask(), this.timings.quietMs);
  }

  private async startAll(): Promise<void> {
    await this.activate();
    await this.consent.ask();
    await this.startAllowed();
  }

  /** Makes the servers match the definitions. One whose entry is the same is left alone. */
  private reconcile(): void {
    if (this.phase === 'disposed') return;
    const earlier = this.servers;
    const definitions = this.consent.definitions();
    const current = new Set(definitions.map(({ fingerprint }) => fingerprint));
    const outdated = [...earlier.values()].filter(
      (old) => !current.has(old.definition.fingerprint),
    );
    for (const server of outdated) server.needs.stop();
    const stopping = outdated.map((server) => server.stop('Its entry has changed.'));
    const vacated = stopping.length > 0 ? Promise.all(stopping) : undefined;

    this.servers = new Map();
    for (const definition of definitions) {
      let server = earlier.get(definition.id);
      if (server?.definition.fingerprint !== definition.fingerprint) {
        server = new Server(definition, this.shared, vacated);
      }
      // The same entry may have moved to another file.
      server.definition = definition;
      this.servers.set(definition.id, server);
    }
    this.resourcesAndPrompts.setServers([...this.servers.values()]);
    this.announceFolders();
    this.publish();
    void this.startAllowed();
  }

  private async startAllowed(): Promise<void> {
    if (this.phase !== 'active') return;
    const allowed = [...this.servers.values()].filter(
      ({ definition }) => !this.consent.obstacle(definition),
    );
    await Promise.all(allowed.map((server) => server.start()));
  }

  private announceFolders(): void {
    const folders = JSON.stringify(this.window.settings().folders);
    if (folders === this.folders) return;
    this.folders = folders;
    for (const server of this.servers.values()) server.running?.announceFolders();
  }

  /** Changes made in one turn are told once. */
  private publish(): void {
    if (this.phase === 'disposed') return;
    this.publishing ??= setImmediate(() => {
      this.publishing = undefined;
      this.window.setStatus(toStatusItems(this.overview()));
      this.resourcesAndPrompts.publish((list) => this.window.announce(list));
      if (!this.offered || this.offered === this.currentTools()) return;
      // Whoever asks next gets all the changes until then.
      this.offered = undefined;
      this.window.announce('tools');
    });
  }

  private currentTools(): readonly Tool[] {
    return this.toolSet.update([...this.servers.values()], this.window.settings().maxListedTools);
  }

  private overview(): Overview {
    const servers = [...this.servers.values()].map((server) => {
      const { definition, state, offers, need, lastLines, isSignedIn } = server;
      const { tools = [] } = offers;
      const { plan } = definition;
      const obstacle = this.phase === 'active' && this.consent.obstacle(definition);
      if (plan.kind !== 'run') return { definition, tools, state: plan };
      return {
        definition,
        tools,
        need,
        lastLines,
        isSignedIn,
        state: obstacle ? { kind: 'off' as const, reason: obstacle } : state,
      };
    });
    const questions = [...this.shared.questions.open];
    return { servers, questions, problems: this.configuration.problems };
  }
}
