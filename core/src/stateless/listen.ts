import { ErrorCode, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { Arguments } from '@vscode-mcp/api';
import { DisposableStore, isObject } from '@vscode-mcp/kit';
import { once } from 'node:events';
import {
  failure,
  MAX_WATCHED,
  type Caller,
  type Notification,
  type Reply,
  type ToolService,
} from '../service';
import { META } from './envelope';

const TOOLS_CHANGED = { method: 'notifications/tools/list_changed' };

interface Listener {
  readonly id: RequestId;
  readonly caller: Caller;
  readonly signal: AbortSignal;
  /** The tools have changed since the client listed them. */
  readonly isBehind: boolean;
  notify(notification: Notification): void;
}

/** Serves `subscriptions/listen` until the signal aborts. */
export async function listen(
  service: ToolService,
  { notifications: filter }: Arguments,
  { id, caller, signal, isBehind, notify }: Listener,
): Promise<Reply> {
  const uris: unknown = isObject(filter) && (filter.resourceSubscriptions ?? []);
  const isValid =
    Array.isArray(uris) &&
    uris.length <= MAX_WATCHED &&
    uris.every((uri) => typeof uri === 'string');
  if (!isObject(filter) || !isValid) {
    const advice = `Give "notifications", with at most ${MAX_WATCHED} URIs as resourceSubscriptions.`;
    return failure(ErrorCode.InvalidParams, advice);
  }
  const _meta = { [`${META}subscriptionId`]: id };
  const send = ({ method, params }: Notification): void =>
    notify({ method, params: { ...params, _meta } });
  const { library } = service;
  const lists = ['tools', ...(library ? ['resources', 'prompts'] : [])].filter(
    (list) => filter[`${list}ListChanged`] === true,
  );
  const sendIfWanted = (message: Notification): void => {
    if (lists.some((list) => message.method === `notifications/${list}/list_changed`))
      send(message);
  };
  const notifications = {
    ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
    ...(library && uris.length > 0 && { resourceSubscriptions: uris }),
  };
  send({ method: 'notifications/subscriptions/acknowledged', params: { notifications } });

  const store = new DisposableStore();
  // This shows the client as connected. The revision has no place for providers' notifications.
  store.add(service.subscribe(caller, () => undefined));
  store.add(service.onDidChangeTools(() => sendIfWanted(TOOLS_CHANGED)));
  if (library) {
    store.add(library.watch(caller, undefined, sendIfWanted));
    for (const uri of new Set(uris)) store.add(library.watch(caller, uri, send));
  }
  if (isBehind) sendIfWanted(TOOLS_CHANGED);
  await once(signal, 'abort');
  store.dispose();
  return { result: { _meta } };
}
