import type { HostExtension } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import type { Manager } from './manager';

/** The host waits 2 s for a first answer, and would then list none of the servers that are up. */
const FIRST_LIST_MS = 1750;

/** A plain name also covers what it links to. A subfolder may one day be opened by itself. */
const PROTECTED = ['.mcp.json', '.vscode-mcp/mcp.json', '.vscode-mcp/**'].flatMap((glob) => [
  glob,
  `**/${glob}`,
]);

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const toolsChanged = new vscode.EventEmitter<void>();
  let loaded: Manager | undefined;
  let loading: Promise<Manager> | undefined;
  const load = (): Promise<Manager> =>
    (loading ??= import('./editor/create-manager').then(({ createManager }) => {
      const manager = (loaded = createManager(registration));
      context.subscriptions.push(
        manager,
        manager.onDidChangeTools(() => toolsChanged.fire()),
      );
      return manager;
    }));

  const registration = api.registerProvider(context.extension, {
    id: 'external-mcp',
    label: 'External Servers',
    onDidChangeTools: toolsChanged.event,
    explainMissing: (toolName) => loaded?.explainMissing(toolName),
    async provideTools() {
      const deadline = performance.now() + FIRST_LIST_MS;
      return (await load()).tools(Math.max(deadline - performance.now(), 0));
    },
  });
  context.subscriptions.push(
    registration,
    toolsChanged,
    registration.protect(PROTECTED),
    vscode.commands.registerCommand('vscode-mcp.reloadServers', async () =>
      (await load()).reload(),
    ),
    vscode.commands.registerCommand('vscode-mcp.reviewServers', async () =>
      (await load()).review(),
    ),
    vscode.commands.registerCommand('vscode-mcp.showServers', async () => {
      const { showServers } = await import('./editor/show-servers');
      void showServers(await load());
    }),
  );
}
