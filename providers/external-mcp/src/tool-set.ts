import type { Arguments, Call, Tool, ToolResult } from '@vscode-mcp/api';
import { errorResult, messageOf } from '@vscode-mcp/base';
import type { ResourcesAndPrompts } from './resources-and-prompts';
import { toToolResult } from './results';
import type { Server } from './server';
import { nameTools } from './tool-names';
import type { UpstreamTool } from './upstream/lists';

/** The servers' tools as the host takes them. */
export class ToolSet {
  private tools: readonly Tool[] = [];
  /** The host checks a frozen tool only once, so one server's change costs the others nothing. */
  private readonly made = new WeakMap<UpstreamTool, Tool>();

  constructor(
    private readonly resourcesAndPrompts: ResourcesAndPrompts,
    private readonly editorName: () => string,
  ) {}

  /** Gives the same array for as long as nothing in it has changed. */
  update(servers: readonly Server[], maxListed: number): readonly Tool[] {
    const names = nameTools(
      servers.map(({ definition: { id, name, plan }, offers: { tools } }) => ({
        id,
        name,
        toolNames: plan.kind === 'run' ? tools?.map((tool) => tool.name) : [],
      })),
    );
    const listed = names.reduce((count, { size }) => count + size, 0) <= maxListed;
    const tools = servers.flatMap((server, at) =>
      (server.offers.tools ?? []).map((tool) =>
        this.make(server, tool, names[at]!.get(tool.name)!, listed),
      ),
    );
    const isSame =
      tools.length === this.tools.length && tools.every((tool, at) => tool === this.tools[at]);
    if (!isSame) this.tools = tools;
    return this.tools;
  }

  private make(server: Server, upstream: UpstreamTool, name: string, listed: boolean): Tool {
    const earlier = this.made.get(upstream);
    const hiddenFrom = server.definition.isRunByEditor ? [this.editorName()] : undefined;
    const isSame =
      earlier?.name === name && earlier.listed === listed && !earlier.hiddenFrom === !hiddenFrom;
    if (isSame) return earlier;
    const { plan } = server.definition;
    const tool = Object.freeze<Tool>({
      ...upstream,
      name,
      listed,
      hiddenFrom,
      effect: 'execute',
      passthrough: true,
      // A server at a URL may have to renew its sign-in, and the page keeps the secrets.
      headless: plan.kind === 'run' && plan.written.kind === 'stdio',
      run: (input, call) => this.call(server, upstream.name, input, call),
    });
    this.made.set(upstream, tool);
    return tool;
  }

  private async call(
    server: Server,
    name: string,
    input: Arguments,
    call: Call,
  ): Promise<ToolResult> {
    try {
      const result = await server.request('tools/call', { name, arguments: input }, call);
      return toToolResult({
        ...result,
        content: this.resourcesAndPrompts.publicContent(server, result.content),
      });
    } catch (error) {
      return errorResult(messageOf(error));
    }
  }
}
