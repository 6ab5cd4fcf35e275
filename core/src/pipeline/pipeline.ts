import type { Arguments, Call, CallContext, Preparation, ToolResult } from '@vscode-mcp/api';
import { cutMiddle, errorResult, messageOf } from '@vscode-mcp/kit';
import { inject, injectable } from 'tsyringe';
import { SETTINGS, WORKSPACE, type Settings, type Watched, type Workspace } from '../ports';
import { EFFECTS, type RegisteredTool } from '../registry/registered-tool';
import { mayHaveRun, type AbortReason, type CallRequest } from '../service';
import { Activity } from './activity';
import { checkArguments } from './arguments';
import { Policy, Refusal } from './policy';
import { PrivateFiles } from './private-files';
import { ProtectedFiles } from './protected-files';
import { finishResult } from './results';
import { displayPath, resolvePath } from './workspace-paths';

/** Finds the tool that a request means, and the arguments that are the tool's own. */
export type Resolver = () => Promise<{ tool: RegisteredTool; input: Arguments }>;

/** The one path of every call: resolve, validate, prepare, approve, run, cap, log. */
@injectable()
export class Pipeline {
  constructor(
    @inject(Policy) private readonly policy: Policy,
    @inject(ProtectedFiles) private readonly protectedFiles: ProtectedFiles,
    @inject(PrivateFiles) private readonly privateFiles: PrivateFiles,
    @inject(Activity) private readonly activity: Activity,
    @inject(SETTINGS) private readonly settings: Watched<Settings>,
    @inject(WORKSPACE) private readonly workspace: Watched<Workspace>,
  ) {}

  async call(request: CallRequest, resolve: Resolver): Promise<ToolResult> {
    const end = this.activity.begin(request.name, request.caller.name);
    try {
      this.policy.assertCallable(request.name);
      const { tool, input } = await resolve();
      const result = await this.untilAborted(tool, request, (signal) =>
        this.run(tool, input, request, signal),
      );
      end(result.isError ? 'error' : 'ok');
      return result;
    } catch (error) {
      const failure = error instanceof Refusal ? 'refused' : 'error';
      end(request.signal.aborted ? (request.signal.reason as AbortReason) : failure);
      return errorResult(cutMiddle(messageOf(error), this.settings.value.maxOutputBytes));
    }
  }

  /** Ends when the client or the provider goes, even if the tool ignores its signal. */
  private untilAborted(
    { owner }: RegisteredTool,
    request: CallRequest,
    work: (signal: AbortSignal) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    request.signal.throwIfAborted();
    const controller = new AbortController();
    return new Promise((resolve, reject) => {
      const stopListening = (): void => {
        request.signal.removeEventListener('abort', abort);
        owner.lifetime.removeEventListener('abort', abort);
      };
      const abort = (): void => {
        stopListening();
        const { aborted, reason } = request.signal;
        reject(aborted ? reason : new Error(mayHaveRun(`The provider "${owner.id}" has stopped.`)));
        controller.abort(aborted ? reason : 'disconnected');
      };
      request.signal.addEventListener('abort', abort);
      owner.lifetime.addEventListener('abort', abort);
      work(controller.signal).then(resolve, reject).finally(stopListening);
    });
  }

  private async run(
    registered: RegisteredTool,
    given: Arguments,
    request: CallRequest,
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const { tool, listing, inputSchema } = registered;
    const input = tool.passthrough ? given : checkArguments(listing.name, inputSchema, given);
    const context = this.contextFor(request, signal);
    const preparation: Preparation = (await tool.prepare?.(input, context)) ?? {};
    signal.throwIfAborted();

    const approvedFiles = new Set<string>();
    const approve = async (
      effect: Preparation['effect'],
      files: string[],
      reads: readonly string[] = [],
    ): Promise<void> => {
      await this.policy.authorize(
        {
          tool: registered,
          client: context.client,
          effect: EFFECTS.includes(effect) ? effect! : tool.effect,
          protectedFiles: files.map(context.displayPath),
          privateFiles: reads.filter(context.isPrivate).map(context.displayPath),
          summary: () =>
            [
              preparation.command,
              ...(preparation.commands ?? []).map(({ command }) => command),
              preparation.summary,
              preparation.stdin,
              preparation.target,
            ]
              .filter(Boolean)
              .join('\n') || JSON.stringify(input),
          onAsk: () =>
            request.progress({ message: "Waiting for the user's approval in the editor" }),
        },
        signal,
      );
      signal.throwIfAborted();
      for (const file of files) approvedFiles.add(file);
    };
    await approve(
      preparation.effect,
      this.protectedFiles.among(preparation.writes ?? []),
      preparation.reads,
    );

    const maxOutputBytes = preparation.maxOutputBytes ?? this.settings.value.maxOutputBytes;
    const call: Call = {
      ...context,
      plan: preparation,
      maxOutputBytes,
      confirmReads: (paths) =>
        approve(
          'read',
          [],
          paths.filter((file) => !preparation.reads?.includes(file)),
        ),
      reportExit: () => undefined,
      reportEdits: () => undefined,
      progress: ({ message, done, total }) =>
        request.progress({ message: shortText(message), done: finite(done), total: finite(total) }),
      log: (message, level = 'info') => request.log(shortText(message) ?? '', level),
      confirmWrites: async (paths) => {
        const files = this.protectedFiles.among(paths).filter((file) => !approvedFiles.has(file));
        if (files.length > 0) await approve('write', files);
      },
    };
    return finishResult(listing.name, await tool.run(input, call), maxOutputBytes);
  }

  private contextFor({ caller }: CallRequest, signal: AbortSignal): CallContext {
    const { folders } = this.workspace.value;
    return {
      signal,
      client: { id: caller.id, name: caller.name, directory: caller.directory },
      folders: folders.map((folder) => folder.path),
      resolvePath: (given) => resolvePath(given, folders),
      displayPath: (file) => displayPath(file, folders),
      isPrivate: this.privateFiles.has,
    };
  }
}

const MAX_MESSAGE_BYTES = 4000;

function shortText(value: unknown): string | undefined {
  return value === undefined ? undefined : cutMiddle(String(value), MAX_MESSAGE_BYTES);
}

function finite(value: number | undefined): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}
