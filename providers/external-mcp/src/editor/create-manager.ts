import type { Registration } from '@vscode-mcp/api';
import { inert } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { Manager } from '../manager';
import { loadConnector } from '../upstream/load';
import type { Settings } from '../window';

const SETTINGS = ['mcpServers', 'maxListedExternalTools', 'port'];
const ALERT_ACTIONS = {
  'Show Servers': 'vscode-mcp.showServers',
  'Show Logs': 'vscode-mcp.showLogs',
};

export function createManager(registration: Registration): Manager {
  return new Manager({
    log: (...entry) => registration.log(...entry),
    setStatus: (items) => registration.setStatus(items),
    requestConsent: (request) => registration.requestConsent(request),
    forgetRefusals: () => registration.forgetRefusals(),
    alert: (message) => void alert(message),
    loadConnector,
    settings,
    onDidChangeSettings: (listener) =>
      vscode.Disposable.from(
        vscode.workspace.onDidChangeWorkspaceFolders(() => listener()),
        vscode.workspace.onDidChangeConfiguration((change) => {
          if (SETTINGS.some((key) => change.affectsConfiguration(`vscode-mcp.${key}`))) listener();
        }),
      ),
  });
}

function settings(): Settings {
  const configuration = vscode.workspace.getConfiguration('vscode-mcp');
  const limit = configuration.inspect<number>('maxListedExternalTools')!.defaultValue!;
  const chosenLimit = configuration.get('maxListedExternalTools');
  return {
    folders: (vscode.workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ name, uri }) => ({ name, path: uri.fsPath })),
    mcpServers: configuration.get('mcpServers'),
    maxListedTools: typeof chosenLimit === 'number' ? chosenLimit : limit,
    hubPort: Number(configuration.get('port')),
  };
}

async function alert(message: string): Promise<void> {
  const titles = Object.keys(ALERT_ACTIONS) as (keyof typeof ALERT_ACTIONS)[];
  const choice = await vscode.window.showWarningMessage(inert(message, 500), ...titles);
  if (choice) await vscode.commands.executeCommand(ALERT_ACTIONS[choice]);
}
