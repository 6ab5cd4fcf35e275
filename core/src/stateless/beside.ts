import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { AbortReason, Caller } from '../service';
import { isStateless } from './envelope';
import type { StatelessServer } from './stateless-server';

/** Serves the stateless requests of one client's transport. The transport that it returns has the rest. */
export function serveBeside(
  transport: Transport,
  server: StatelessServer,
  caller: (clientName: string) => Caller,
): Transport {
  const running = new Map<unknown, AbortController>();
  const rest: Transport = {
    start: () => transport.start(),
    send: (message, options) => transport.send(message, options),
    close: () => transport.close(),
  };

  const serve = async (request: JSONRPCRequest): Promise<void> => {
    const controller = new AbortController();
    const { signal } = controller;
    const send = (message: object): void => {
      if (!signal.aborted) void transport.send({ jsonrpc: '2.0', ...message } as JSONRPCMessage);
    };
    running.set(request.id, controller);
    const reply = await server.serve(request, {
      signal,
      caller: ({ clientName }) => caller(clientName),
      notify: send,
    });
    if (running.get(request.id) === controller) running.delete(request.id);
    send({ id: request.id, ...reply });
  };

  transport.onmessage = (message, extra) => {
    if ('method' in message && 'id' in message && isStateless(message)) return void serve(message);
    if ('method' in message && message.method === 'notifications/cancelled')
      running.get(message.params?.requestId)?.abort('cancelled' satisfies AbortReason);
    rest.onmessage?.(message, extra);
  };
  transport.onclose = () => {
    for (const call of running.values()) call.abort('disconnected' satisfies AbortReason);
    rest.onclose?.();
  };
  return rest;
}
