// One level down: windows, tools and what providers report.
import type { StatusItem } from '@vscode-mcp/api';
import type { Runtime } from '@vscode-mcp/core';
import { COLORS, joined, type Row } from './row';
import { textRows } from './text-rows';

type ProviderEntry = Runtime['registry']['providers'][number];

/** What can be read beside a short label. */
const MAX_CAUSE = 24;

const STATE_ICONS: Record<NonNullable<StatusItem['state']>, Row['icon']> = {
  ok: ['pass', COLORS.good],
  busy: ['sync~spin'],
  off: ['circle-slash'],
  failed: ['error', COLORS.bad],
};

export function setupRows(runtime: Runtime): Row[] {
  const { providers } = runtime.registry;
  return [
    section(
      'Tools',
      providers
        .filter(({ tools }) => tools.length === 0 || tools.some(isOffered))
        .map((entry) => providerRow(entry, runtime)),
    ),
    ...providers
      .filter(({ status }) => status.length > 0)
      .map(({ id, provider, status }) => ({
        ...section(provider.label, status.map(statusRow)),
        key: `status ${id}`,
      })),
    section('Windows', windowRows(runtime)),
  ];
}

export function needsPerson(item: StatusItem): boolean {
  return item.state === 'failed' || item.needsPerson === true;
}

/** Where something is wrong, the cause comes first. */
export function statusRow(item: StatusItem): Row {
  const { id, label, description, detail, state, command } = item;
  const [cause, ...lines] = needsPerson(item) && detail ? detail.split('\n') : [];
  const unread = cause && cause.length > MAX_CAUSE ? [cause, ...lines] : lines;
  const below = unread.flatMap((line) => textRows(line, { isQuiet: true }));
  return {
    // The editor remembers that a row of this key had nothing to open.
    key: `${id ?? label} ${below.length > 0}`,
    label,
    description: joined(cause, description),
    tooltip: detail,
    subject: { kind: 'status', item },
    isOpen: true,
    children: below.length > 0 ? () => below : undefined,
    icon: state === 'off' && cause ? ['question', COLORS.waiting] : state && STATE_ICONS[state],
    onClick: command,
  };
}

function section(label: string, rows: Row[]): Row {
  return { label, isOpen: true, children: () => rows };
}

function windowRows({ mesh, identity }: Runtime): Row[] {
  const { status } = mesh;
  return mesh.windows().map(({ id, label, folders, isHub, isLocal, isSilent }) => {
    const isThis = id === identity.info.id;
    const problem = isThis && status.role === 'alone' ? status.reason : undefined;
    const role = problem ? 'no hub' : isHub ? 'hub' : 'satellite';
    const port = isThis && identity.slot.port;
    return {
      key: id,
      label,
      description: [
        isThis && 'this window',
        isSilent && 'not responding',
        role,
        port && `port ${port}`,
      ]
        .filter(Boolean)
        .join(', '),
      tooltip: [id, ...folders, ...(problem ? [problem] : [])].join('\n'),
      icon: [problem || isSilent ? 'warning' : isLocal ? 'window' : 'remote'],
    };
  });
}

function isOffered({ tool }: ProviderEntry['tools'][number]): boolean {
  return !tool.internal;
}

function providerRow(entry: ProviderEntry, { policy }: Runtime): Row {
  const offered = (): ProviderEntry['tools'] => entry.tools.filter(isOffered);
  const listings = async (): Promise<{ name: string; description: string }[]> => {
    await entry.ready();
    return offered().map(({ listing }) => listing);
  };
  const isOn =
    offered().length === 0 || offered().some(({ listing }) => !policy.isDisabled(listing.name));
  return {
    key: entry.id,
    label: entry.provider.label,
    tooltip: `From the extension ${entry.extensionId}`,
    toggle: { isOn, toolNames: async () => (await listings()).map(({ name }) => name) },
    children: async () =>
      (await listings()).map(({ name, description }) => ({
        label: name,
        tooltip: description,
        toggle: { isOn: !policy.isDisabled(name), toolNames: async () => [name] },
      })),
  };
}
