import type { ApprovalAnswer, ApprovalRequest } from '@vscode-mcp/core';
import { deferred, Emitter, within } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { ReadOnlyDocuments } from '../read-only-documents';
import { ToastPace } from './toast-pace';
import { wordApproval } from './wording';

const BUTTONS: Record<ApprovalAnswer, string> = {
  allow: 'Allow',
  always: 'Always Allow',
  deny: 'Deny',
  trust: 'Trust This Agent',
};

export interface PendingApproval {
  readonly request: ApprovalRequest;
  /** Brings its notification back. */
  show(): void;
}

/** Asks in notifications, which never take the keyboard. Dismissing one answers nothing. */
export class Approvals {
  private readonly changed = new Emitter();
  private readonly pace = new ToastPace();
  private count = 0;

  readonly pending = new Set<PendingApproval>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly documents: ReadOnlyDocuments) {}

  async ask(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> {
    const wording = wordApproval(request, ++this.count);
    const document =
      wording.document === undefined ? undefined : this.documents.create(wording.document);
    const { promise, resolve, reject } = deferred<ApprovalAnswer>();
    const buttons = request.choices.map((answer) => ({ title: BUTTONS[answer], answer }));

    const show = async (): Promise<void> => {
      // Nobody is asked about a text that they cannot see.
      await document?.show();
      const waitMs = this.pace.book();
      if (waitMs > 0) await within(promise, waitMs);
      if (!this.pending.has(approval)) return;
      const choice = await vscode.window.showWarningMessage(wording.message, ...buttons);
      if (choice && signal.aborted) {
        vscode.window.setStatusBarMessage(
          'The agent had withdrawn that request. Nothing ran.',
          8000,
        );
      } else if (choice) {
        resolve(choice.answer);
      }
    };
    const approval: PendingApproval = { request, show: () => void show().catch(reject) };
    const withdraw = (): void => resolve('deny');
    signal.addEventListener('abort', withdraw);
    this.pending.add(approval);
    this.changed.fire();
    approval.show();
    try {
      return await promise;
    } finally {
      signal.removeEventListener('abort', withdraw);
      this.pending.delete(approval);
      this.changed.fire();
      document?.dispose();
    }
  }

  showAll(): void {
    for (const approval of this.pending) approval.show();
  }
}
