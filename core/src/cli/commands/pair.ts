import { shellQuote } from '@vscode-mcp/base';
import { DEFAULT_HUB_PORT } from '../../state/product';
import { hubRecords } from '../../state/hub-records';
import { StateFolder } from '../../state/state-folder';
import { print } from '../output';

export async function pair(): Promise<void> {
  const state = new StateFolder();
  await state.ensureToken('link-token');
  const hubs = hubRecords(state);
  const port = (hubs.find(({ isLive }) => isLive) ?? hubs[0])?.port ?? DEFAULT_HUB_PORT;
  const file = state.pathOf('link-token');
  // The token goes through a pipe, so it shows in no terminal, history or process list.
  const receive =
    'umask 077; d=${VSMCP_HOME:-$HOME/.vscode-mcp}; mkdir -p "$d" && cat > "$d/link-token"';

  print(`To join a window on another machine (REMOTE below) to this machine's hub:

1. Copy the link token. It lets a window register, and gives no right to call tools here.
     ssh REMOTE '${receive}' < ${quote(file)}
   For a container, copy that file to ~/.vscode-mcp/link-token in it.

2. Forward the hub's port, and keep this running:
     ssh -N -o ExitOnForwardFailure=yes -o ServerAliveInterval=15 -R ${port}:127.0.0.1:${port} REMOTE
   Or, for the editor's own SSH connection, add to REMOTE's entry in ~/.ssh/config:
     RemoteForward ${port} 127.0.0.1:${port}

3. Install the extensions in the remote window, and put this in its Remote settings:
     { "vscode-mcp.mode": "client-only", "vscode-mcp.port": ${port} }

"vscode-mcp windows" then lists it here.`);
}

function quote(file: string): string {
  return process.platform === 'win32' ? `"${file}"` : shellQuote(file);
}
