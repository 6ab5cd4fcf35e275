import type { Notice } from '@vscode-mcp/api';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { NOTICE_MS } from './delays';
import { roundTrip } from './internals/round-trip';
import { postUntilUnseen, ToastPace } from './internals/toast-pace';

const MAX_TRIES = 5;

/** Shows notifications, whose text must be inert, and takes them off the screen when they are over. */
export class Toasts {
  private readonly pace = new ToastPace();
  /** By text, since the editor keeps only the latest of those that are alike. */
  private readonly leaving = new Map<string, Notice>();
  private isRemoving = false;

  /**
   * Gives the button that was clicked, or nothing if it was dismissed or replaced. A click still
   * counts in the moment between the signal and the notification's going.
   * @param signal Takes it away.
   * @param notBeforeMs How long to hold it back.
   */
  async show(toast: Notice, signal?: AbortSignal, notBeforeMs = 0): Promise<string | undefined> {
    // The turn is booked for when it will really be shown, or several would come at once.
    const waitMs = notBeforeMs + this.pace.book(performance.now() + notBeforeMs);
    if (waitMs > 0) await elapse(waitMs);
    if (signal?.aborted) return undefined;
    this.leaving.delete(toast.message);
    const remove = (): void => void this.remove(toast);
    signal?.addEventListener('abort', remove);
    try {
      return await post(toast);
    } finally {
      signal?.removeEventListener('abort', remove);
    }
  }

  /** No API closes a notification. But a copy replaces it, and the copy need not be seen. */
  private async remove(toast: Notice): Promise<void> {
    this.leaving.set(toast.message, toast);
    if (this.isRemoving) return;
    this.isRemoving = true;
    for (let tries = 1; this.leaving.size > 0; tries++) {
      await elapse(this.pace.bookAll());
      const toasts = [...this.leaving.values()];
      const isDone = await postUntilUnseen(() => toasts.forEach(postCopy), roundTrip);
      if (!isDone && tries < MAX_TRIES) continue;
      for (const each of toasts)
        if (this.leaving.get(each.message) === each) this.leaving.delete(each.message);
      tries = 0;
    }
    this.isRemoving = false;
  }
}

function postCopy(toast: Notice): void {
  post({ ...toast, isWarning: false }).then(
    (button) => button && notice('That request is over. Your click did nothing.'),
    // The window is closing.
    () => undefined,
  );
}

export function notice(text: string): void {
  vscode.window.setStatusBarMessage(text, NOTICE_MS);
}

function post({ message, buttons = [], isWarning }: Notice): Thenable<string | undefined> {
  const { showWarningMessage, showInformationMessage } = vscode.window;
  return (isWarning ? showWarningMessage : showInformationMessage)(message, ...buttons);
}
