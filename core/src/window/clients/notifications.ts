import type { Disposable } from '@vscode-mcp/api';
import { Emitter, isObject } from '@vscode-mcp/base';
import { Lifecycle, scoped } from 'tsyringe';
import type { Notification } from '../../protocol/service';

/** Providers' notifications, with the latest of each method kept for streams that open later. */
@scoped(Lifecycle.ContainerScoped)
export class Notifications {
  private readonly latest = new Map<string, { notification: Notification; providerId?: string }>();
  private readonly sent = new Emitter<{ notification: Notification; clientId?: string }>();

  publish(given: Notification, providerId?: string): void {
    const notification = sendable(given);
    this.latest.set(notification.method, { notification, providerId });
    this.sent.fire({ notification });
  }

  notify(clientId: string, notification: Notification): void {
    this.sent.fire({ notification: sendable(notification), clientId });
  }

  withdraw(providerId: string): void {
    for (const [method, kept] of this.latest)
      if (kept.providerId === providerId) this.latest.delete(method);
  }

  subscribe(
    { id, without = [] }: { id: string; without?: readonly string[] },
    listener: (notification: Notification) => void,
  ): Disposable {
    const deliver = (notification: Notification): void => {
      if (!without.includes(this.latest.get(notification.method)?.providerId ?? ''))
        listener(notification);
    };
    for (const { notification } of this.latest.values()) deliver(notification);
    return this.sent.event(({ notification, clientId = id }) => {
      if (clientId === id) deliver(notification);
    });
  }
}

/** A copy, made now so that a value that cannot be sent fails in the provider that gave it. */
function sendable({ method, params }: Notification): Notification {
  if (typeof method !== 'string' || !isObject(params)) {
    throw new Error('A notification needs a method name, and an object as its params.');
  }
  return { method, params: JSON.parse(JSON.stringify(params)) as Notification['params'] };
}
