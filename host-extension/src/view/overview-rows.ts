// The person's three questions: what needs me, what are my agents doing, and what have I allowed.
import { describeAllowance, type RecordEntry, type Runtime, type Settings } from '@vscode-mcp/core';
import { counted } from '@vscode-mcp/base';
import type { Approvals, PendingApproval } from '../approvals/approvals';
import { callLook, firstLine } from './call-wording';
import { COLORS, joined, type Row } from './row';
import { needsPerson, statusRow } from './setup-rows';

const LATEST_CALLS = 8;

const ANSWER_ICONS = {
  allow: ['check', COLORS.good],
  always: ['check-all', COLORS.good],
  deny: ['close', COLORS.bad],
  trust: ['workspace-trusted'],
} as const;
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

function requestRow(approval: PendingApproval): Row {
  const { number, request, wording } = approval;
  const onClick = (): unknown => approval.showText();
  const read: Row = { label: 'Read All of It', icon: ['go-to-file'], onClick };
  const diff: Row = { label: 'Show Diff', icon: ['diff'], onClick: () => approval.showDiff() };
  return {
    key: `request ${number}`,
    label: firstLine(request.summary) || request.toolName,
    description: joined(request.clientName, request.toolName),
    tooltip: wording.document,
    icon: ['bell-dot', COLORS.waiting],
    subject: { kind: 'request', approval },
    onClick,
    isOpen: true,
    children: () => [
      ...wording.facts.map(({ label, text }) => ({
        key: label,
        label: '',
        description: `${label.replace(' you are asked', '')}: ${text}`,
        tooltip: `${label}: ${text}`,
        onClick,
      })),
      ...(wording.needsDocument ? [read] : []),
      ...(request.preview ? [diff] : []),
      ...wording.buttons.map(({ title, answer }) => ({
        label: title,
        icon: ANSWER_ICONS[answer],
        onClick: () => approval.answer(answer),
      })),
    ],
  };
}

function agentRows(sources: RowSources): Row[] {
  const { activity, clients } = sources.runtime;
  const entries = activity.list();
  const connected = new Set(clients.connected.map(({ name }) => name));
  // By name: a row that moved with each call could not be clicked.
  const names = [...new Set([...connected, ...entries.map(({ client }) => client)])].sort();
  return names.map((name) => {
    const calls = entries.filter(({ client }) => client === name);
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
    return {
      label: name,
      description: connected.has(name) ? 'connected' : undefined,
      icon: ['hubot'],
      isOpen: true,
      children: () => [...rows(calls.filter(isLatest)), ...(earlier.length > 0 ? [more] : [])],
    };
  });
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
