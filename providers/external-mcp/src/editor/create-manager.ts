import type { Registration } from '@vscode-mcp/api';
import { unsavedFiles } from '@vscode-mcp/editor-kit';
import { realPath } from '@vscode-mcp/base';
import { hostname } from 'node:os';
import * as vscode from 'vscode';
import type { Settings } from '../config/ports';
import { browser } from '../internals/browser';
import { Manager } from '../manager';
import type { Window } from '../window';
import { askInput, showForm } from './ask';

const SETTINGS = ['mcpServers', 'maxListedExternalTools', 'port'];
const ALERT_ACTIONS: Record<string, string> = {
  'Show Servers': 'vscode-mcp.showServers',
  'Show Logs': 'vscode-mcp.showLogs',
};

export function createManager(
  registration: Registration,
  { secrets, globalStorageUri }: vscode.ExtensionContext,
  announce: Window['announce'],
): Manager {
  return new Manager({
    announce,
    log: (...entry) => registration.log(...entry),
    setStatus: (items) => registration.setStatus(items),
    requestConsent: (request) => registration.requestConsent(request),
    hasConsent: (key, part) => registration.hasConsent(key, part),
    forgetRefusals: () => registration.forgetRefusals(),
    alert: (message) => void alert(registration, message),
    isEditing,
    onDidChangeEditing: (listener) => vscode.window.onDidChangeActiveTextEditor(() => listener()),
    offerReview: (signal) => void offerReview(registration, signal),
    offer: (message, buttons, signal) => registration.showNotice({ message, buttons }, signal),
    showForm,
    askInput,
    browser,
    secrets,
    storageFolder: globalStorageUri.fsPath,
    remoteMachine: vscode.env.remoteName && hostname(),
    // It brings in the SDK, which a window with no servers never loads.
    loadConnector: async () => (await import('../upstream/connect')).connect,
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
    editor: { name: vscode.env.appName, version: vscode.version },
  };
}

function isEditing(file: string): boolean {
  const active = vscode.window.activeTextEditor?.document.fileName;
  if (active !== undefined && realPath(active) === realPath(file)) return true;
  return unsavedFiles([file]).length > 0;
}

async function offerReview(registration: Registration, signal: AbortSignal): Promise<void> {
  const message =
    'New or changed MCP servers need your consent. You will be asked when you leave the file.';
  const choice = await registration.showNotice({ message, buttons: ['Review Now'] }, signal);
  if (choice) await vscode.commands.executeCommand('vscode-mcp.reviewServers');
}

async function alert(registration: Registration, message: string): Promise<void> {
  const buttons = Object.keys(ALERT_ACTIONS);
  const choice = await registration.showNotice({ message, buttons, isWarning: true });
  if (choice) await vscode.commands.executeCommand(ALERT_ACTIONS[choice]!);
}
