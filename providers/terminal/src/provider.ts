import type { Registration, Tool } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import { WaitingAlerts } from './waiting-alerts';
import { checkPtyTool } from './check-pty';
import { HiddenTabs } from './hidden-tabs';
import type { Sharing } from './history/sharing';
import { historyTool } from './history/tool';
import { Launcher } from './launcher';
import { Pool } from './pool';
import { readSettings, type Settings } from './settings';
import { terminalTools } from './tools';

/** Wires the provider together. What it opens ends with the extension. */
export function createTools(
  context: vscode.ExtensionContext,
  registration: Registration,
  sharing: Sharing,
): Tool[] {
  let cached: Settings | undefined;
  const settings = (): Settings =>
    (cached ??= readSettings((key) => vscode.workspace.getConfiguration('vscode-mcp').get(key)));
  const pool = new Pool((client) => registration.isConnected(client));
  const alerts = new WaitingAlerts();
  const hiddenTabs = new HiddenTabs();
  const launcher = new Launcher(context.extensionPath, settings, (line) => registration.log(line));
  context.subscriptions.push(
    pool,
    alerts,
    hiddenTabs,
    pool.onDidOpen((terminal) => alerts.watch(terminal)),
    pool.onDidOpen((terminal) => void hiddenTabs.watch(terminal)),
    vscode.workspace.onDidChangeConfiguration(() => (cached = undefined)),
    registration.onDidDisconnectClient((client) => pool.disconnectClient(client)),
    registration.onDidEndClient((client) => pool.endClient(client)),
  );
  return [
    ...terminalTools({ pool, launcher, settings }),
    historyTool(sharing),
    checkPtyTool(() => launcher.loadPty()),
  ];
}
