import type { Disposable, ElicitationAnswer } from '@vscode-mcp/api';
import { CancellationTokenSource } from 'vscode-jsonrpc';
import type { AbortReason, Asker, Notification, ToolService, Work } from '../../protocol/service';
import type { Channel } from './channel';
import type { ParamsOf } from './messages';

/** Serves a `ToolService` to the other end of a link. Its calls are aborted when the link closes. */
export function serve(channel: Channel, service: ToolService): { isBusy(): boolean } {
  const calls = new Map<number, AbortController>();
  const subscriptions = new Map<number, Disposable>();
  const toolChanges = service.onDidChangeTools(() => channel.notify('toolsChanged', {}));

  const askerFor =
    (id: number): Asker['ask'] =>
    (question, signal) =>
      new Promise<ElicitationAnswer | undefined>((resolve) => {
        const withdrawal = new CancellationTokenSource();
        signal.addEventListener('abort', () => {
          withdrawal.cancel();
          resolve({ action: 'cancel' });
        });
        channel.request('askClient', { id, question }, withdrawal.token).then(
          ({ answer }) => resolve(answer),
          () => resolve(undefined),
        );
      });

  function run<T>(
    { id, caller, modes }: Pick<ParamsOf<'callTool'>, 'id' | 'caller' | 'modes'>,
    start: (work: Work) => Promise<T>,
  ): Promise<T> {
    const controller = new AbortController();
    calls.set(id, controller);
    return start({
      caller,
      signal: controller.signal,
      progress: (progress) => channel.notify('progress', { id, ...progress }),
      log: (message, level) => channel.notify('log', { id, message, level }),
      asker: modes ? { modes, ask: askerFor(id) } : undefined,
    }).finally(() => calls.delete(id));
  }

  function listen(id: number, start: (listener: (n: Notification) => void) => Disposable): void {
    subscriptions.get(id)?.dispose();
    subscriptions.set(
      id,
      start((message) => channel.notify('notify', { id, ...message })),
    );
  }

  channel.handle({
    listTools: async ({ caller }) => ({
      entries: (await service.listTools(caller)).map(({ listing, listed, ownsSessionId }) => ({
        listing,
        listed,
        ownsSessionId,
      })),
    }),
    callTool: async ({ name, arguments: input, resend, ...call }) => ({
      result: await run(call, (work) =>
        service.callTool({ ...work, name, arguments: input, resend }),
      ),
    }),
    resourceOrPrompt: ({ method, params, ...call }) =>
      run(call, (work) => service.resourcesAndPrompts!.request({ ...work, method, params })),
    cancel: ({ id, reason }) => calls.get(id)?.abort(reason),
    subscribe: ({ id, caller }) => listen(id, (listener) => service.subscribe(caller, listener)),
    watch: ({ id, caller, uri }) =>
      listen(id, (listener) =>
        service.resourcesAndPrompts!.watch(caller, uri ?? undefined, listener),
      ),
    unsubscribe: ({ id }) => {
      subscriptions.get(id)?.dispose();
      subscriptions.delete(id);
    },
    endClient: ({ clientId }) => service.endClient(clientId),
  });
  channel.onDidClose(() => {
    toolChanges.dispose();
    for (const subscription of subscriptions.values()) subscription.dispose();
    for (const controller of calls.values()) controller.abort('disconnected' satisfies AbortReason);
  });
  return { isBusy: () => calls.size > 0 };
}
