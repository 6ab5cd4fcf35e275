// What the side bar shows, as plain data.
import type { StatusItem } from '@vscode-mcp/api';
import type { Runtime } from '@vscode-mcp/core';
import type { Approvals } from '../approvals/approvals';

export interface Row {
  /** Unique among its siblings, and the same after a redraw. The default is the label. */
  readonly key?: string;
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  readonly icon?: string;
  readonly command?: string;
  readonly children?: () => Row[] | Promise<Row[]>;
  readonly isOpen?: boolean;
  /** Gives it a check box that switches these tools on and off. */
  readonly toggle?: { readonly isOn: boolean; toolNames(): Promise<string[]> };
}

type ProviderEntry = Runtime['registry']['providers'][number];

const STATE_ICONS: Record<NonNullable<StatusItem['state']>, string> = {
  ok: 'pass',
  busy: 'sync~spin',
  off: 'circle-slash',
  failed: 'error',
};

export function sections(runtime: Runtime, approvals: Approvals): Row[] {
  const { clients, policy, registry } = runtime;
  const pending = [...approvals.pending].map(({ request }) => ({
    label: `${request.clientName}: ${request.toolName}`,
    description: request.summary,
    icon: 'bell-dot',
    command: 'vscode-mcp.showApprovals',
  }));
  const agents = clients.connected.map(({ id, name, directory }) => ({
    key: id,
    label: name,
    description: directory,
    icon: 'hubot',
  }));
  const trusted = policy.trustedAgents.map((name) => ({
    label: name,
    description: 'click to revoke',
    icon: 'workspace-trusted',
    command: 'vscode-mcp.revokeTrust',
  }));
  return [
    section('Pending approvals', pending),
    section('Windows', windowRows(runtime)),
    section('Connected agents', agents, {
      label: 'Connect an agent…',
      icon: 'add',
      command: 'vscode-mcp.connectAgent',
    }),
    section(
      'Providers',
      registry.providers.map((entry) => providerRow(entry, runtime)),
    ),
    ...registry.providers
      .filter(({ status }) => status.length > 0)
      .map(({ id, provider, status }) => ({
        ...section(provider.label, status.map(statusRow)),
        key: `status ${id}`,
      })),
    section('Trusted agents', trusted),
    section('Recent calls', callRows(runtime)),
  ];
}

function section(label: string, rows: Row[], whenEmpty?: Row): Row {
  const shown = rows.length === 0 && whenEmpty ? [whenEmpty] : rows;
  return {
    label,
    description: rows.length > 0 ? String(rows.length) : 'none',
    isOpen: true,
    children: () => shown,
  };
}

function windowRows({ mesh, identity }: Runtime): Row[] {
  const { status } = mesh;
  return mesh.windows().map(({ id, label, folders, isHub, isLocal }) => {
    const isThis = id === identity.info.id;
    const problem = isThis && status.role === 'alone' ? status.reason : undefined;
    const role = problem ? 'no hub' : isHub ? 'hub' : 'satellite';
    return {
      key: id,
      label,
      description: `${isThis ? 'this window, ' : ''}${role}`,
      tooltip: [id, ...folders, ...(problem ? [problem] : [])].join('\n'),
      icon: problem ? 'warning' : isLocal ? 'window' : 'remote',
    };
  });
}

function providerRow(entry: ProviderEntry, { policy }: Runtime): Row {
  const listings = async (): Promise<{ name: string; description: string }[]> => {
    await entry.ready();
    return entry.tools.map(({ listing }) => listing);
  };
  const isOn =
    entry.tools.length === 0 || entry.tools.some(({ listing }) => !policy.isDisabled(listing.name));
  return {
    key: entry.id,
    label: entry.provider.label,
    description: entry.extensionId,
    toggle: { isOn, toolNames: async () => (await listings()).map(({ name }) => name) },
    children: async () =>
      (await listings()).map(({ name, description }) => ({
        label: name,
        tooltip: description,
        toggle: { isOn: !policy.isDisabled(name), toolNames: async () => [name] },
      })),
  };
}

function statusRow({ label, description, detail, state, command }: StatusItem): Row {
  return { label, description, tooltip: detail, icon: state && STATE_ICONS[state], command };
}

function callRows({ activity }: Runtime): Row[] {
  return [
    ...[...activity.running].map(({ toolName, clientName }) => ({
      label: toolName,
      description: `running, ${clientName}`,
      icon: 'sync~spin',
    })),
    ...activity.recent.map(({ toolName, clientName, outcome, durationMs }) => ({
      label: toolName,
      description: `${outcome}, ${durationMs < 1000 ? `${durationMs} ms` : `${(durationMs / 1000).toFixed(1)} s`}, ${clientName}`,
      icon: outcome === 'ok' ? 'check' : outcome === 'error' ? 'error' : 'circle-slash',
    })),
  ];
}
