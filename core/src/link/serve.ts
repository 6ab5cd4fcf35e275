import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import type { Disposable, ElicitationAnswer } from '@vscode-mcp/api';
import { errorResult } from '@vscode-mcp/kit';
import {
  failure,
  type AbortReason,
  type Asker,
  type CatalogEntry,
  type Notification,
  type ToolService,
  type Work,
} from '../service';
import type { Channel } from './channel';
import type { Message } from './messages';

/** Serves a `ToolService` to the other end of a link. Its calls are aborted when the link closes. */
export function serve(channel: Channel, service: ToolService): { readonly isBusy: boolean } {
  const calls = new Map<number, AbortController>();
  const subscriptions = new Map<number, Disposable>();
  const questions = new Map<number, (answer?: ElicitationAnswer) => void>();
  let lastQuestion = 0;
  const toolChanges = service.onDidChangeTools(() => channel.send({ type: 'toolsChanged' }));

  const list = async ({ id, caller }: Message<'list'>): Promise<void> => {
    const entries = (await service.listTools(caller)).map(
      ({ listing, listed, ownsSessionId }): CatalogEntry => ({ listing, listed, ownsSessionId }),
    );
    if (!channel.send({ type: 'tools', id, entries }))
      channel.send({ type: 'tools', id, entries: [] });
  };

  const askerFor =
    (callId: number): Asker['ask'] =>
    (question, signal) =>
      new Promise((resolve) => {
        const id = ++lastQuestion;
        const end = (answer?: ElicitationAnswer): void => {
          questions.delete(id);
          resolve(answer);
        };
        questions.set(id, end);
        signal.addEventListener('abort', () => {
          if (questions.has(id)) channel.send({ type: 'withdraw', id });
          end({ action: 'cancel' });
        });
        if (!channel.send({ type: 'question', id, callId, question })) end();
      });

  const begin = ({ id, caller, modes }: Message<'call' | 'request'>): Work => {
    const controller = new AbortController();
    calls.set(id, controller);
    return {
      caller,
      signal: controller.signal,
      progress: (progress) => channel.send({ type: 'progress', id, ...progress }),
      log: (message, level) => channel.send({ type: 'log', id, message, level }),
      asker: modes ? { modes, ask: askerFor(id) } : undefined,
    };
  };

  const request = async (message: Message<'request'>): Promise<void> => {
    const { id, method, params } = message;
    const reply = await service.library!.request({ ...begin(message), method, params });
    calls.delete(id);
    const tooLarge = failure(ErrorCode.InternalError, `The answer to ${method} is too large.`);
    if (!channel.send({ type: 'reply', id, ...reply }))
      channel.send({ type: 'reply', id, ...tooLarge });
  };

  const call = async (message: Message<'call'>): Promise<void> => {
    const { id, name, arguments: input, resend } = message;
    const result = await service.callTool({ ...begin(message), name, arguments: input, resend });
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

  const notifier = (id: number) => (message: Notification) =>
    channel.send({ type: 'notify', id, ...message });

  channel.handle({
    list: (message) => void list(message),
    call: (message) => void call(message),
    cancel: ({ id, reason }) => calls.get(id)?.abort(reason),
    request: (message) => void request(message),
    answer: ({ id, answer }) => questions.get(id)?.(answer),
    subscribe: ({ id, caller }) => {
      unsubscribe({ id });
      subscriptions.set(id, service.subscribe(caller, notifier(id)));
    },
    watch: ({ id, caller, uri }) => {
      unsubscribe({ id });
      subscriptions.set(id, service.library!.watch(caller, uri ?? undefined, notifier(id)));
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
