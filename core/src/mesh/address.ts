// The hub's address in the settings, and what to tell the person when it fails.
import { messageOf } from '@vscode-mcp/base';
import { isLoopback } from '../protocol/endpoint/guards';
import { DialError } from './link/dial';
import type { MeshSettings } from './ports';

export function mayBeHub({ mode, host }: MeshSettings): boolean {
  return mode === 'auto' && isLoopback(host);
}

/** `localhost` may resolve to either family, and two windows must not each bind one. */
export function hostOf({ host }: MeshSettings): string {
  return host.toLowerCase() === 'localhost' ? '127.0.0.1' : host.replace(/^\[(.*)\]$/, '$1');
}

export function explain(error: unknown, settings: MeshSettings): string {
  const { port } = settings;
  const why = messageOf(error);
  if (!(error instanceof DialError)) return `The hub could not start on port ${port}: ${why}.`;
  switch (error.failure) {
    case 'version':
      return `The hub on port ${port} ${why}. ${error.remedy}`;
    case 'token':
      return `Not joining the program on port ${port}: ${why}. If it is your hub on another machine, run "vscode-mcp pair" there; if not, set vscode-mcp.port to a free port.`;
    default:
      return mayBeHub(settings)
        ? `Port ${port} is held by another program, or by a frozen hub (${why}). Set vscode-mcp.port to a free port.`
        : `Waiting for a hub at ${settings.host}:${port} (${why}).`;
  }
}

export function explainStandIn(wanted: number, port: number): string {
  return `Another hub has port ${wanted}, as when WSL runs beside Windows, so this one uses ${port}. "vscode-mcp bridge" finds it. For a URL that stays the same, set vscode-mcp.port to a free port. If the other is your hub on another machine, run "vscode-mcp pair" there.`;
}
