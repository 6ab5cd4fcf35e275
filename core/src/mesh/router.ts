import type { Disposable, Event, ToolResult } from '@vscode-mcp/api';
import { Deadline, deferred, inert, TIMED_OUT, within } from '@vscode-mcp/base';
import {
  CallError,
  errorCodeOf,
  LIST_SESSIONS,
  PAUSED,
  resultOfError,
  type Caller,
  type CallRequest,
  type CatalogEntry,
  type ResourcesAndPrompts,
  type Notification,
  type ToolService,
} from '../protocol/service';
import { REJOIN_MS, type Member, type Roster } from './roster';
import { LIST_WAIT_MS, RoutedResourcesAndPrompts } from './routed-resources';
import { callerFor, describeWindows, matchWindows, route, type Wanted } from './routing';

export interface RouterOptions {
  /** Brings the roster up to date, where nothing pushes its changes. */
  refresh?(): void;
  /** This machine's pause, which a window on another cannot see. */
  isPaused?(): boolean;
  /** What to list while no window lists anything. */
  offlineTools?(caller: Caller): Promise<readonly CatalogEntry[]>;
}

/** A `ToolService` over many windows. It only forwards: every other check is made in the window. */
export class Router implements ToolService {
  readonly resourcesAndPrompts: ResourcesAndPrompts;

  constructor(
    private readonly roster: Roster,
    private readonly options: RouterOptions,
  ) {
    this.resourcesAndPrompts = new RoutedResourcesAndPrompts(roster, {
      ...options,
      choose: (request) => this.choose({ ...request, name: request.method }, undefined),
    });
  }

  readonly onDidChangeTools: Event<void> = (listener) => this.roster.onDidChangeTools(listener);

  async listTools(caller: Caller): Promise<readonly CatalogEntry[]> {
    this.options.refresh?.();
    const target = this.targetOf(caller);
    const members = target ? [target] : this.roster.members;
    const catalogs = await Promise.all(members.map((member) => this.catalogOf(member, caller)));
    const union = new Map<string, CatalogEntry>();
    for (const entry of catalogs.flat()) {
      if (!union.get(entry.listing.name)?.listed) union.set(entry.listing.name, entry);
    }
    return union.size > 0 ? [...union.values()] : (this.options.offlineTools?.(caller) ?? []);
  }

  async callTool(request: CallRequest): Promise<ToolResult> {
    try {
      this.options.refresh?.();
      const { session_id: sessionId, ...rest } = request.arguments;
      const isToolsOwn = sessionId != null && (await this.ownsSessionId(request, sessionId));
      const member = await this.choose(request, isToolsOwn ? undefined : sessionId);
      if (!member.isLocal && this.options.isPaused?.()) throw new CallError('paused', PAUSED);
      const result = await member.service.callTool({
        ...request,
        arguments: isToolsOwn || sessionId === null ? request.arguments : rest,
        caller: callerFor(member, request.caller),
      });
      const isUnknown = errorCodeOf(result) === 'unknown-tool';
      return isUnknown ? await this.sayWhoHas(request, member, result) : result;
    } catch (error) {
      return resultOfError(error);
    }
  }

  /** A client hears only the window that its calls would go to. */
  subscribe(caller: Caller, listener: (notification: Notification) => void): Disposable {
    this.options.refresh?.();
    return this.roster.follow(
      () => [this.targetOf(caller) ?? []].flat(),
      (member) => member.service.subscribe(callerFor(member, caller), listener),
    );
  }

  endClient(clientId: string): void {
    for (const { service } of this.roster.members) service.endClient(clientId);
  }

  private targetOf({ pin, terminal, directory }: Caller): Member | undefined {
    return this.settledTarget({ selector: pin, terminal, directory });
  }

  /** The window that is meant, whether or not the expected ones come back. */
  private settledTarget(wanted: Wanted): Member | undefined {
    const byId = wanted.selector === undefined ? undefined : this.roster.get(wanted.selector);
    if (byId) return byId;
    const chosen = route(this.roster.all, wanted);
    return 'window' in chosen ? this.roster.get(chosen.window.id) : undefined;
  }

  private async choose(
    { name, caller, signal }: Pick<CallRequest, 'name' | 'caller' | 'signal'>,
    sessionId: unknown,
  ): Promise<Member> {
    if (name === LIST_SESSIONS) {
      // It names no window, and any on this machine can answer it.
      const able = [this.targetOf(caller), ...this.roster.members];
      const lister = able.find((member) => member?.isLocal && !member.service.isFrozen);
      if (lister) return lister;
    }
    if (sessionId != null && typeof sessionId !== 'string')
      throw new Error('"session_id" must be a string.');
    const { pin, terminal, directory } = caller;
    const wanted = { selector: sessionId || pin, terminal, directory };

    const patience = new Deadline(REJOIN_MS);
    for (;;) {
      const target = this.settledTarget(wanted);
      if (target) return target;
      // If a present window would do, the wait ends when the others return or are given up.
      const amongPresent = route(this.roster.members, wanted);
      let waitMs = Infinity;
      if ('problem' in amongPresent) {
        const isExpected = 'window' in route(this.roster.all, wanted);
        waitMs = patience.left;
        if (!isExpected || waitMs <= 0) throw new CallError('no-window', amongPresent.problem);
      }
      const change = deferred();
      const listening = this.roster.onDidChange(change.resolve);
      await within(change.promise, waitMs, signal).finally(() => listening.dispose());
    }
  }

  /** An external tool may have an argument of that name. */
  private async ownsSessionId({ name, caller }: CallRequest, sessionId: unknown): Promise<boolean> {
    const byId = this.roster.get(String(sessionId));
    const matches = byId ? [byId] : matchWindows(this.roster.members, String(sessionId));
    const holders = await this.holdersOf(
      name,
      matches.length > 0 ? matches : this.roster.members,
      caller,
    );
    return holders.some(({ entry }) => entry.ownsSessionId);
  }

  private async sayWhoHas(
    { name, caller }: CallRequest,
    chosen: Member,
    result: ToolResult,
  ): Promise<ToolResult> {
    const others = this.roster.members.filter(({ id }) => id !== chosen.id);
    const holders = (await this.holdersOf(name, others, caller)).map(({ member }) => member);
    if (holders.length === 0) return result;
    throw new CallError(
      'unknown-tool',
      `The window ${chosen.id} has no tool "${inert(name)}". These have it; pass one as session_id:\n${describeWindows(holders)}`,
    );
  }

  private async holdersOf(
    name: string,
    members: Member[],
    caller: Caller,
  ): Promise<{ member: Member; entry: CatalogEntry }[]> {
    const found = members.map(async (member) => {
      const entry = (await this.catalogOf(member, caller)).find(
        ({ listing }) => listing.name === name,
      );
      return entry ? [{ member, entry }] : [];
    });
    return (await Promise.all(found)).flat();
  }

  /** A window that is slow to answer is left out, and announced when it does. */
  private async catalogOf(member: Member, caller: Caller): Promise<readonly CatalogEntry[]> {
    const catalog = member.service.listTools(callerFor(member, caller));
    const entries = await within(catalog, member.service.isFrozen ? 0 : LIST_WAIT_MS);
    if (entries !== TIMED_OUT) return entries;
    void catalog.then((late) => late.length > 0 && this.roster.announceTools());
    return [];
  }
}
