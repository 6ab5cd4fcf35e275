import type { Tool } from '@vscode-mcp/api';
import type { Server } from './server';
import { nameTools } from './tool-names';
import type { UpstreamTool } from './upstream/tool-list';

/** The servers' tools as the host takes them. */
export class ToolSet {
  private tools: readonly Tool[] = [];
  /** The host checks a frozen tool only once, so one server's change costs the others nothing. */
  private readonly made = new WeakMap<UpstreamTool, Tool>();

  /** Gives the same array for as long as nothing in it has changed. */
  update(servers: readonly Server[], maxListed: number): readonly Tool[] {
    const names = nameTools(
      servers.map(({ definition: { id, name, plan }, tools }) => ({
        id,
        name,
        toolNames: plan.kind === 'run' ? tools?.map((tool) => tool.name) : [],
      })),
    );
    const listed = names.reduce((count, { size }) => count + size, 0) <= maxListed;
    const tools = servers.flatMap((server, at) =>
      (server.tools ?? []).map((tool) =>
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
    if (earlier?.name === name && earlier.listed === listed) return earlier;
    const tool = Object.freeze<Tool>({
      ...upstream,
      name,
      listed,
      effect: 'execute',
      passthrough: true,
      run: (input, call) => server.call(upstream.name, input, call),
    });
    this.made.set(upstream, tool);
    return tool;
  }
}
