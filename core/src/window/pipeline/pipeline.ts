import type { Arguments, Call, CallContext, Preparation, ToolResult } from '@vscode-mcp/api';
import { cutMiddle, errorResult, messageOf, realPath } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Folder, type Ports } from '../ports';
import { Activity } from '../record/activity';
import type { TrackedCall } from '../record/tracked-call';
import type { RegisteredTool } from '../registry/registered-tool';
import {
  CallError,
  mayHaveRun,
  resultOfError,
  type AbortReason,
  type CallRequest,
} from '../../protocol/service';
import { liveRecords } from '../../state/window-records';
import { checkArguments } from './arguments';
import { pathsFor } from '../files/caller-paths';
import { elicit } from './elicit';
import { Followers } from './followers';
import { PageWatch } from '../page-watch';
import { planOf, type CallPlan } from '../plan';
import { Policy, Refusal } from './policy';
import { PrivateFiles } from '../files/private-files';
import { ProtectedFiles } from '../files/protected-files';
import { finishResult } from './results';
import { isInGitFolder, isInWorkspace } from '../files/workspace-bounds';
import { displayPath, resolveInside } from '../files/workspace-paths';

export interface Resolved {
  readonly tool: RegisteredTool;
  /** The arguments that are the tool's own. */
  readonly input: Arguments;
  /** The caller showed no token, so it may name only files of the workspace. */
  readonly isConfined?: boolean;
  /**
   * The call is a step of the trial, and this folder stands in for the workspace. Only the core sets
   * it, never a request. The trial's approval covers the call, but for what asks in every mode.
   */
  readonly scratch?: string;
  /** Runs a call that this one makes, among the same tools. */
  callOther?(request: CallRequest): Promise<ToolResult>;
}

/** The one path of every call: resolve, validate, plan, approve, run, cap, record. */
@scoped(Lifecycle.ContainerScoped)
export class Pipeline {
  /** Each ends a call that is under way. */
  private readonly stoppers = new Set<() => void>();
  private isClosed = false;

  constructor(
    @inject(Policy) private readonly policy: Policy,
    @inject(ProtectedFiles) private readonly protectedFiles: ProtectedFiles,
    @inject(PrivateFiles) private readonly privateFiles: PrivateFiles,
    @inject(Activity) private readonly activity: Activity,
    @inject(Followers) private readonly followers: Followers,
    @inject(PageWatch) private readonly page: PageWatch,
    @inject(PORTS) private readonly ports: Ports,
  ) {}

  /** @param isQuiet The call stays out of the record. */
  async call(
    request: CallRequest,
    resolve: () => Promise<Resolved>,
    isQuiet = false,
  ): Promise<ToolResult> {
    const tracked = this.activity.begin(request, isQuiet);
    try {
      this.policy.assertCallable(request.name);
      const resolved = await resolve();
      if (resolved.tool.tool.partOf) this.policy.assertCallable(resolved.tool.tool.partOf);
      const result = await this.untilAborted(resolved.tool, request, tracked, (signal) =>
        this.run(resolved, request, tracked, signal),
      );
      this.activity.end(tracked, result.isError ? 'error' : tracked.commandOutcome, result);
      return result;
    } catch (thrown) {
      // A closing window stops its providers and its requests too, each with an error of its own.
      const error = this.isClosed ? cutOff(tracked, 'The window closed or reloaded.') : thrown;
      if (error instanceof Refusal) tracked.decision = error.decision;
      const { aborted, reason } = request.signal;
      const failure = this.isClosed
        ? 'interrupted'
        : error instanceof Refusal
          ? 'refused'
          : 'error';
      const result = resultOfError(
        error,
        cutMiddle(messageOf(error), this.ports.settings.value.maxOutputBytes),
      );
      if (aborted) this.activity.end(tracked, reason as AbortReason, { content: [] });
      else this.activity.end(tracked, failure, result);
      return result;
    }
  }

  /** Ends every call. Only here is it known which have run: a connection that closes cannot tell. */
  close(): void {
    this.isClosed = true;
    for (const stop of this.stoppers) stop();
  }

  /** Ends when the client, the provider, the window or its page goes, even if the tool ignores its signal. */
  private untilAborted(
    { owner, tool }: RegisteredTool,
    request: CallRequest,
    tracked: TrackedCall,
    work: (signal: AbortSignal) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    request.signal.throwIfAborted();
    if (this.isClosed) throw new Error('The window has closed.');
    if (this.page.isSilent && !tool.headless) throw notResponding(tracked);
    const controller = new AbortController();
    return new Promise((resolve, reject) => {
      const stopListening = (): void => {
        request.signal.removeEventListener('abort', abort);
        owner.lifetime.removeEventListener('abort', abort);
        this.stoppers.delete(abort);
        watching.dispose();
      };
      const end = (error: CallError): void => {
        stopListening();
        const { aborted, reason } = request.signal;
        reject(aborted ? reason : error);
        controller.abort(aborted ? reason : 'disconnected');
      };
      const abort = (): void => end(cutOff(tracked, `The provider "${owner.id}" has stopped.`));
      const watching = this.page.during(() => {
        // A request for approval is shown on the page, whatever the tool.
        if (!tool.headless || tracked.outcome === 'waiting') end(notResponding(tracked));
      });
      // A tool that gives up on a silent page cannot know why, and would advise to try again.
      const fail = (error: unknown): void => {
        const isOfPage = this.page.isSilent && !tool.headless && !(error instanceof CallError);
        reject(isOfPage ? notResponding(tracked) : error);
      };
      if (!tool.headless) this.page.ask();
      request.signal.addEventListener('abort', abort);
      owner.lifetime.addEventListener('abort', abort);
      this.stoppers.add(abort);
      work(controller.signal).then(resolve, fail).finally(stopListening);
    });
  }

  private async run(
    { tool: registered, input: given, isConfined, scratch, callOther }: Resolved,
    request: CallRequest,
    tracked: TrackedCall,
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const { tool, listing, inputSchema } = registered;
    const input = tool.passthrough ? given : checkArguments(listing.name, inputSchema, given);
    const context = this.contextFor(request, signal, this.foldersOf(scratch), isConfined);
    const prepared: Preparation = (await tool.prepare?.(input, context)) ?? {};
    signal.throwIfAborted();

    const plan = (tracked.plan = planOf(prepared, registered, input));
    const approve = this.approverFor(registered, request, tracked, signal, scratch);
    await approve(plan);

    const maxOutputBytes = prepared.maxOutputBytes ?? this.ports.settings.value.maxOutputBytes;
    const late = { ...plan, mustAsk: undefined };
    const call: Call = {
      ...context,
      plan: prepared,
      maxOutputBytes,
      progress: ({ message, done, total }) =>
        request.progress({ message: shortText(message), done: finite(done), total: finite(total) }),
      log: (message, level = 'info') => request.log(shortText(message) ?? '', level),
      confirmWrites: (writes) => approve({ ...late, effect: 'write', writes, reads: [] }, 'late'),
      confirmReads: (reads) => approve({ ...late, effect: 'read', writes: [], reads }, 'late'),
      elicit: (question, withdrawn) => elicit(request.asker, question, [signal, withdrawn]),
      reportExit: (code) => tracked.noteExit(code),
      reportRunning: (ended) => {
        const laterEnd = Promise.resolve(ended);
        // A call that fails by itself never looks at it.
        laterEnd.catch(() => undefined);
        if (plan.effect !== 'read') tracked.laterEnd = laterEnd;
      },
      reportEdits: (edits, undo) => this.activity.addEdits(tracked, edits, undo),
      callTool: async (name, args) =>
        (await callOther?.({ ...request, name, arguments: args, signal })) ??
        errorResult('Only a tool can call another.'),
    };
    if (plan.effect !== 'read') request.onAct?.();
    const run = async (): Promise<ToolResult> => {
      // Its caller may have been told that it did not run.
      signal.throwIfAborted();
      tracked.hasStarted = true;
      return finishResult(listing, await tool.run(input, call), maxOutputBytes);
    };
    if (tool.internal || scratch) return run();
    const about = { id: tracked.id, tool: listing.name, isPassthrough: tool.passthrough === true };
    const followed = { ...context, ...about, effect: plan.effect, callTool: call.callTool };
    return this.followers.around(followed, tracked, run);
  }

  /** Once a call runs, it is asked about again only for files that the person has not seen. */
  private approverFor(
    tool: RegisteredTool,
    request: CallRequest,
    tracked: TrackedCall,
    signal: AbortSignal,
    scratch: string | undefined,
  ): (plan: CallPlan, when?: 'late') => Promise<void> {
    const approved = { writes: new Set<string>(), reads: new Set<string>() };
    const show = (file: string): string => displayPath(file, this.ports.workspace.value.folders);
    const onAsk = (): void => {
      tracked.decision = 'unanswered';
      this.activity.setState(tracked, 'waiting');
      request.progress({ message: "Waiting for the user's approval in the editor" });
    };
    return async (plan, when) => {
      const writes = this.protectedFiles
        .among(plan.writes)
        .filter((file) => !approved.writes.has(file));
      const folders = this.foldersOf(scratch).map(({ path }) => path);
      const isOutside = (file: string): boolean => !isInWorkspace(file, folders);
      const unseen = plan.reads.filter((file) => !approved.reads.has(file));
      const reads = unseen.filter(this.privateFiles.has);
      const outside = unseen.filter((file) => !reads.includes(file) && isOutside(file));
      // Always Allow holds for the workspace's own files.
      const isStray = (file: string): boolean => isOutside(file) || isInGitFolder(file);
      const strays = tracked.decision === 'always-allowed' ? plan.writes.filter(isStray) : [];
      if (when === 'late' && [writes, reads, outside, strays].flat().length === 0) return;
      const earlier = tracked.decision;
      const proposal = {
        tool,
        plan,
        clientName: request.caller.name,
        protectedFiles: writes.map(show),
        privateFiles: reads.map(show),
        outsideFiles: outside.map(realPath),
        isInTrial: scratch !== undefined,
      };
      try {
        const grounds = await this.policy.authorize(proposal, signal, onAsk);
        tracked.decision = when === 'late' && grounds === 'not-needed' ? earlier : grounds;
      } catch (error) {
        // A tool may go on without the files.
        if (when === 'late' && error instanceof Refusal) {
          tracked.decision = error.decision;
          this.activity.setState(tracked, 'running');
        }
        throw error;
      }
      signal.throwIfAborted();
      this.activity.setState(tracked, 'running');
      for (const file of writes) approved.writes.add(file);
      for (const file of unseen) approved.reads.add(file);
      tracked.hasReadPrivate ||= reads.length > 0;
    };
  }

  private foldersOf(scratch: string | undefined): readonly Folder[] {
    return scratch ? [{ name: 'scratch', path: scratch }] : this.ports.workspace.value.folders;
  }

  private contextFor(
    { caller }: CallRequest,
    signal: AbortSignal,
    folders: readonly Folder[],
    isConfined = false,
  ): CallContext {
    const paths = pathsFor(isConfined ? undefined : caller.directory, folders, () =>
      liveRecords(this.ports.state).flatMap((record) => record.folders),
    );
    return {
      signal,
      client: { id: caller.id, name: caller.name, directory: caller.directory },
      folders: folders.map((folder) => folder.path),
      ...paths,
      ...(isConfined && { resolvePath: (given: string) => resolveInside(given, folders) }),
      isPrivate: this.privateFiles.has,
    };
  }
}

function cutOff({ hasStarted }: TrackedCall, cause: string): CallError {
  if (hasStarted) return mayHaveRun(cause);
  return new CallError('not-sent', `${cause} The call did not run, so it is safe to call again.`);
}

function notResponding({ hasStarted, plan }: TrackedCall): CallError {
  const cause = 'The window is not responding: its page is frozen, closed or cut off.';
  if (hasStarted && plan?.effect !== 'read') return mayHaveRun(cause);
  return new CallError('not-sent', `${cause} Nothing ran. Ask the user to look at it.`);
}

const MAX_MESSAGE_BYTES = 4000;

function shortText(value: unknown): string | undefined {
  return value === undefined ? undefined : cutMiddle(String(value), MAX_MESSAGE_BYTES);
}

function finite(value: number | undefined): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}
