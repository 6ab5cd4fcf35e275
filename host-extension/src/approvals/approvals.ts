import type { ApprovalAnswer, ApprovalRequest } from '@vscode-mcp/core';
import { deferred, Emitter, inert, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { ReadOnlyDocuments } from '../read-only-documents';
import type { Snapshots } from '../snapshots';
import { notice, type Toasts } from '../toasts';
import { ClickGuard } from './click-guard';
import { wordApproval, type ApprovalWording } from './wording';

export interface PendingApproval {
  readonly number: number;
  readonly request: ApprovalRequest;
  readonly wording: ApprovalWording;
  /** Brings its notification back. */
  notify(): void;
  showText(): Promise<void>;
  showDiff(): Promise<void>;
  /** From the view. */
  answer(answer: ApprovalAnswer): void;
}

/** Asks in notifications, which never take the keyboard, and in the view. Dismissing one answers nothing. */
export class Approvals {
  private readonly changed = new Emitter();
  private readonly clicks = new ClickGuard();
  private count = 0;

  /** Answers in the view. The rows below move up, so the rest of a double click must hit none. */
  readonly viewClicks = new ClickGuard();
  readonly pending = new Set<PendingApproval>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly documents: ReadOnlyDocuments,
    private readonly snapshots: Snapshots,
    private readonly toasts: Toasts,
  ) {}

  async ask(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> {
    const number = ++this.count;
    const wording = wordApproval(request, number);
    const document = this.documents.create(`Request ${number}`, wording.document);
    const { promise, resolve, reject } = deferred<ApprovalAnswer>();
    const over = new AbortController();

    /** False where the click did not count, and the request still waits. */
    const take = (answer: ApprovalAnswer): boolean => {
      const isRepeat = this.clicks.isRepeat();
      if (!this.pending.has(approval)) {
        notice(
          `That request was ${signal.aborted ? 'withdrawn. Nothing ran' : 'already answered'}.`,
        );
      } else if (isRepeat && answer !== 'deny') {
        notice('That click came too soon after your last answer, and did not count.');
        return false;
      }
      resolve(answer);
      return true;
    };
    const notify = async (): Promise<void> => {
      // Nobody is asked about a text that they cannot see.
      if (wording.needsDocument) await document.show();
      // A fifth button would leave no room for any label.
      const link = request.preview
        ? ` · [Show Diff](command:vscode-mcp.previewRequest?${number})`
        : '';
      const buttons = wording.buttons.map(({ title }) => title);
      const toast = { message: wording.message + link, buttons, isWarning: true };
      const clicked = await this.toasts.show(toast, over.signal, this.clicks.remainingMs());
      const choice = wording.buttons.find(({ title }) => title === clicked);
      if (choice && !take(choice.answer)) approval.notify();
    };
    const approval: PendingApproval = {
      number,
      request,
      wording,
      notify: () => void (this.pending.has(approval) && notify().catch(reject)),
      showText: () => document.show(),
      showDiff: () => this.showDiff(approval),
      answer: (answer) => void (this.viewClicks.isRepeat() || take(answer)),
    };
    const withdraw = (): void => resolve('deny');
    signal.addEventListener('abort', withdraw);
    this.pending.add(approval);
    this.changed.fire();
    approval.notify();
    try {
      return await promise;
    } finally {
      signal.removeEventListener('abort', withdraw);
      this.pending.delete(approval);
      over.abort();
      this.changed.fire();
      document.dispose();
    }
  }

  async preview(number: number): Promise<void> {
    const approval = [...this.pending].find((each) => each.number === number);
    if (approval) await approval.showDiff();
    else notice('That request is over.');
  }

  notifyAll(): void {
    for (const approval of this.pending) approval.notify();
  }

  private async showDiff({ request, number }: PendingApproval): Promise<void> {
    try {
      const edits = await request.preview!();
      if (edits.length > 0) await this.snapshots.showDiff(`request ${number}`, edits);
      else void vscode.window.showInformationMessage(`Request ${number} would change nothing.`);
    } catch (error) {
      void vscode.window.showWarningMessage(
        `Request ${number} has no preview: ${inert(messageOf(error), 800)}`,
      );
    }
  }
}
