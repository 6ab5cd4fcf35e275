import type { Notice } from '@vscode-mcp/api';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import { NOTICE_MS } from './delays';
import { ToastPace, UNSEEN_AFTER } from './internals/toast-pace';

/** Shows notifications, whose text must be inert, and takes them off the screen when they are over. */
export class Toasts {
  private readonly pace = new ToastPace();
  /** By text, since the editor keeps only the latest of those that are alike. */
  private readonly leaving = new Map<string, Notice>();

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
    const isBooked = this.leaving.size > 0;
    this.leaving.set(toast.message, toast);
    if (isBooked) return;
    await elapse(this.pace.bookAll());
    const toasts = [...this.leaving.values()];
    this.leaving.clear();
    if (toasts.length === 0) return;
    for (const each of [...Array<Notice>(UNSEEN_AFTER).fill(toasts[0]!), ...toasts]) {
      post({ ...each, isWarning: false }).then(
        (button) => button && notice('That request is over. Your click did nothing.'),
        // The window is closing.
        () => undefined,
      );
    }
  }
}

export function notice(text: string): void {
  vscode.window.setStatusBarMessage(text, NOTICE_MS);
}

function post({ message, buttons = [], isWarning }: Notice): Thenable<string | undefined> {
  const { showWarningMessage, showInformationMessage } = vscode.window;
  return (isWarning ? showWarningMessage : showInformationMessage)(message, ...buttons);
}
