import type { Disposable } from '@vscode-mcp/api';
import { errorResult } from '@vscode-mcp/kit';
import type { AbortReason, CatalogEntry, ToolService } from '../service';
import type { Channel } from './channel';
import type { Message } from './messages';

/** Serves a `ToolService` to the other end of a link. Its calls are aborted when the link closes. */
export function serve(channel: Channel, service: ToolService): { readonly isBusy: boolean } {
  const calls = new Map<number, AbortController>();
  const subscriptions = new Map<number, Disposable>();
  const toolChanges = service.onDidChangeTools(() => channel.send({ type: 'toolsChanged' }));

  const list = async ({ id, caller }: Message<'list'>): Promise<void> => {
    const entries = (await service.listTools(caller)).map(
      ({ listing, listed, ownsSessionId }): CatalogEntry => ({ listing, listed, ownsSessionId }),
    );
    if (!channel.send({ type: 'tools', id, entries }))
      channel.send({ type: 'tools', id, entries: [] });
  };

  const call = async ({ id, name, arguments: input, caller }: Message<'call'>): Promise<void> => {
    const controller = new AbortController();
    calls.set(id, controller);
    const result = await service.callTool({
      name,
      arguments: input,
      caller,
      signal: controller.signal,
      progress: (progress) => channel.send({ type: 'progress', id, ...progress }),
      log: (message, level) => channel.send({ type: 'log', id, message, level }),
    });
    calls.delete(id);
    if (!channel.send({ type: 'result', id, result })) {
      channel.send({
        type: 'result',
        id,
        result: errorResult(`${name} ran, but its result is too large.`),
      });
    }
  };

  const unsubscribe = ({ id }: { id: number }): void => {
    subscriptions.get(id)?.dispose();
    subscriptions.delete(id);
  };

  channel.handle({
    list: (message) => void list(message),
    call: (message) => void call(message),
    cancel: ({ id, reason }) => calls.get(id)?.abort(reason),
    subscribe: ({ id, caller }) => {
      unsubscribe({ id });
      const subscription = service.subscribe(caller, (message) =>
        channel.send({ type: 'notify', id, ...message }),
      );
      subscriptions.set(id, subscription);
    },
    unsubscribe,
    endClient: ({ clientId }) => service.endClient(clientId),
  });
  channel.onDidClose(() => {
    toolChanges.dispose();
    for (const subscription of subscriptions.values()) subscription.dispose();
    for (const controller of calls.values()) controller.abort('disconnected' satisfies AbortReason);
  });
  return {
    get isBusy() {
      return calls.size > 0;
    },
  };
}
