// The editor follows a debugger: it opens the source at a stop, and a dialog at a failure. That
// takes the keys of a person who is typing, so what an agent sets going is kept from doing it.
import type { DebugProtocol } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import { RUNNING_AFTER_MS } from '../../delays';
import { hideFromEditor, type EventContent } from '../../internals/debug-messages';
import { RESUMING, STARTING, type Adapter, type EventForEditor } from '../session/adapter';
import type { DebugRun } from '../session/run';
import type { DebugRuns } from '../session/runs';

export function keepQuiet(runs: DebugRuns, run: DebugRun, adapter: Adapter): void {
  let timer: NodeJS.Timeout | undefined;
  // Told that one program runs, the editor goes on to show another that is paused.
  const isAlone = (): boolean =>
    run.paused.length === 0 &&
    runs.untraced.every((other) => other === run) &&
    run.live.filter(({ hasThreads }) => hasThreads).length <= 1;
  const announceRunning = async (): Promise<void> => {
    const ifRunning =
      (event: EventContent): EventForEditor =>
      () =>
        adapter.pauses.latest ? undefined : event;
    if (isAlone()) return adapter.tellEditor(ifRunning({ event: 'continued', body: {} }));
    await adapter.tellEditor(ifRunning(threadEvent('exited')));
    await adapter.tellEditor(ifRunning(threadEvent('started')));
  };
  const announceSoon = (): void => {
    clearTimeout(timer);
    if (!run.isTraced) timer = setTimeout(() => void announceRunning(), RUNNING_AFTER_MS);
  };

  // Not every adapter says that it runs again.
  adapter.onWillReceive(({ request, isOurs }) => {
    if (isOurs && RESUMING.has(request.command)) announceSoon();
  });
  adapter.onDidSend((message) => {
    const { event, body } = message as DebugProtocol.Event;
    if (!run.driver || !body) return;
    if (event === 'stopped' || event === 'continued') clearTimeout(timer);
    if (event === 'stopped') body.preserveFocusHint = true;
    if (event === 'continued' && !isAlone()) {
      hideFromEditor(message as DebugProtocol.Event);
      announceSoon();
    }
    // The editor would take this for the end of its focused thread, and show that one's source.
    if (event === 'thread' && sharesIdWithFocus(adapter, body.threadId)) body.reason = 'started';
  });
  adapter.onDidAnswer(({ request, response }) => {
    if (!run.driver || response.success || !STARTING.has(request.command)) return;
    // The agent is given the cause. Of a cancelled start the editor shows nothing.
    Object.assign(response, { command: 'canceled', message: 'canceled', body: undefined });
  });
}

/**
 * Before an agent moves a program whose frame the editor shows. The editor will not follow to the
 * next stop, and would go on showing that frame's line and variables as if they were current.
 */
export async function releaseFrame(adapter: Adapter): Promise<void> {
  const threadId = shownFrame(adapter)?.threadId;
  if (threadId === undefined) return;
  await adapter.tellEditor(() => threadEvent('exited'));
  await adapter.tellEditor(() => threadEvent('exited', threadId));
}

/** Has the editor take up a stop as it would have for the person. */
export async function showStop(adapter: Adapter): Promise<void> {
  await adapter.tellEditor(() => {
    const stop = adapter.pauses.latest;
    return stop && { event: 'stopped', body: { ...stop, preserveFocusHint: false } };
  });
}

/** The frame of this session whose variables the editor shows. */
export function shownFrame({ session }: Adapter): vscode.DebugStackFrame | undefined {
  const item = vscode.debug.activeStackItem;
  return item instanceof vscode.DebugStackFrame && item.session.id === session.id
    ? item
    : undefined;
}

function sharesIdWithFocus({ session }: Adapter, threadId: number): boolean {
  const item = vscode.debug.activeStackItem;
  return item?.threadId === threadId && item.session.id !== session.id;
}

/** With no id, `exited` has the editor forget every thread of the session, and `started` ask for them. */
function threadEvent(reason: 'started' | 'exited', threadId?: number): EventContent {
  return { event: 'thread', body: { reason, threadId } };
}
