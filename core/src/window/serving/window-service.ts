import { inject, Lifecycle, scoped } from 'tsyringe';
import { Clients } from '../clients/clients';
import { Notifications } from '../clients/notifications';
import { checkArguments } from '../pipeline/arguments';
import { Policy } from '../pipeline/policy';
import { PORTS, type Ports } from '../ports';
import { Registry } from '../registry/registry';
import {
  resultOfError,
  type CallRequest,
  type ToolListing,
  type ToolService,
} from '../../protocol/service';
import { writeLastTools } from '../../protocol/mcp/last-tools';
import { CALL_TOOL, type CallToolInput } from '../tools/core-tools';
import { WindowIdentity } from '../identity';
import { LocalServices } from './local-service';
import { Resends } from './resends';
import { WindowResourcesAndPrompts } from './window-resources';

/** The window's main service, over the registry. */
@scoped(Lifecycle.ContainerScoped)
export class WindowService {
  readonly service: ToolService;
  private savedTools: readonly unknown[] = [];

  constructor(
    @inject(LocalServices) private readonly services: LocalServices,
    @inject(Registry) private readonly registry: Registry,
    @inject(Clients) private readonly clients: Clients,
    @inject(Notifications) notifications: Notifications,
    @inject(PORTS) private readonly ports: Ports,
    @inject(Policy) private readonly policy: Policy,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
    @inject(WindowResourcesAndPrompts) resourcesAndPrompts: WindowResourcesAndPrompts,
  ) {
    const direct = services.create({ tools: registry, clients, notifications });
    const resends = new Resends();
    this.service = {
      ...direct,
      resourcesAndPrompts,
      listTools: (caller) => direct.listTools(caller).finally(() => this.saveLastTools()),
      callTool: async (request) => {
        try {
          return await resends.once(
            request.name === CALL_TOOL.name ? this.unwrap(request) : request,
            direct.callTool,
          );
        } catch (error) {
          return resultOfError(error);
        }
      },
    };
  }

  /** The inner call enters the pipeline as if it were direct, under its own name. */
  private unwrap(request: CallRequest): CallRequest {
    this.policy.assertCallable(CALL_TOOL.name);
    const { session_id: sessionId, ...given } = request.arguments;
    this.identity.assertMeant(sessionId || undefined);
    const input = checkArguments(
      CALL_TOOL.name,
      CALL_TOOL.inputSchema,
      given,
    ) as unknown as CallToolInput;
    const caller = sessionId ? { ...request.caller, pin: undefined } : request.caller;
    return { ...request, caller, name: input.name, arguments: input.arguments ?? {} };
  }

  /** Keeps the list that a bridge shows while no editor is open. */
  private saveLastTools(): void {
    // External tools belong to one project, and the file to all.
    const tools = this.registry.providers
      .flatMap((provider) => provider.tools)
      .filter(
        ({ tool, listed, listing }) =>
          listed && !tool.passthrough && !this.policy.isDisabled(listing.name),
      );
    const saved = this.savedTools;
    if (tools.length === saved.length && tools.every((tool, at) => tool === saved[at])) return;
    this.savedTools = tools;
    const known = tools.map(({ owner, listing }) => ({ provider: owner.id, listing }));
    // It is only a cache.
    writeLastTools(this.ports.state, known).catch(() => undefined);
  }

  /** The tools that this client can call, each with the schema that its provider gave. */
  async toolsOf(clientId: string): Promise<ToolListing[]> {
    const enabled = await this.services.enabled(this.registry, this.clients.get(clientId));
    return enabled.map(({ listing, inputSchema }) => ({ ...listing, inputSchema }));
  }
}
