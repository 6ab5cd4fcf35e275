import type { Arguments, Tool } from '@vscode-mcp/api';
import { defineTool, Describe, errorResult, messageOf } from '@vscode-mcp/kit';
import { IsNotEmpty, IsObject, IsOptional, IsString } from 'class-validator';
import { inject, injectable } from 'tsyringe';
import { checkArguments } from '../pipeline/arguments';
import { Policy } from '../pipeline/policy';
import { Registry } from '../registry/registry';
import type { CallRequest, ToolService } from '../service';
import { Clients } from './clients';
import { WindowIdentity } from './identity';
import { LocalServices } from './local-service';
import { Notifications } from './notifications';
import { rankTools } from './tool-search';

const MAX_FOUND = 10;

class FindToolsInput {
  @Describe('Words for what the tool does, or its name. Leave it out for all names.')
  @IsString()
  query = '';
}

class CallToolInput {
  @Describe('As find_tools gave it.')
  @IsString()
  @IsNotEmpty()
  name!: string;

  @Describe("The tool's own arguments.")
  @IsOptional()
  @IsObject()
  arguments?: Arguments;
}

export const CALL_TOOL = defineTool({
  name: 'call_tool',
  description:
    'Calls a tool by name, listed or not, with the same approval as a direct call. Returns its result.',
  effect: 'execute',
  input: CallToolInput,
  run: () => errorResult('call_tool cannot call itself. Name the tool that you want.'),
  prepare: () => ({ effect: 'read' }),
});

/** The window's main service, over the registry, and the two tools that reach all the others. */
@injectable()
export class WindowService {
  readonly service: ToolService;
  readonly tools: readonly Tool[];

  constructor(
    @inject(LocalServices) private readonly services: LocalServices,
    @inject(Registry) private readonly registry: Registry,
    @inject(Clients) private readonly clients: Clients,
    @inject(Notifications) notifications: Notifications,
    @inject(Policy) private readonly policy: Policy,
    @inject(WindowIdentity) private readonly identity: WindowIdentity,
  ) {
    const direct = services.create({ tools: registry, clients, notifications });
    this.service = {
      ...direct,
      callTool: async (request) => {
        try {
          return await direct.callTool(
            request.name === CALL_TOOL.name ? this.unwrap(request) : request,
          );
        } catch (error) {
          return errorResult(messageOf(error));
        }
      },
    };
    const findTools = defineTool({
      name: 'find_tools',
      description: `Searches all tools, also those of the user's other MCP servers that are not listed. Returns names, descriptions and schemas of the best ${MAX_FOUND}, for call_tool.`,
      effect: 'read',
      input: FindToolsInput,
      run: ({ query }, { client }) => this.findTools(query, client.id),
    });
    this.tools = [findTools, CALL_TOOL];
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

  private async findTools(query: string, clientId: string): Promise<string> {
    const enabled = await this.services.enabled(this.registry, this.clients.get(clientId)?.without);
    const all = enabled.map(({ listing, inputSchema }) => ({ ...listing, inputSchema }));
    if (query.trim() === '') return all.map(({ name }) => name).join('\n');

    const found = rankTools(all, query);
    if (found.length === 0) {
      return `No tool matches. Try other words, or no query for the names of all ${all.length} tools.`;
    }
    const shown = found
      .slice(0, MAX_FOUND)
      .map(
        ({ name, description, inputSchema }) =>
          `${name}: ${description}\n${JSON.stringify(inputSchema)}`,
      );
    const rest = found.length - shown.length;
    return [
      ...shown,
      ...(rest > 0 ? [`[${rest} weaker matches not shown. Narrow the query.]`] : []),
    ].join('\n\n');
  }
}
