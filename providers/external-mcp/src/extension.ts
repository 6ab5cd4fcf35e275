import type { HostExtension } from '@vscode-mcp/api';
import { Deadline } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { offerChatTools } from './chat-tools/provider';
import { FIRST_TOOLS_MS } from './delays';
import type { Manager } from './manager';

/** A plain name also covers what it links to. A subfolder may one day be opened by itself. */
const PROTECTED = [
  '.mcp.json',
  '.vscode/mcp.json',
  '.vscode-mcp/mcp.json',
  '.vscode-mcp/**',
].flatMap((glob) => [glob, `**/${glob}`]);

export function activate(context: vscode.ExtensionContext): void {
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const toolsChanged = new vscode.EventEmitter<void>();
  const resourcesChanged = new vscode.EventEmitter<void>();
  const promptsChanged = new vscode.EventEmitter<void>();
  let loaded: Manager | undefined;
  let loading: Promise<Manager> | undefined;
  const load = (): Promise<Manager> =>
    (loading ??= import('./editor/create-manager').then(({ createManager }) => {
      const manager = (loaded = createManager(registration, context));
      context.subscriptions.push(
        manager,
        manager.onDidChangeTools(() => toolsChanged.fire()),
        manager.resourcesAndPrompts.resources.onDidChange(() => resourcesChanged.fire()),
        manager.resourcesAndPrompts.prompts.onDidChange(() => promptsChanged.fire()),
      );
      return manager;
    }));

  const registration = api.registerProvider(context.extension, {
    id: 'external-mcp',
    label: 'External Servers',
    onDidChangeTools: toolsChanged.event,
    explainMissing: (toolName) => loaded?.explainMissing(toolName),
    resources: {
      onDidChange: resourcesChanged.event,
      list: async (...given) => (await load()).resourcesAndPrompts.resources.list(...given),
      templates: async (...given) =>
        (await load()).resourcesAndPrompts.resources.templates(...given),
      read: async (...given) => (await load()).resourcesAndPrompts.resources.read(...given),
      complete: async (...given) => (await load()).resourcesAndPrompts.resources.complete(...given),
      watch(...given) {
        const watching = load().then(({ resourcesAndPrompts }) =>
          resourcesAndPrompts.resources.watch(...given),
        );
        return { dispose: () => void watching.then((watch) => watch?.dispose()) };
      },
    },
    prompts: {
      onDidChange: promptsChanged.event,
      list: async (...given) => (await load()).resourcesAndPrompts.prompts.list(...given),
      get: async (...given) => (await load()).resourcesAndPrompts.prompts.get(...given),
      complete: async (...given) => (await load()).resourcesAndPrompts.prompts.complete(...given),
    },
    async provideTools() {
      const deadline = new Deadline(FIRST_TOOLS_MS);
      return (await load()).tools(deadline.left);
    },
  });
  context.subscriptions.push(
    registration,
    offerChatTools(api, context.extension),
    toolsChanged,
    resourcesChanged,
    promptsChanged,
    registration.protect(PROTECTED),
    vscode.commands.registerCommand('vscode-mcp.reloadServers', async () =>
      (await load()).reload(),
    ),
    vscode.commands.registerCommand('vscode-mcp.reviewServers', async () =>
      (await load()).review(),
    ),
    vscode.commands.registerCommand('vscode-mcp.attendServers', async () => {
      const { attendServers } = await import('./editor/show-servers');
      void attendServers(await load());
    }),
    vscode.commands.registerCommand('vscode-mcp.showServers', async () => {
      const { showServers } = await import('./editor/show-servers');
      void showServers(await load());
    }),
  );
}
