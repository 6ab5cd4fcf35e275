import type { HostExtension, StatusTarget } from '@vscode-mcp/api';
import { Deadline, Emitter, followTerminalLocale } from '@vscode-mcp/base';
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

/** The buttons on a server's row in the side bar. */
const ROW_ACTIONS: Record<string, (manager: Manager, id: string) => Promise<void>> = {
  restartServer: (manager, id) => manager.restart(id),
  signInToServer: (manager, id) => manager.attend(id),
  signOutOfServer: (manager, id) => manager.forget(id, 'sign-in'),
  enterServerValues: (manager, id) => manager.attend(id),
};

export function activate(context: vscode.ExtensionContext): void {
  followTerminalLocale(vscode);
  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  const changed = { tools: new Emitter(), resources: new Emitter(), prompts: new Emitter() };
  let loaded: Manager | undefined;
  let loading: Promise<Manager> | undefined;
  const load = (): Promise<Manager> =>
    (loading ??= import('./editor/create-manager').then(({ createManager }) => {
      loaded = createManager(registration, context, (list) => changed[list].fire());
      context.subscriptions.push(loaded);
      return loaded;
    }));
  const offers = async (): Promise<Manager['resourcesAndPrompts']> =>
    (await load()).resourcesAndPrompts;

  const registration = api.registerProvider(context.extension, {
    id: 'external-mcp',
    label: 'External Servers',
    onDidChangeTools: changed.tools.event,
    explainMissing: (toolName) => loaded?.explainMissing(toolName),
    resources: {
      onDidChange: changed.resources.event,
      list: async (...given) => (await offers()).resources.list(...given),
      templates: async (...given) => (await offers()).resources.templates(...given),
      read: async (...given) => (await offers()).resources.read(...given),
      complete: async (...given) => (await offers()).resources.complete(...given),
      watch(...given) {
        const watching = offers().then(({ resources }) => resources.watch(...given));
        return { dispose: () => void watching.then((watch) => watch?.dispose()) };
      },
    },
    prompts: {
      onDidChange: changed.prompts.event,
      list: async (...given) => (await offers()).prompts.list(...given),
      get: async (...given) => (await offers()).prompts.get(...given),
      complete: async (...given) => (await offers()).prompts.complete(...given),
    },
    trial: async (call) => (await import('./trial')).tryServer(call),
    async provideTools() {
      const deadline = new Deadline(FIRST_TOOLS_MS);
      return (await load()).tools(deadline.left);
    },
  });
  context.subscriptions.push(
    registration,
    offerChatTools(api, context.extension),
    registration.protect(PROTECTED),
    vscode.commands.registerCommand('vscode-mcp.reloadServers', async () =>
      (await load()).reload(),
    ),
    vscode.commands.registerCommand('vscode-mcp.reviewServers', async () =>
      (await load()).review(),
    ),
    vscode.commands.registerCommand('vscode-mcp.attendServers', async (row?: StatusTarget) => {
      const { attendServers } = await import('./editor/show-servers');
      void attendServers(await load(), row?.statusId);
    }),
    vscode.commands.registerCommand('vscode-mcp.showServers', async (row?: StatusTarget) => {
      const { showServers } = await import('./editor/show-servers');
      void showServers(await load(), row?.statusId);
    }),
    ...Object.entries(ROW_ACTIONS).map(([name, act]) =>
      vscode.commands.registerCommand(`vscode-mcp.${name}`, async (row?: StatusTarget) => {
        if (row?.statusId !== undefined) await act(await load(), row.statusId);
      }),
    ),
  );
}
