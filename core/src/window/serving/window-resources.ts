import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import type { Arguments, Call, Disposable, Provider } from '@vscode-mcp/api';
import { attempt, inert, messageOf, textResult } from '@vscode-mcp/base';
import { setMaxListeners } from 'node:events';
import { fileURLToPath } from 'node:url';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { Clients } from '../clients/clients';
import { methodParamsProblem, methodResultProblem } from '../../protocol/mcp/shapes';
import { Pipeline } from '../pipeline/pipeline';
import { Policy } from '../pipeline/policy';
import { MAX_RESULT_BYTES } from '../pipeline/results';
import { listOf } from '../registry/resource-lists';
import { checkTool } from '../registry/registered-tool';
import { Registry } from '../registry/registry';
import {
  CHECK_WATCHES,
  failure,
  LISTS,
  RESOURCE_NOT_FOUND,
  TOO_MANY_WATCHED,
  type Caller,
  type ResourcesAndPrompts,
  type ResourceOrPromptRequest,
  type Notification,
  type Reply,
} from '../../protocol/service';
import { WindowIdentity } from '../identity';
import { WatchedResources } from './watched-resources';

const OWNER = { id: 'core', lifetime: new AbortController().signal, warn: (): void => undefined };
// Each running request listens.
setMaxListeners(0, OWNER.lifetime);

/** The resources and prompts of this window's providers. The first that has one answers for it. */
@scoped(Lifecycle.ContainerScoped)
export class WindowResourcesAndPrompts implements ResourcesAndPrompts {
  private readonly watched: WatchedResources;

  constructor(
    @inject(Registry) private readonly registry: Registry,
    @inject(Pipeline) private readonly pipeline: Pipeline,
    @inject(Policy) private readonly policy: Policy,
    @inject(Clients) private readonly clients: Clients,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
  ) {
    this.watched = new WatchedResources(registry);
  }

  async request(request: ResourceOrPromptRequest): Promise<Reply> {
    const { method, params, caller } = request;
    if (method === CHECK_WATCHES) {
      const isOver = [params.uris].flat().some((uri) => this.watched.isOverLimit(String(uri)));
      return isOver ? failure(ErrorCode.InvalidParams, TOO_MANY_WATCHED) : { result: {} };
    }
    const problem = methodParamsProblem(method, params);
    if (problem) return failure(ErrorCode.InvalidParams, `In the params of ${method}, ${problem}.`);
    try {
      this.identity.assertMeant(caller.pin);
      const list = LISTS[method];
      if (list) {
        const items = await listOf(list, this.registry.included(caller.without), caller);
        return { result: { [list.field]: items } };
      }
      const result = await (method === 'completion/complete'
        ? this.complete(request)
        : this.throughPipeline(request));
      return result ? checked(method, result) : notFound(params);
    } catch (error) {
      const { code, data } = Object(error) as { code?: unknown; data?: unknown };
      const isProtocols = code === ErrorCode.InvalidParams || code === RESOURCE_NOT_FOUND;
      if (isProtocols) return failure(code, messageOf(error), data);
      return failure(ErrorCode.InternalError, messageOf(error));
    }
  }

  watch(caller: Caller, uri: string | undefined, listener: (n: Notification) => void): Disposable {
    if (uri === undefined) {
      return this.registry.onDidChangeList(({ providerId, list }) => {
        if (!caller.without?.includes(providerId))
          listener({ method: `notifications/${list}/list_changed` });
      });
    }
    return this.watched.watch(uri, {
      without: caller.without,
      onUpdate: (uri) => listener({ method: 'notifications/resources/updated', params: { uri } }),
    });
  }

  /** As a tool that reads, so that a pause, private files and the record cover it too. */
  private async throughPipeline(request: ResourceOrPromptRequest): Promise<Arguments | undefined> {
    const { method, params, caller } = request;
    const subject = String(params.uri ?? params.name);
    const name = method === 'resources/read' ? 'read_resource' : 'get_prompt';
    let answer: Promise<Arguments | undefined> | undefined;
    const ask = (provider: Provider, call: Call): unknown =>
      method === 'resources/read'
        ? provider.resources?.read(subject, call)
        : provider.prompts?.get(subject, (params.arguments ?? {}) as Record<string, string>, call);
    const tool = checkTool(
      {
        name,
        description: '',
        effect: 'read',
        inputSchema: { type: 'object' },
        prepare: () => ({ summary: subject, reads: filesOf(subject) }),
        run: async (_input, call) => {
          answer = this.firstAnswer(caller, (provider) => ask(provider, call));
          return { ...textResult(''), isError: !(await answer) };
        },
      },
      OWNER,
    );
    const hold = this.clients.hold(caller);
    const { content } = await this.pipeline.call({ ...request, name, arguments: {} }, async () => ({
      tool,
      input: {},
    }));
    hold.dispose();
    if (answer && !request.signal.aborted) return answer;
    throw new Error(String(content[0]?.text));
  }

  /** It comes with each key that the user types, so it stays out of the record. */
  private async complete({ params, caller, signal }: ResourceOrPromptRequest): Promise<Arguments> {
    this.policy.assertCallable('complete');
    const { ref, argument, context } = params as unknown as CompleteParams;
    const asked = { ...argument, given: context?.arguments ?? {}, signal };
    const completion = await this.firstAnswer(caller, ({ prompts, resources }) =>
      ref.type === 'ref/prompt'
        ? prompts?.complete?.(ref.name, asked)
        : resources?.complete?.(ref.uri, asked),
    );
    return { completion: completion ?? { values: [] } };
  }

  private async firstAnswer(
    { without }: Caller,
    ask: (provider: Provider) => unknown,
  ): Promise<Arguments | undefined> {
    for (const { provider } of this.registry.included(without)) {
      const answer = await ask(provider);
      if (answer != null) return answer as Arguments;
    }
    return undefined;
  }
}

interface CompleteParams {
  readonly ref: { type: 'ref/prompt'; name: string } | { type: 'ref/resource'; uri: string };
  readonly argument: { name: string; value: string };
  readonly context?: { arguments?: Record<string, string> };
}

function filesOf(uri: string): string[] {
  // The prefix tells apart two servers that have one URI.
  return attempt(() => [fileURLToPath(uri.replace(/^[\w.+-]*\+(?=file:)/i, ''))]) ?? [];
}

function checked(method: string, result: Arguments): Reply {
  const problem = methodResultProblem(method, result);
  if (problem) throw new Error(`The answer to ${method} is malformed (${problem}).`);
  const text = JSON.stringify(result);
  if (Buffer.byteLength(text) > MAX_RESULT_BYTES)
    throw new Error(`The answer to ${method} is over the limit of 60 MiB.`);
  return { result };
}

function notFound({ uri, name }: Arguments): Reply {
  if (typeof uri !== 'string')
    return failure(
      ErrorCode.InvalidParams,
      `No prompt is named "${inert(String(name))}". See prompts/list.`,
    );
  return failure(
    RESOURCE_NOT_FOUND,
    `Resource not found: ${inert(uri, 500)}. See resources/list.`,
    { uri },
  );
}
