import type { Disposable } from '@vscode-mcp/api';
import { isInside, realPath, RecentMap, type ChangedFile, type Deadline } from '@vscode-mcp/base';
import { homedir } from 'node:os';
import { DELAY_MS } from '../delays';
import { Baseline, type Side } from '../disk/baseline';
import { unkept, type Version } from '../disk/version';
import { canWatch } from '../disk/watches';
import type { Store } from '../store/store';
import { addFolders, addToTurn, type LoggedChange } from './add-to-turn';
import { Agent } from './agent';
import { filesToCheck } from './files-to-check';
import { FolderLog, type Ending, type ToolRun, type Work } from './folder-log';
import type { Place } from './places';

export interface LogOptions {
  /** Whether old bytes and turns go into the store. The check works without. */
  isKeeping(): boolean;
  gitProgram(): string;
  isPrivate(file: string): boolean;
  warn(error: unknown): void;
  canWatch?(root: string): boolean;
}

const MAX_AGENTS = 200;

/** The key of the work that a tool has left running. */
export const keyAfter = (toolKey: string): string => `after ${toolKey}`;

/** The one log of a window: which files changed, from what bytes, by whom, in which checkout. */
export class ChangeLog implements Disposable {
  private readonly agents = new RecentMap<string, Agent>(MAX_AGENTS);
  private readonly folders = new Map<string, { log: FolderLog; timer: NodeJS.Timeout }>();
  /** By agent and root, what the check has not been given yet. */
  private readonly unchecked = new WeakMap<Agent, Map<string, Map<string, ChangedFile>>>();

  constructor(
    private readonly store: Store,
    private readonly options: LogOptions,
  ) {}

  agent(key: string, client: string): Agent {
    const unfinished = (): ConstructorParameters<typeof Agent>[2] =>
      this.store.turns.refresh().all.filter((turn) => turn.agent === key && !turn.hasEnded);
    const agent = this.agents.get(key) ?? new Agent(key, client, unfinished());
    this.agents.set(key, agent);
    return agent;
  }

  knownAgent(key: string): Agent | undefined {
    return this.agents.get(key);
  }

  /** The tools that are running at these places. */
  runsAt(places: readonly Place[]): ToolRun[] {
    return places.flatMap(({ root }) => this.folders.get(root)?.log.runs ?? []);
  }

  /** Has the files known before the first tool needs them. Nobody waits for that. */
  async beginTurn(
    agent: Agent,
    places: readonly Place[],
    prompt: string | undefined,
  ): Promise<void> {
    // Between two turns the person is at work, and a server that still runs is no sign to the contrary.
    if (agent.hasStopped) for (const { log } of this.folders.values()) await log.forget(agent);
    await this.closeTurn(agent);
    agent.hasPrompts ||= prompt !== undefined;
    agent.beginTurn(prompt);
    agent.noteActivity();
    for (const place of places) this.logAt(place).endAll(agent).catch(this.options.warn);
    this.resume(agent);
  }

  /** The agent may be told to go on, and work that ends after its stop still belongs to this turn. */
  async endTurn(agent: Agent): Promise<void> {
    await this.closeTurn(agent);
    agent.hasStopped = true;
    this.resume(agent);
  }

  /** Follows work that outlasts its call, in this turn and later ones, until it ends. */
  leaveRunning(
    agent: Agent,
    call: string,
    places: readonly Place[],
    ended: PromiseLike<unknown>,
  ): void {
    agent.leftRunning.set(call, places);
    this.beginBackground(agent, call, places);
    const end = (): void => {
      agent.leftRunning.delete(call);
      agent.hasNews = true;
      for (const { log } of this.folders.values())
        log.endBackground(agent, keyAfter(call)).catch(this.options.warn);
    };
    ended.then(end, end);
  }

  async beginTool(place: Place, run: ToolRun, patience?: Deadline): Promise<void> {
    const { agent } = run;
    if (agent.hasRested) await this.beginTurn(agent, [], undefined);
    agent.noteActivity();
    await this.logAt(place).begin(run, patience);
  }

  /** Gives why it cannot know all that the tool changed, if so. */
  async endTool(place: Place, run: ToolRun, ending?: Ending): Promise<'unseen' | Baseline['gap']> {
    const log = this.logAt(place);
    const wasSeen = await log.end(run, ending);
    run.agent.noteActivity();
    return !wasSeen ? 'unseen' : run.files ? undefined : log.gap;
  }

  /** The agent's changes at this place since this was last asked. */
  takeUnchecked(agent: Agent, { root }: Place): ChangedFile[] {
    const files = this.unchecked.get(agent)?.get(root);
    this.unchecked.get(agent)?.delete(root);
    return [...(files?.values() ?? [])];
  }

  /** The editor is about to write these for the person. */
  async claim(paths: readonly string[]): Promise<void> {
    await Promise.all(this.logsOf(paths).map((log) => log.claim(paths)));
  }

  async release(paths: readonly string[]): Promise<void> {
    await Promise.all(this.logsOf(paths).map((log) => log.release(paths)));
  }

  asPerson<T>(
    root: string,
    write: (claim: (paths: readonly string[]) => void) => Promise<T>,
  ): Promise<T> {
    return this.folders.get(root)?.log.asPerson(write) ?? write(() => undefined);
  }

  /** Lets go of every folder. The next tool takes them up again. */
  dispose(): void {
    for (const root of this.folders.keys()) this.drop(root);
  }

  private async closeTurn(agent: Agent): Promise<void> {
    for (const { log } of this.folders.values())
      if (log.runs.some((run) => run.agent === agent)) await log.endAll(agent);
    for (const turn of agent.currentTurns.filter((it) => this.store.turns.has(it)))
      await this.store.turns
        .update(turn, (it) => void (it.hasEnded = true))
        .catch(this.options.warn);
    this.store.pruneIfDue().catch(this.options.warn);
  }

  private resume(agent: Agent): void {
    for (const [call, places] of agent.leftRunning) this.beginBackground(agent, call, places);
  }

  private beginBackground(agent: Agent, call: string, places: readonly Place[]): void {
    const run = { agent, key: keyAfter(call), call, isBackground: true };
    for (const place of places) this.logAt(place).begin(run).catch(this.options.warn);
  }

  private logsOf(paths: readonly string[]): FolderLog[] {
    return [...this.folders.values()].flatMap(({ log }) =>
      paths.some((it) => isInside(it, log.root)) ? log : [],
    );
  }

  private logAt(place: Place): FolderLog {
    const { root } = place;
    const known = this.folders.get(root);
    if (known) return (known.timer.refresh(), known.log);
    const baseline = new Baseline(root, {
      gitProgram: this.options.gitProgram(),
      copiesFolder: this.options.isKeeping() ? this.store.newCopiesFolder() : undefined,
      isWatched: (this.options.canWatch ?? canWatch)(root),
      // Every program writes there all the time, and so does our store.
      isHome: [homedir(), this.store.folder].some((it) => isInside(realPath(it), realPath(root))),
      isPrivate: this.options.isPrivate,
    });
    const log = new FolderLog(root, baseline, (work) => this.record(place, work));
    this.folders.set(root, {
      log,
      timer: setTimeout(() => this.drop(root), DELAY_MS.idle).unref(),
    });
    return log;
  }

  private drop(root: string): void {
    const { log, timer } = this.folders.get(root)!;
    clearTimeout(timer);
    log.dispose();
    this.folders.delete(root);
  }

  private async record(place: Place, work: Work): Promise<void> {
    const { run, files, madeFolders, removedFolders } = work;
    if (files.length + madeFolders.length + removedFolders.length + work.others.length === 0)
      return;
    this.noteForCheck(place, work);
    if (!this.options.isKeeping()) return;
    const changes: LoggedChange[] = [];
    for (const { file, before, after, movedFrom, isUnsure, run } of files) {
      const [was, is] = [await this.keep(before), await this.keep(after)];
      changes.push({
        file,
        before: was,
        after: is,
        movedFrom,
        isUnsure,
        call: run.call,
        isNamed: run.files?.has(file),
      });
    }
    await this.store.turns
      .update(run.agent.turnAt(place), (turn) => {
        addToTurn(turn, changes, this.store.blobs);
        addFolders(turn, madeFolders, removedFolders);
        turn.hasEnded ||= run.agent.hasStopped;
      })
      .catch(this.options.warn);
    this.store.pruneIfDue().catch(this.options.warn);
  }

  private async keep(side: Side | undefined): Promise<Version | undefined> {
    if (side?.version.type !== 'file') return side?.version;
    return this.store.blobs.put(side.version.hash, side.bytes!).then(
      () => side.version,
      (error: unknown) => (this.options.warn(error), unkept('unreadable')),
    );
  }

  private noteForCheck(place: Place, work: Work): void {
    const { agent } = work.run;
    const roots = this.unchecked.get(agent) ?? new Map<string, Map<string, ChangedFile>>();
    const waiting = roots.get(place.root) ?? new Map<string, ChangedFile>();
    this.unchecked.set(agent, roots.set(place.root, waiting));
    for (const changed of filesToCheck(work)) {
      const earlier = waiting.get(changed.file);
      waiting.set(changed.file, {
        ...(earlier ?? changed),
        isUnsure: earlier?.isUnsure || changed.isUnsure,
      });
      agent.checked.set(place.root, place);
    }
  }
}
