// A recorded call, as a row and as a page.
import { describeOutcome, formatDuration, type RecordEntry } from '@vscode-mcp/core';
import { visible } from '@vscode-mcp/base';
import { COLORS, joined, type Row } from './row';

const ICONS: Partial<Record<RecordEntry['outcome'], Row['icon']>> = {
  ok: ['check', COLORS.good],
  failed: ['error', COLORS.bad],
  error: ['warning', COLORS.bad],
  waiting: ['bell-dot', COLORS.waiting],
  running: ['sync~spin'],
};

const DECISIONS: Record<RecordEntry['decision'], string | undefined> = {
  'not-needed': 'Not needed',
  auto: 'Not asked: approvals are off',
  'allowed-by-rule': 'Allowed by a rule',
  'always-allowed': 'You had chosen Always Allow',
  trusted: 'You trust this agent',
  allowed: 'You allowed it',
  denied: 'You denied it',
  'denied-by-rule': 'Denied by a rule',
  'read-only': 'Refused in read-only mode',
  paused: 'Refused: agents were paused',
  disabled: 'Refused: the tool is switched off',
  unanswered: 'Not answered',
  none: undefined,
};

export function callLook(entry: RecordEntry, isUndone: boolean, now = new Date()): Row {
  const { id, tool, summary, hasCommand, hasEdits, isDescribed, files, target } = entry;
  // Beside a target, the words are such as "Close it".
  const leadsWithSummary = summary !== '' && (hasCommand || (isDescribed && !target));
  const named = files.join(', ');
  const subject = hasEdits
    ? `${isUndone ? 'undone in' : 'changed'} ${named}`
    : !hasCommand && (named || target || (!leadsWithSummary && firstLine(summary)));
  const time = shortTime(new Date(entry.time), now);
  return {
    key: id,
    label: leadsWithSummary ? firstLine(summary) : tool,
    description: joined(
      isUndone && !hasEdits ? 'undone' : stateOf(entry),
      leadsWithSummary && tool,
      subject,
      time,
    ),
    tooltip: [summary, ...factsOf(entry)].filter(Boolean).join('\n'),
    icon: isUndone ? ['discard', COLORS.quiet] : iconOf(entry),
  };
}

function stateOf(entry: RecordEntry): string | undefined {
  const { outcome, output } = entry;
  if (outcome === 'error') return `error: ${firstLine(output ?? '')}`;
  if (outcome === 'waiting') return 'waiting for you';
  return outcome === 'ok' ? undefined : describeOutcome(entry);
}

function iconOf({ outcome, hasEdits, effect }: RecordEntry): Row['icon'] {
  if (outcome === 'ok' && hasEdits) return ['edit', COLORS.changed];
  if (outcome === 'ok' && (effect === 'read' || effect === 'show')) return ['eye', COLORS.quiet];
  return ICONS[outcome] ?? ['circle-slash', COLORS.quiet];
}

export function callPage(entry: RecordEntry): string {
  const { summary, hasCommand, output, outcome } = entry;
  const isMessage = outcome === 'error' || outcome === 'refused' || outcome === 'interrupted';
  const parts = [
    factsOf(entry)
      .map((fact) => fact.replaceAll('\n', '\\n'))
      .join('\n'),
    summary && `${hasCommand ? 'Command' : 'The call'}:\n${summary}`,
    output && `${isMessage ? 'Message' : 'End of the output'}:\n${output}`,
  ];
  // Tabs line up a program's output, and hide nothing.
  return `${parts.filter(Boolean).join('\n\n').split('\t').map(visible).join('\t')}\n`;
}

function factsOf(entry: RecordEntry): string[] {
  const isOver = entry.pid === undefined;
  return Object.entries({
    [entry.isPersons ? 'By' : 'Agent']: entry.client,
    Tool: entry.tool,
    Time: new Date(entry.time).toLocaleString(),
    Directory: entry.directory,
    Target: entry.target,
    [entry.hasEdits ? 'Changed' : 'Files']: entry.files.join(', '),
    Approval: DECISIONS[entry.decision],
    Outcome: describeOutcome(entry) + (isOver ? `, after ${formatDuration(entry.durationMs)}` : ''),
  }).flatMap(([label, text]) => (text ? `${label}: ${text}` : []));
}

function firstLine(text: string): string {
  return text.trim().replace(/\s*\n.*/s, ' …');
}

function shortTime(time: Date, now: Date): string {
  return time.toDateString() === now.toDateString()
    ? time.toTimeString().slice(0, 5)
    : time.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}
