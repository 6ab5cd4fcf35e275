import type { Arguments, Disposable, Event, Registration } from '@vscode-mcp/api';
import { isDeepStrictEqual } from 'node:util';
import type { SelectionTracker } from './tracker';

type Audience = Pick<Registration, 'publish'>;

export function publishSelection(tracker: SelectionTracker, audience: Audience): Disposable {
  return publishContext(tracker.onDidChange, audience, () => ({ selection: tracker.selection }));
}

/** Publishes the context now, and again whenever it has changed. */
export function publishContext(
  onDidChange: Event<void>,
  audience: Audience,
  read: () => Arguments,
  method = 'ide/contextUpdate',
): Disposable {
  let published: Arguments | undefined;
  const publish = (): void => {
    const context = read();
    if (isDeepStrictEqual(context, published)) return;
    published = context;
    audience.publish(method, context);
  };
  publish();
  return onDidChange(publish);
}
