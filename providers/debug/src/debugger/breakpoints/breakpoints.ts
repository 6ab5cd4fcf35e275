import type { Client } from '@vscode-mcp/api';
import { roundTrip } from '@vscode-mcp/editor-kit';
import { DisposableStore, Emitter } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { QUICK_ANSWER_MS } from '../../delays';
import { ExceptionFilters, type ExceptionMode } from '../internals/exception-filters';
import { followLinks } from '../internals/links';
import type { Adapter } from '../session/adapter';
import { samePlace, type BreakpointPlace, type FileLine } from '../session/bindings';
import type { DebugRuns } from '../session/runs';

const STORAGE_KEY = 'breakpoints';

interface StoredBreakpoints {
  readonly version: 1;
  /** Of the breakpoints that agents set. The editor keeps ids across reloads. */
  readonly ids: string[];
}

export interface BreakpointOptions {
  readonly condition?: string;
  readonly hitCondition?: string;
  readonly logMessage?: string;
}

export interface BreakpointEntry extends BreakpointOptions {
  readonly place: BreakpointPlace;
  readonly enabled: boolean;
  readonly byAgent: boolean;
  readonly breakpoint: vscode.Breakpoint;
}

/** The editor's breakpoints, and which of them agents set. */
export class Breakpoints {
  /** Set it with `setExceptions`. */
  exceptions?: ExceptionMode;
  private agentIds: Set<string>;
  /** The ids of the clients that asked for each, until the window reloads. */
  private readonly askers = new WeakMap<vscode.Breakpoint, Set<string>>();
  private readonly exceptionChanges = new Emitter();
  readonly onDidChangeExceptions = this.exceptionChanges.event;
  private readonly filters = new WeakMap<Adapter, ExceptionFilters>();

  constructor(
    private readonly storage: vscode.Memento,
    private readonly runs: DebugRuns,
  ) {
    const stored = storage.get<StoredBreakpoints>(STORAGE_KEY);
    this.agentIds = new Set(stored?.version === 1 ? stored.ids : []);
    runs.onDidAdd(({ run, adapter }) => {
      const mode = (): ExceptionMode | undefined => (run.isTraced ? 'uncaught' : this.exceptions);
      this.filters.set(adapter, new ExceptionFilters(adapter, mode, () => run.isTraced));
      followLinks(adapter, run.root.session.configuration);
    });
  }

  async setExceptions(mode: ExceptionMode | undefined): Promise<void> {
    this.exceptions = mode;
    this.exceptionChanges.fire();
    await Promise.all(
      this.liveAdapters().map(async (adapter) => this.filters.get(adapter)?.apply()),
    );
  }

  list(): BreakpointEntry[] {
    return vscode.debug.breakpoints.flatMap((breakpoint) => {
      const place = placeOf(breakpoint);
      if (!place) return [];
      const { id, enabled, condition, hitCondition, logMessage } = breakpoint;
      const byAgent = this.agentIds.has(id);
      return [{ place, enabled, condition, hitCondition, logMessage, byAgent, breakpoint }];
    });
  }

  at(place: BreakpointPlace): BreakpointEntry[] {
    return this.list().filter((entry) => samePlace(entry.place, place));
  }

  /** Notes that a client relies on a breakpoint. */
  claim(breakpoint: vscode.Breakpoint, { id }: Client): void {
    this.askers.set(breakpoint, (this.askers.get(breakpoint) ?? new Set<string>()).add(id));
  }

  /** Whether another agent asked for it, and is debugging now. */
  servesAnother({ breakpoint }: BreakpointEntry, client: Client): boolean {
    const askers = this.askers.get(breakpoint);
    return this.runs.live.some(
      ({ owner }) => owner && owner.id !== client.id && askers?.has(owner.id),
    );
  }

  /** Sets a breakpoint as an agent's, in place of `replaced`. */
  async add(
    place: BreakpointPlace,
    options: BreakpointOptions,
    replaced: readonly BreakpointEntry[],
    client: Client,
  ): Promise<void> {
    const settings = [true, options.condition, options.hitCondition, options.logMessage] as const;
    const breakpoint =
      'name' in place
        ? new vscode.FunctionBreakpoint(place.name, ...settings)
        : new vscode.SourceBreakpoint(locationOf(place), ...settings);
    // Both happen before any wait, so that a second call cannot add a twin in between.
    await this.change([...replaced.map((entry) => entry.place), place], () => {
      vscode.debug.removeBreakpoints(replaced.map((entry) => entry.breakpoint));
      vscode.debug.addBreakpoints([breakpoint]);
      this.agentIds.add(breakpoint.id);
      this.claim(breakpoint, client);
    });
  }

  async remove(entries: readonly BreakpointEntry[]): Promise<void> {
    await this.change(
      entries.map((entry) => entry.place),
      () => vscode.debug.removeBreakpoints(entries.map((entry) => entry.breakpoint)),
    );
  }

  /** Edits the list, and waits for running debuggers to take it in: else `continue` could overtake. */
  private async change(places: readonly BreakpointPlace[], edit: () => void): Promise<void> {
    if (places.length === 0) return;
    const listeners = new DisposableStore();
    const requestsDue = new Map<Adapter, number>();
    for (const adapter of this.liveAdapters()) {
      if (!adapter.started || adapter.session.configuration.noDebug) continue;
      const { supportsFunctionBreakpoints } = adapter.capabilities;
      const sent = places.filter((place) => 'file' in place || supportsFunctionBreakpoints);
      requestsDue.set(adapter, sent.length);
      listeners.add(
        adapter.onWillReceive(({ request, isOurs }) => {
          if (isOurs || !/^set(Function)?Breakpoints$/.test(request.command)) return;
          requestsDue.set(adapter, requestsDue.get(adapter)! - 1);
        }),
      );
    }

    edit();
    const ids = vscode.debug.breakpoints.map(({ id }) => id).filter((id) => this.agentIds.has(id));
    this.agentIds = new Set(ids);
    void this.storage.update(STORAGE_KEY, { version: 1, ids } satisfies StoredBreakpoints);

    const allAnswered = (): boolean =>
      [...requestsDue].every(
        ([adapter, due]) => adapter.ended || (due <= 0 && !adapter.isSettingBreakpoints),
      );
    // The editor echoes each change, and a late echo would bring a removed breakpoint back for a moment.
    await roundTrip();
    await this.runs.until(allAnswered, QUICK_ANSWER_MS);
    listeners.dispose();
  }

  private liveAdapters(): Adapter[] {
    return this.runs.untraced.flatMap((run) => run.live);
  }
}

function placeOf(breakpoint: vscode.Breakpoint): BreakpointPlace | undefined {
  if (breakpoint instanceof vscode.FunctionBreakpoint) return { name: breakpoint.functionName };
  if (!(breakpoint instanceof vscode.SourceBreakpoint)) return undefined;
  const { uri, range } = breakpoint.location;
  return { file: uri.scheme === 'file' ? uri.fsPath : uri.toString(), line: range.start.line + 1 };
}

function locationOf({ file, line }: FileLine): vscode.Location {
  return new vscode.Location(vscode.Uri.file(file), new vscode.Position(line - 1, 0));
}
