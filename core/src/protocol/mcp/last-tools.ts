import { listingProblem } from './shapes';
import type { ToolListing } from '../service';
import type { StateFolder } from '../../state/state-folder';

const FILE = 'last-tools.json';

export interface KnownTool {
  readonly provider: string;
  readonly listing: ToolListing;
}

export function writeLastTools(state: StateFolder, tools: readonly KnownTool[]): Promise<void> {
  return state.write(FILE, JSON.stringify({ version: 1, tools }));
}

export function readLastTools(state: StateFolder): KnownTool[] {
  const { version, tools } = state.readJson(FILE) ?? {};
  if (version !== 1 || !Array.isArray(tools)) return [];
  const good = (tools as KnownTool[]).filter((tool) => !listingProblem(tool?.listing));
  return [...new Map(good.map((tool) => [tool.listing.name, tool])).values()];
}
