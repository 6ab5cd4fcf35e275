import type { HostExtension } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import { IS_OVERRIDING } from './common/state-keys';

export function activate(context: vscode.ExtensionContext): void {
  // The tracker must be there before the person starts a session. Its code can wait until then.
  const tasks = once(async () => new (await import('./tasks/tasks')).Tasks(context.workspaceState));
  const debugging = once(
    async () => new (await import('./debugger/debugging')).Debugging(context, await tasks()),
  );

  const api = vscode.extensions.getExtension<HostExtension>('vscode-mcp.host')!.exports.getAPI(1);
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterTrackerFactory('*', {
      createDebugAdapterTracker: async (session) => (await debugging()).track(session),
    }),
    api.registerProvider(context.extension, {
      id: 'debug',
      label: 'Debugger',
      provideTools: async () => (await import('./debugger/tools')).debugTools(await debugging()),
      trial: async () => (await import('./trial')).tryPatches(),
    }),
    // In this extension, because the debugger runs tasks and tests through the same code.
    api.registerProvider(context.extension, {
      id: 'run',
      label: 'Tests and Tasks',
      provideTools: async () => [
        (await import('./tests/tool')).testsTool((await tasks()).unsavedWork),
        (await import('./tasks/tool')).taskTool(await tasks()),
      ],
    }),
  );
  // A process that died while it started a task has left an override in the window's memory.
  if (context.workspaceState.get(IS_OVERRIDING)) void tasks();
}

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => (loading ??= load());
}
