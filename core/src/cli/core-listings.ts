import { checkTool } from '../window/registry/registered-tool';
import type { ToolListing } from '../protocol/service';
import { coreTools } from '../window/tools/core-tools';

/** The tools that every window has. Through them an agent reaches the rest, once one opens. */
export function coreListings(): ToolListing[] {
  const owner = { id: 'core', lifetime: new AbortController().signal, warn: console.error };
  const tools = coreTools({ toolsOf: async () => [], windows: () => [] });
  return tools.map((tool) => checkTool(tool, owner).listing);
}
