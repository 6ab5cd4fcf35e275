import type { Arguments, Disposable, Event, ToolResult } from '@vscode-mcp/api';
import { DisposableStore, inert } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import type { Clients } from '../clients/clients';
import type { Notifications } from '../clients/notifications';
import { Pipeline, type Resolved } from '../pipeline/pipeline';
import { Policy } from '../pipeline/policy';
import { onDidChangePart, PORTS, type Ports } from '../ports';
import type { RegisteredTool } from '../registry/registered-tool';
import { CallError, type Caller, type CallRequest, type ToolService } from '../../protocol/service';
import { WindowIdentity } from '../identity';

export interface ToolSource {
  list(without?: readonly string[]): Promise<readonly RegisteredTool[]>;
  find(name: string, without?: readonly string[]): Promise<RegisteredTool | undefined>;
  explainMissing?(name: string, without?: readonly string[]): string | undefined;
  readonly onDidChangeTools?: Event<void>;
}

interface Parts {
  readonly tools: ToolSource;
  readonly clients: Clients;
  readonly notifications: Notifications;
  /** Its callers show no token. */
  readonly isConfined?: boolean;
  readonly scratch?: Resolved['scratch'];
}

const NAMES_IN_ERROR = 60;

/** Makes the services whose calls run in this window: its main one, and side endpoints'. */
@scoped(Lifecycle.ContainerScoped)
export class LocalServices {
  constructor(
    @inject(Pipeline) private readonly pipeline: Pipeline,
    @inject(Policy) private readonly policy: Policy,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
    @inject(PORTS) private readonly ports: Ports,
  ) {}

  create({ tools, clients, notifications, isConfined, scratch }: Parts): ToolService {
    const onDidChangeDisabled = onDidChangePart(this.ports.settings, (all) => all.disabledTools);
    const callTool = async (request: CallRequest): Promise<ToolResult> => {
      const found = await tools.find(request.name, request.caller.without);
      const resolve = async (): Promise<Resolved> => ({
        ...(await this.resolve(tools, found, request)),
        isConfined,
        scratch,
        callOther: callTool,
      });
      if (found?.tool.internal && found.tool.effect === 'read')
        return this.pipeline.call(request, resolve, true);
      const hold = clients.hold(request.caller);
      const result = await this.pipeline.call(request, resolve);
      hold.dispose();
      return result;
    };
    return {
      listTools: (caller) => this.enabled(tools, caller),
      callTool,
      onDidChangeTools: (listener) =>
        both(tools.onDidChangeTools?.(listener), onDidChangeDisabled(listener)),
      subscribe: (caller, listener) =>
        both(clients.hold(caller, 'stream'), notifications.subscribe(caller, listener)),
      endClient: (id) => clients.end(id),
    };
  }

  async enabled(
    tools: ToolSource,
    { name = '', without }: Partial<Caller> = {},
  ): Promise<RegisteredTool[]> {
    return (await tools.list(without)).filter(
      ({ listing, tool: { hiddenFrom, internal } }) =>
        !internal &&
        !this.policy.isDisabled(listing.name) &&
        !(Array.isArray(hiddenFrom) && hiddenFrom.includes(name)),
    );
  }

  private async resolve(
    tools: ToolSource,
    tool: RegisteredTool | undefined,
    { name, caller, arguments: given }: CallRequest,
  ): Promise<Pick<Resolved, 'tool' | 'input'>> {
    const { session_id: sessionId, ...rest } = given;
    const [window, input]: [unknown, Arguments] = tool?.ownsSessionId
      ? [undefined, given]
      : [sessionId, rest];
    this.identity.assertMeant(window || caller.pin);
    if (tool) return { tool, input };
    const explanation = tools.explainMissing?.(name, caller.without);
    if (explanation) throw new Error(explanation);

    const names = (await this.enabled(tools, caller)).map(({ listing }) => listing.name);
    const more = names.length > NAMES_IN_ERROR ? ', and more that find_tools can search' : '';
    throw new CallError(
      'unknown-tool',
      `Unknown tool "${inert(name, 80)}". The tools here are: ${names.slice(0, NAMES_IN_ERROR).join(', ')}${more}.`,
    );
  }
}

function both(...parts: (Disposable | undefined)[]): Disposable {
  const store = new DisposableStore();
  for (const part of parts) if (part) store.add(part);
  return store;
}
