import type { CommandEnd, FileEdit, ToolResult } from '@vscode-mcp/api';
import {
  attempt,
  Emitter,
  errorCode,
  errorResult,
  inert,
  messageOf,
  RecentMap,
  SerialQueue,
} from '@vscode-mcp/base';
import { randomBytes } from 'node:crypto';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PrivateFiles } from '../files/private-files';
import { displayPath } from '../files/workspace-paths';
import { PORTS, type Ports, type Workspace } from '../ports';
import type { CallRequest } from '../../protocol/service';
import { WindowIdentity } from '../identity';
import type { CallOutcome, RecordEntry } from './entry';
import { isDiffTooLarge, RecordFolder } from './record-folder';
import { hideSecretsInEdits, Secrets } from './secrets';
import { TrackedCall, type Surroundings } from './tracked-call';
import { Undos } from './undos';

const RECENT_CALLS = 300;

/** This window's calls: those under way, and the record of those that have ended. */
@scoped(Lifecycle.ContainerScoped)
export class Activity {
  private readonly changed = new Emitter();
  private readonly secrets = new Secrets();
  private readonly idSuffix = randomBytes(4).toString('hex');
  private readonly unwritten = new Set<TrackedCall>();
  /** A call's later diff must replace its earlier one. */
  private readonly diffWrites = new SerialQueue();
  private recent = new RecentMap<string, RecordEntry>(RECENT_CALLS);
  private opened?: { workspace: Workspace; folder: RecordFolder };
  private writing?: NodeJS.Immediate;
  private count = 0;
  private hasLoaded = false;
  /** Calls that have returned, while their commands go on. */
  private readonly lingering = new Set<TrackedCall>();
  /** Entries that could not be written, and are tried again with the next. */
  private readonly backlog = new RecentMap<string, RecordEntry>(RECENT_CALLS);
  private hasToldOfDiffs = false;

  /** Why calls are not being recorded, and what the person can do. */
  problem?: string;
  readonly open = new Set<TrackedCall>();
  readonly undos = new Undos();
  readonly onDidChange = this.changed.event;

  constructor(
    @inject(PORTS) private readonly ports: Ports,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
    @inject(PrivateFiles) private readonly privateFiles: PrivateFiles,
  ) {}

  /** @param isQuiet It never counts as open, so nothing of it is shown or written. */
  begin({ name, caller, arguments: input }: CallRequest, isQuiet = false): TrackedCall {
    const call = new TrackedCall(this.newId(), name, caller.name, input);
    if (isQuiet) return call;
    this.open.add(call);
    this.changed.fire();
    return call;
  }

  /** A call that can change something is recorded as it starts too, in case the window is killed. */
  setState(call: TrackedCall, state: 'waiting' | 'running'): void {
    if (!this.open.has(call)) return;
    call.outcome = state;
    const effect = call.plan?.effect;
    if (state === 'running' && (effect === 'write' || effect === 'execute')) this.write(call);
    this.changed.fire();
  }

  end(call: TrackedCall, outcome: CallOutcome, result: ToolResult): void {
    if (!this.open.delete(call)) return;
    if (call.laterEnd && outcome === 'ok') this.linger(call, call.laterEnd);
    else call.end(outcome, result);
    this.write(call);
  }

  /** Also after the call has ended: a cancel can come between the write and its report. */
  addEdits(
    call: TrackedCall,
    edits: readonly FileEdit[],
    undo?: () => void | PromiseLike<void>,
  ): void {
    if (edits.length === 0) return;
    for (const { path, before, after } of edits) call.edits.push({ path, before, after });
    if (undo) this.undos.add(call.id, undo);
    if (!this.open.has(call)) this.write(call);
  }

  /** What the person did, beside the agents' calls. */
  addAction(name: string, summary: string, edits: readonly FileEdit[]): void {
    const action = new TrackedCall(this.newId(), name, 'you', {});
    action.plan = { effect: 'write', summary, commands: [], given: {}, reads: [], writes: [] };
    action.isPersons = true;
    action.end('ok', { content: [] });
    this.addEdits(action, edits);
    this.write(action);
  }

  /** Newest first, with those from before a reload. */
  list(): RecordEntry[] {
    this.flush();
    if (!this.hasLoaded) {
      this.hasLoaded = true;
      const own = [...this.recent.values()];
      this.recent = new RecentMap(RECENT_CALLS);
      for (const entry of [...this.folder().read(2 * RECENT_CALLS), ...own])
        this.recent.set(entry.id, entry);
    }
    const all = new Map(this.recent);
    for (const call of this.open) all.set(call.id, call.entry(this.surroundings()));
    return [...all.values()].sort((a, b) => (a.id < b.id ? 1 : -1));
  }

  /** Nothing, if it was too large, or has made way for later ones. Private files and secrets are left out. */
  diffOf(id: string): readonly FileEdit[] | undefined {
    return this.folder().readDiff(id);
  }

  dispose(): void {
    const closed = errorResult('Its window closed or reloaded.');
    for (const call of this.open) this.end(call, 'interrupted', closed);
    for (const call of this.lingering) this.endLater(call, 'interrupted', closed);
    this.flush();
  }

  private linger(call: TrackedCall, ended: Promise<CommandEnd>): void {
    this.lingering.add(call);
    ended
      .then(({ code, output = '' }) => {
        if (code !== undefined) call.noteExit(code);
        const content = [{ type: 'text' as const, text: String(output) }];
        this.endLater(call, call.commandOutcome, { content });
      })
      .catch((error: unknown) => this.endLater(call, 'error', errorResult(messageOf(error))));
  }

  private endLater(call: TrackedCall, outcome: CallOutcome, result: ToolResult): void {
    if (!this.lingering.delete(call)) return;
    call.end(outcome, result);
    this.write(call);
  }

  private newId(): string {
    return `${Date.now()}-${String(++this.count).padStart(6, '0')}-${this.idSuffix}`;
  }

  /** After the answer has left. */
  private write(call: TrackedCall): void {
    this.unwritten.add(call);
    this.writing ??= setImmediate(() => this.flush());
  }

  private flush(): void {
    clearImmediate(this.writing);
    this.writing = undefined;
    if (this.unwritten.size === 0) return;
    const calls = [...this.unwritten];
    this.unwritten.clear();
    const entries: RecordEntry[] = [];
    try {
      const around = this.surroundings();
      for (const call of calls) entries.push(call.entry(around));
      for (const entry of entries) this.note(entry);
      this.folder().append([...this.backlog.values(), ...entries]);
      this.backlog.clear();
      this.problem = undefined;
      for (const call of calls) if (!this.open.has(call)) this.writeDiff(call);
    } catch (error) {
      for (const entry of entries) this.backlog.set(entry.id, entry);
      const isNew = this.problem === undefined;
      this.problem = this.advice(error);
      if (isNew) this.ports.person.warn(`Agents' calls are not being recorded. ${this.problem}`);
    }
    this.changed.fire();
  }

  private note(entry: RecordEntry): void {
    this.recent.set(entry.id, entry);
    const { tool, client, outcome, durationMs, pid } = entry;
    if (pid === undefined)
      this.ports.log(
        'info',
        `${inert(tool)} by "${inert(client)}": ${outcome} in ${durationMs} ms`,
      );
  }

  private writeDiff({ id, edits }: TrackedCall): void {
    if (edits.length === 0) return;
    // A moved file keeps its text under its new name.
    const secret = edits.filter(({ path }) => this.privateFiles.has(path));
    const texts = new Set(secret.flatMap(({ before }) => before ?? []));
    const shareable = edits.filter((edit) => !secret.includes(edit) && !texts.has(edit.after!));
    if (isDiffTooLarge(shareable)) return;
    const folder = this.folder();
    this.diffWrites
      .take(async () => folder.writeDiff(id, await hideSecretsInEdits(shareable)))
      .catch((error: unknown) => {
        if (this.hasToldOfDiffs) return;
        this.hasToldOfDiffs = true;
        this.ports.person.warn(`The diff of an agent's edit was not kept. ${this.advice(error)}`);
      });
  }

  private advice(error: unknown): string {
    const cause = errorCode(error) ?? messageOf(error);
    return `${this.ports.state.pathOf('record')} cannot be written to (${cause}). Make it a writable folder.`;
  }

  private surroundings(): Surroundings {
    const { folders } = this.ports.workspace.value;
    return {
      windowId: this.identity.info.id,
      secrets: this.secrets,
      displayPath: (file) => displayPath(file, folders),
      mentionsPrivate: (command) => this.privateFiles.isMentionedIn(command),
    };
  }

  private folder(): RecordFolder {
    const workspace = this.ports.workspace.value;
    if (this.opened?.workspace !== workspace) {
      const folders = workspace.folders.map(({ path }) => path);
      this.opened = {
        workspace,
        folder: RecordFolder.of(this.ports.state, workspace.key, folders),
      };
      attempt(() => RecordFolder.removeUnused(this.ports.state));
    }
    return this.opened.folder;
  }
}
