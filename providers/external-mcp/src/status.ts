import type { StatusItem } from '@vscode-mcp/api';
import { counted } from '@vscode-mcp/base';
import type { Need } from './needs';
import type { ConfigProblem } from './config/configuration';
import type { Definition } from './config/definitions';
import { AWAITING_CONSENT } from './consent-gate';
import type { OpenQuestion } from './questions';
import type { ServerState } from './server';
import type { UpstreamTool } from './upstream/lists';

export interface ServerOverview {
  readonly definition: Definition;
  readonly state: ServerState;
  readonly tools: readonly UpstreamTool[];
  readonly need?: Need;
  readonly lastLines?: readonly string[];
  readonly isSignedIn?: boolean;
}

export interface Overview {
  readonly servers: readonly ServerOverview[];
  readonly questions: readonly OpenQuestion[];
  readonly problems: readonly ConfigProblem[];
}

const STATES = {
  off: 'off',
  waiting: 'off',
  starting: 'busy',
  restarting: 'busy',
  running: 'ok',
  failed: 'failed',
} as const;
const command = 'vscode-mcp.showServers';
const WAITS_FOR_PERSON = {
  state: 'off',
  needsPerson: true,
  command: 'vscode-mcp.attendServers',
} as const;
const NEEDS = { input: 'Needs a value from you.', 'sign-in': 'Needs you to sign in.' };

export function toStatusItems({ servers, questions, problems }: Overview): StatusItem[] {
  return [...questions.map(questionItem), ...problems.map(problemItem), ...servers.map(serverItem)];
}

export function questionItem({ serverName, message }: OpenQuestion): StatusItem {
  const detail = `Asks: ${message}`;
  return { label: serverName, description: 'question', detail, ...WAITS_FOR_PERSON };
}

export function problemItem({ label, message }: ConfigProblem): StatusItem {
  return { label, description: 'cannot be read', detail: message, state: 'failed', command };
}

export function serverItem(server: ServerOverview): StatusItem {
  const { definition, state, tools, need, isSignedIn } = server;
  const count = counted(tools.length, 'tool');
  const facts = [state.kind, ...(state.kind === 'running' ? [count] : []), definition.source.label];
  // The manifest gives the row its buttons by these.
  const tags = [
    'mcp-server',
    ...(need ? [`needs-${need}`] : []),
    ...(isSignedIn ? ['signed-in'] : []),
  ];
  const row = { id: definition.id, tags, label: definition.name, description: facts.join(' · ') };
  const hasFailed = state.kind === 'failed' || state.kind === 'restarting';
  const said = hasFailed ? (server.lastLines ?? []) : [];
  if (need) return { ...row, detail: NEEDS[need], ...WAITS_FOR_PERSON };
  const needsPerson = 'reason' in state && state.reason === AWAITING_CONSENT;
  const toolNames = tools.slice(0, 50).map(({ name }) => name);
  return {
    ...row,
    detail: 'reason' in state ? [state.reason, ...said].join('\n') : toolNames.join(', '),
    state: STATES[state.kind],
    needsPerson: needsPerson || state.kind === 'restarting',
    command: needsPerson ? 'vscode-mcp.reviewServers' : command,
  };
}
