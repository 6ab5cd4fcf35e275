import { errorCode, inert, LIST_TURNS, messageOf } from '@vscode-mcp/base';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { textOf, withClient } from '../client';
import { dial, DialError } from '../../mesh/link/dial';
import { standInPort } from '../../mesh/stand-in';
import { DEFAULT_HUB_PORT, PRODUCT } from '../../state/product';
import { errorCodeOf } from '../../protocol/service';
import type { StateFolder } from '../../state/state-folder';
import type { WindowRecord } from '../../state/window-records';
import { listSlots } from '../../state/window-slot';
import { fault, note, ok, type Finding } from './finding';

export async function checkWindow(record: WindowRecord): Promise<Finding[]> {
  const name = `Window ${record.sessionId} (${inert(record.label)})`;
  let version: string;
  try {
    version = await greet(record.port, record.token);
  } catch (error) {
    const silent = fault(`${name} does not answer: ${messageOf(error)}.`, 'Reload that window.');
    return [otherVersion(name, error) ?? silent];
  }
  if (record.isSilent) {
    return [
      note(
        `${name} is not responding: its page is frozen, closed or cut off.`,
        'Reload it, or open its folder again. Agents then use the new window.',
      ),
    ];
  }
  return [
    version === PRODUCT.version
      ? ok(`${name} answers, with version ${version}.`)
      : fault(
          `${name} runs version ${version}, and this command is ${PRODUCT.version}.`,
          'Update the older one, and reload the window.',
        ),
    await checkPty(record.sessionId),
    ...(await checkChanges(name, record.sessionId)),
  ];
}

/** The hub ports of the open windows; with none open, of the last. */
export function checkHubPorts(state: StateFolder, isAnyOpen: boolean): Promise<Finding[]> {
  const slots = listSlots(state).sort((a, b) => b.leftAt - a.leftAt);
  const ports = (isAnyOpen ? slots.filter(({ isHeld }) => isHeld) : slots.slice(0, 1)).map(
    ({ name }) => Number(state.readJson(name)?.hubPort),
  );
  const known = [...new Set(ports.filter(Number.isInteger))];
  return Promise.all(
    (known.length > 0 ? known : [DEFAULT_HUB_PORT]).map((port) =>
      checkHubPort(state, port, isAnyOpen),
    ),
  );
}

async function checkHubPort(
  state: StateFolder,
  port: number,
  isAnyOpen: boolean,
): Promise<Finding> {
  const standIn = standInPort(state, port);
  if (standIn !== undefined) {
    return note(
      `The hub is on port ${standIn}, since another hub has port ${port}, as when WSL runs beside Windows.`,
      'The bridge finds it. For a URL that stays the same, set vscode-mcp.port to a free port.',
    );
  }
  if (await isFree(port)) {
    return isAnyOpen
      ? fault(
          `No hub listens on port ${port}.`,
          'In client-only mode, start the tunnel that "vscode-mcp pair" prints. Otherwise see "VS Code MCP: Show Logs".',
        )
      : ok(`Port ${port} is free for the hub.`);
  }
  try {
    await greet(port, state.readToken('link-token') ?? '', 'window');
    return ok(`The hub answers on port ${port}.`);
  } catch (error) {
    return (
      otherVersion(`The hub on port ${port}`, error) ??
      fault(
        `Port ${port} is held by another program, or by another user's hub: ${messageOf(error)}.`,
        'Set vscode-mcp.port to a free port.',
      )
    );
  }
}

function otherVersion(name: string, error: unknown): Finding | undefined {
  return error instanceof DialError && error.remedy
    ? fault(`${name} ${error.message}.`, error.remedy)
    : undefined;
}

/** Gives the listener's version. */
function greet(port: number, token: string, role: 'client' | 'window' = 'client'): Promise<string> {
  return dial({ port, token, role, isForwarded: true }, (channel, { product }) => {
    channel.close('checked');
    return product;
  });
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return true;
  } catch (error) {
    return errorCode(error) !== 'EADDRINUSE';
  } finally {
    server.close();
  }
}

/** Native code loads or fails by the editor's Node, so the window itself is asked. */
async function checkPty(session: string): Promise<Finding> {
  const result = await withClient({ session, client: 'vscode-mcp-doctor' }, (client) =>
    client.callTool('terminal_check_pty', {}),
  );
  const text = inert(textOf(result), 1000);
  const code = errorCodeOf(result);
  if (code === 'unknown-tool' || code === 'paused' || code === 'disabled') {
    return note(
      `The pty engine of ${session} was not checked: its terminal tools are absent or switched off.`,
      'Run: vscode-mcp install',
    );
  }
  return result.isError
    ? fault(
        text,
        'Only the pty engine is lost. Use bash, zsh, fish or PowerShell, with shell integration on.',
      )
    : ok(text);
}

/** Hooks are silent in a window that cannot hear them. */
async function checkChanges(name: string, session: string): Promise<Finding[]> {
  const result = await withClient({ session, client: 'vscode-mcp-doctor' }, (client) =>
    client.callTool(LIST_TURNS, {}),
  );
  const effect = 'so no agent is told what its changes broke there';
  const code = errorCodeOf(result);
  if (code === 'disabled')
    return [note(`${name} has "changes" switched off, ${effect}.`, 'Turn it on in the side bar.')];
  const remedy = 'Run: vscode-mcp install, and reload that window.';
  return code === 'unknown-tool'
    ? [note(`${name} lacks the extension "changes", ${effect}.`, remedy)]
    : [];
}
