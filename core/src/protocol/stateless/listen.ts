import { ErrorCode, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { Arguments } from '@vscode-mcp/api';
import { DisposableStore, isObject, isStringArray } from '@vscode-mcp/base';
import { once } from 'node:events';
import { watchRefusal } from '../mcp/watch-limit';
import {
  failure,
  MAX_WATCHED,
  TOO_MANY_WATCHED,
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
  if (!isObject(filter) || !isStringArray(uris)) {
    const advice = 'Give "notifications", with a list of URIs as resourceSubscriptions, if any.';
    return failure(ErrorCode.InvalidParams, advice);
  }
  if (uris.length > MAX_WATCHED) return failure(ErrorCode.InvalidParams, TOO_MANY_WATCHED);
  const _meta = { [`${META}subscriptionId`]: id };
  // Nothing may come before the acknowledgement.
  let held: Notification[] | undefined = [];
  const send = ({ method, params }: Notification): void => {
    if (held) held.push({ method, params });
    else notify({ method, params: { ...params, _meta } });
  };
  const { resourcesAndPrompts } = service;
  const lists = ['tools', ...(resourcesAndPrompts ? ['resources', 'prompts'] : [])].filter(
    (list) => filter[`${list}ListChanged`] === true,
  );
  const sendIfWanted = (message: Notification): void => {
    if (lists.some((list) => message.method === `notifications/${list}/list_changed`))
      send(message);
  };
  const notifications = {
    ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
    ...(resourcesAndPrompts && uris.length > 0 && { resourceSubscriptions: uris }),
  };

  const store = new DisposableStore();
  // This shows the client as connected. The revision has no place for providers' notifications.
  store.add(service.subscribe(caller, () => undefined));
  store.add(service.onDidChangeTools(() => sendIfWanted(TOOLS_CHANGED)));
  if (resourcesAndPrompts) {
    store.add(resourcesAndPrompts.watch(caller, undefined, sendIfWanted));
    for (const uri of new Set(uris)) store.add(resourcesAndPrompts.watch(caller, uri, send));
  }
  const refusal =
    resourcesAndPrompts &&
    uris.length > 0 &&
    (await watchRefusal(resourcesAndPrompts, caller, uris));
  if (refusal) {
    store.dispose();
    return refusal;
  }
  const early = held;
  held = undefined;
  send({ method: 'notifications/subscriptions/acknowledged', params: { notifications } });
  early.forEach(send);
  if (isBehind) sendIfWanted(TOOLS_CHANGED);
  if (!signal.aborted) await once(signal, 'abort');
  store.dispose();
  return { result: { _meta } };
}
