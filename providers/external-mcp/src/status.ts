import type { StatusItem } from '@vscode-mcp/api';
import { counted } from '@vscode-mcp/kit';
import type { ConfigProblem } from './config/configuration';
import type { Definition } from './config/definitions';
import { AWAITING_CONSENT } from './consent-gate';
import type { ServerState } from './server';
import type { UpstreamTool } from './upstream/tool-list';

export interface ServerOverview {
  readonly definition: Definition;
  readonly state: ServerState;
  readonly tools: readonly UpstreamTool[];
}

export interface Overview {
  readonly servers: readonly ServerOverview[];
  readonly problems: readonly ConfigProblem[];
}

const STATES = {
  off: 'off',
  starting: 'busy',
  restarting: 'busy',
  running: 'ok',
  failed: 'failed',
} as const;
const command = 'vscode-mcp.showServers';

export function toStatusItems({ servers, problems }: Overview): StatusItem[] {
  return [...problems.map(problemItem), ...servers.map(serverItem)];
}

export function problemItem({ label, message }: ConfigProblem): StatusItem {
  return { label, description: 'cannot be read', detail: message, state: 'failed', command };
}

export function serverItem({ definition, state, tools }: ServerOverview): StatusItem {
  const count = counted(tools.length, 'tool');
  const facts = [state.kind, ...(state.kind === 'running' ? [count] : []), definition.source.label];
  const needsPerson = 'reason' in state && state.reason === AWAITING_CONSENT;
  return {
    label: definition.name,
    description: facts.join(' · '),
    detail:
      'reason' in state
        ? state.reason
        : tools
            .slice(0, 50)
            .map(({ name }) => name)
            .join(', '),
    state: STATES[state.kind],
    needsPerson: needsPerson || state.kind === 'restarting',
    command: needsPerson ? 'vscode-mcp.reviewServers' : command,
  };
}
