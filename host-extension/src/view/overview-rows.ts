// The person's three questions: what needs me, what are my agents doing, and what have I allowed.
import { describeAllowance, type RecordEntry, type Runtime, type Settings } from '@vscode-mcp/core';
import { counted } from '@vscode-mcp/base';
import type { Approvals } from '../approvals/approvals';
import { callLook } from './call-wording';
import { requestRow } from './request-rows';
import { COLORS, type Row } from './row';
import { needsPerson, statusRow } from './setup-rows';
import { textRows } from './text-rows';

const LATEST_CALLS = 8;

const VERDICT_ICONS = {
  allow: ['check', COLORS.good],
  ask: ['question', COLORS.waiting],
  deny: ['circle-slash', COLORS.bad],
} as const;

export interface RowSources {
  readonly runtime: Runtime;
  readonly approvals: Approvals;
  readonly settings: { readonly value: Settings };
  openCall(entry: RecordEntry): unknown;
  openSetting(key: string): unknown;
}

/** None while there is nothing to say, so that the view tells how to connect an agent. */
export function overviewRows(sources: RowSources): Row[] {
  if ([needsRows, agentRows, allowedRows].every((rowsOf) => rowsOf(sources).length === 0))
    return [];
  const section = (label: string, children: () => Row[], whenEmpty: Row): Row => ({
    label,
    isOpen: true,
    children: () => {
      const found = children();
      return found.length > 0 ? found : [whenEmpty];
    },
  });
  return [
    section('Needs you', () => needsRows(sources), { label: '', description: 'Nothing right now' }),
    section('Agents', () => agentRows(sources), {
      label: 'Connect an agent…',
      icon: ['add'],
      onClick: 'vscode-mcp.connectAgent',
    }),
    section('Allowed', () => [...modeRows(sources), ...allowedRows(sources)], {
      label: '',
      description: 'Nothing yet: you are asked each time',
    }),
  ];
}

/** What the view's badge counts. */
export function waitingCount({ runtime: { registry, activity }, approvals }: RowSources): number {
  const items = registry.providers.flatMap(({ status }) => status.filter(needsPerson));
  return approvals.pending.size + items.length + (activity.problem ? 1 : 0);
}

function recordRow(problem: string): Row {
  return {
    label: 'Calls are not recorded',
    tooltip: problem,
    icon: ['error', COLORS.bad],
    isOpen: true,
    children: () => textRows(problem, { isQuiet: true }),
  };
}

function needsRows({ runtime, approvals, openSetting }: RowSources): Row[] {
  const unusable = new Set(runtime.policy.rules.flatMap((rule) => rule.unusable ?? []));
  const paused: Row = {
    label: 'Agents are paused',
    description: 'click to resume',
    icon: ['debug-pause', COLORS.bad],
    onClick: 'vscode-mcp.resumeAgents',
  };
  return [
    ...(runtime.pause.isOn ? [paused] : []),
    ...[...approvals.pending].map(requestRow),
    ...(runtime.activity.problem ? [recordRow(runtime.activity.problem)] : []),
    ...runtime.registry.providers.flatMap(({ status }) =>
      status.filter(needsPerson).map(statusRow),
    ),
    ...[...unusable].map((key): Row => ({
      label: key,
      description: 'unusable rule',
      tooltip: `The rule "${key}" cannot be used. Write a command's leading words, such as "git push".`,
      icon: ['warning', COLORS.waiting],
      onClick: () => openSetting('commandRules'),
    })),
  ];
}

function agentRows(sources: RowSources): Row[] {
  const { activity, clients } = sources.runtime;
  const entries = activity.list();
  const calls = entries.filter(({ isPersons }) => !isPersons);
  const own = entries.filter(({ isPersons }) => isPersons);
  const connected = new Set(clients.connected.map(({ name }) => name));
  // By name: a row that moved with each call could not be clicked.
  const names = [...new Set([...connected, ...calls.map(({ client }) => client)])].sort();
  const agents = names.map((name): Row => ({
    key: `agent ${name}`,
    label: name,
    description: connected.has(name) ? 'connected' : undefined,
    icon: ['hubot'],
    isOpen: true,
    children: () =>
      callRows(
        calls.filter(({ client }) => client === name),
        sources,
      ),
  }));
  const person: Row = {
    label: 'You',
    icon: ['account'],
    isOpen: true,
    children: () => callRows(own, sources),
  };
  return own.length > 0 ? [...agents, person] : agents;
}

function callRows(calls: RecordEntry[], sources: RowSources): Row[] {
  const rows = (some: RecordEntry[]): Row[] => some.map((entry) => callRow(entry, sources));
  const isLatest = (entry: RecordEntry, at: number): boolean =>
    at < LATEST_CALLS || entry.outcome === 'running' || entry.outcome === 'waiting';
  const earlier = calls.filter((entry, at) => !isLatest(entry, at));
  const more: Row = {
    key: 'earlier',
    label: counted(earlier.length, 'earlier call'),
    icon: ['history', COLORS.quiet],
    children: () => rows(earlier),
  };
  return [...rows(calls.filter(isLatest)), ...(earlier.length > 0 ? [more] : [])];
}

function callRow(entry: RecordEntry, { runtime, openCall }: RowSources): Row {
  const { undos } = runtime.activity;
  return {
    ...callLook(entry, undos.isUndone(entry.id)),
    subject: { kind: undos.has(entry.id) ? 'undoable' : 'call', id: entry.id },
    onClick: () => openCall(entry),
  };
}

function modeRows({ settings, openSetting }: RowSources): Row[] {
  const onClick = (): unknown => openSetting('approvalMode');
  const rows: Record<Settings['approvalMode'], Row[]> = {
    ask: [],
    auto: [
      { label: 'Everything', description: 'auto mode', icon: ['unlock', COLORS.waiting], onClick },
    ],
    'read-only': [
      { label: 'Only reading', description: 'read-only mode', icon: ['lock'], onClick },
    ],
  };
  return rows[settings.value.approvalMode];
}

function allowedRows({ runtime: { policy }, openSetting }: RowSources): Row[] {
  const usable = policy.rules.filter(({ unusable }) => unusable === undefined);
  const rules: Row = {
    key: 'rules',
    label: `${counted(usable.length, 'rule')} in your settings`,
    icon: ['gear'],
    children: () =>
      usable.map(({ words, verdict }) => ({
        label: words.join(' ') || 'Every other command',
        description: verdict,
        icon: VERDICT_ICONS[verdict],
        onClick: () => openSetting('commandRules'),
      })),
  };
  return [
    ...policy.trustedAgents.map((clientName): Row => ({
      key: `agent ${clientName}`,
      label: clientName,
      description: 'trusted agent',
      icon: ['workspace-trusted'],
      subject: { kind: 'trust', clientName },
    })),
    ...policy.allowances.map((allowance): Row => {
      const { name, scope } = describeAllowance(allowance);
      return {
        key: JSON.stringify(allowance),
        label: name,
        description: scope,
        icon: [allowance.kind === 'command' ? 'terminal' : 'tools'],
        subject: { kind: 'allowance', allowance },
      };
    }),
    ...(usable.length > 0 ? [rules] : []),
  ];
}
