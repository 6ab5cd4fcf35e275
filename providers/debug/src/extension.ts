import type { HostExtension } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import type { Debugging } from './debugging';

export function activate(context: vscode.ExtensionContext): void {
  // The tracker must be there before the person starts a session. Its code can wait until then.
  let loading: Promise<Debugging> | undefined;
  const load = (): Promise<Debugging> =>
    (loading ??= import('./debugging').then(({ Debugging }) => new Debugging(context)));

  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterTrackerFactory('*', {
      createDebugAdapterTracker: async (session) => (await load()).track(session),
    }),
    api.registerProvider(context.extension, {
      id: 'debug',
      label: 'Debugger',
      provideTools: async () => (await import('./tools')).debugTools(await load()),
    }),
    // In this extension, because the debugger runs tasks and tests through the same code.
    api.registerProvider(context.extension, {
      id: 'run',
      label: 'Tests and Tasks',
      provideTools: async () => (await import('./tools')).runTools(await load()),
    }),
  );
  // A window that died while it started a task has left a setting to put back.
  if (context.globalState.keys().length > 0) void load();
}
