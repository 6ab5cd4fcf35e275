import type { Arguments, Tool } from '@vscode-mcp/api';
import { defineTool, errorResult, Needed, Optional } from '@vscode-mcp/base';
import { describeWindows } from '../../mesh/routing';
import { LIST_SESSIONS, type ToolListing } from '../../protocol/service';
import type { WindowInfo } from '../../state/window-records';
import { rankTools } from './tool-search';

const MAX_FOUND = 10;

class FindToolsInput {
  @Optional('string', 'What the tool does, or its name. Default: all names.')
  query?: string;
}

export class CallToolInput {
  @Needed('non-empty string', 'As find_tools gave it.')
  name!: string;

  @Optional('object', "The tool's own arguments.")
  arguments?: Arguments;
}

/** The window unwraps it before the pipeline, so it runs only when it is asked to call itself. */
export const CALL_TOOL = defineTool({
  name: 'call_tool',
  description: 'Calls a tool by name, listed or not, with its usual approval.',
  effect: 'execute',
  input: CallToolInput,
  prepare: () => ({ effect: 'read' }),
  run: () => errorResult('call_tool cannot call itself. Name the tool that you want.'),
});

interface Sources {
  toolsOf(clientId: string): Promise<ToolListing[]>;
  windows(): readonly WindowInfo[];
}

export function coreTools(sources: Sources): Tool[] {
  return [
    defineTool({
      name: LIST_SESSIONS,
      description:
        'Lists the open editor windows. With several, give any tool one as session_id: its id, name or a path in it.',
      effect: 'read',
      headless: true,
      run: () => describeWindows(sources.windows()),
    }),
    defineTool({
      name: 'find_tools',
      description: `Searches all tools, also the user's other MCP servers'. Returns the best ${MAX_FOUND}, for call_tool.`,
      effect: 'read',
      headless: true,
      input: FindToolsInput,
      run: async ({ query = '' }, { client }) => findTools(await sources.toolsOf(client.id), query),
    }),
    CALL_TOOL,
  ];
}

function findTools(all: readonly ToolListing[], query: string): string {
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
