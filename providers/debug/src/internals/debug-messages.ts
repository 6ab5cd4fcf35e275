// A tracker is only meant to watch a debug session. But it is handed the very messages that travel
// between the editor and the adapter, so what it changes in one is what arrives.
import type { DebugProtocol } from '@vscode/debugprotocol';

/** Our requests pass through the editor like its own. The mark, which can hold more arguments, is taken off before the adapter. */
export const OURS = '__vscodeMcp';

export type EventContent = Pick<DebugProtocol.Event, 'event' | 'body'>;

/** A tracker cannot add a message, so the answer to a harmless request is made into the event. */
export function turnIntoEvent(response: DebugProtocol.Response, event: EventContent): void {
  Object.assign(response, { type: 'event' }, event);
}

/** Turns an event on its way into one that the editor does nothing about. */
export function hideFromEditor(event: DebugProtocol.Event): void {
  event.event = 'module';
  event.body ??= {};
}
