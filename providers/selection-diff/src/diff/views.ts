import { roundTrip, Typing, unsavedFiles } from '@vscode-mcp/editor-kit';
import { DisposableStore, inert, within } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import { MAX_CLOSE_WAIT_MS, MAX_PAUSE_WAIT_MS, SAVE_MS } from '../delays';
import { openDiffTab } from '../internals/open-diff-tab';
import { takesFocus } from '../settings';
import { allTabs, onDidChangeLayout } from '../tabs';
import { AnswerGuard, type Verdict } from './answer-guard';
import { KeptEdits } from './kept-edits';
import { DIFF_SCHEME, MemoryFiles } from './memory-files';
import { type EditorGroup, placeDiff } from './placement';
import type { OnVerdict, ReviewEnding, Proposal, DiffScreen, DiffView } from './reviews';
import { bytesForEditor, inFormOf } from './text-form';
import { NEXT_COMMAND, WaitingItem } from './waiting-item';
import { FocusReturn } from './focus-return';
import {
  activeTab,
  closeDiffTabs,
  diffIdOf,
  diffIdOfTab,
  saveActiveProposal,
  sideUri,
  StepQueue,
} from './workbench';

const FATES: Record<ReviewEnding, string> = {
  accepted: 'was accepted before your last keys',
  rejected: 'was rejected',
  closed: 'was withdrawn',
  replaced: 'was replaced by a newer one',
};

interface Diff {
  readonly id: string;
  readonly proposal: Proposal;
  readonly title: string;
  readonly sides: readonly [vscode.Uri, vscode.Uri];
  readonly answer: OnVerdict;
  readonly proposedAt: number;
  hadTab?: boolean;
  /** Once it has one, only its tab is left. */
  ending?: ReviewEnding;
  /** The person has answered, with the keyboard in it or elsewhere. */
  answered?: 'inside' | 'outside';
  edited?: vscode.TextDocument;
  /** The person's answer ends the wait for a pause in their typing. */
  readonly typingWait: AbortController;
}

/** Shows proposals as diff tabs, and turns the person's keys, clicks and closed tabs into answers. */
export class DiffViews extends DisposableStore implements DiffScreen {
  private readonly files = new MemoryFiles();
  private readonly steps = new StepQueue();
  private readonly guard = new AnswerGuard();
  private readonly typing = this.add(new Typing());
  private readonly keptEdits = this.add(new KeptEdits());
  private readonly waitingItem = this.add(new WaitingItem());
  private readonly focusReturn = this.add(
    new FocusReturn(() => this.diffs.size + this.closing > 0),
  );
  /** The oldest first. */
  private readonly diffs = new Map<string | undefined, Diff>();
  private saveTimer?: NodeJS.Timeout;
  private closing = 0;
  private anyInView: boolean | undefined;
  private tidyIsQueued = false;

  constructor() {
    super();
    const { commands, workspace } = vscode;
    this.add(
      workspace.registerFileSystemProvider(DIFF_SCHEME, this.files, { isCaseSensitive: true }),
    );
    this.add(
      commands.registerCommand('vscode-mcp.acceptDiff', (from) => this.answer('accepted', from)),
    );
    this.add(
      commands.registerCommand('vscode-mcp.rejectDiff', (from) => this.answer('rejected', from)),
    );
    this.add(commands.registerCommand(NEXT_COMMAND, () => this.steps.run(() => this.goToNext())));
    this.add(onDidChangeLayout(() => this.onLayout()));
    this.add(workspace.onDidChangeTextDocument((event) => this.onEdit(event)));
    this.onLayout();
  }

  show(
    proposal: Proposal,
    original: Buffer | undefined,
    answer: OnVerdict,
    replaces: boolean,
  ): DiffView {
    const id = randomUUID();
    const left = sideUri(id, 'file', proposal.displayPath);
    const right = sideUri(id, 'proposal', proposal.displayPath);
    const title = this.titleOf(proposal, !original);
    const diff: Diff = {
      id,
      proposal,
      title,
      sides: [left, right],
      answer,
      proposedAt: Date.now(),
      typingWait: new AbortController(),
    };
    const files = vscode.Disposable.from(
      this.files.add(left, original ?? new Uint8Array(), false),
      this.files.add(right, bytesForEditor(proposal.content), proposal.editable),
    );
    this.diffs.set(id, diff);
    this.showWaiting();
    const shown = this.steps.run(async () => {
      if (diff.ending) return;
      const { index, as, isQueued } = placeDiff(this.groups(), takesFocus());
      await openDiffTab(diff, index, as);
      if (!diff.ending && !diff.hadTab) throw new Error('The editor did not open the diff.');
      if (replaces && !isQueued) this.guard.hold('accepted', Promise.resolve());
    });
    return {
      shown,
      editedText: () => diff.edited?.getText(),
      close: async (ending) => {
        const closed = this.close(diff, ending).finally(() => files.dispose());
        const isTyping = !diff.answered && diff.edited && this.typing.isTyping(diff.edited);
        await within(closed, isTyping ? MAX_PAUSE_WAIT_MS : MAX_CLOSE_WAIT_MS);
      },
    };
  }

  /** The proposal of which this document is a side. */
  sideOf(uri: vscode.Uri): { proposal: Proposal; isProposed: boolean } | undefined {
    const diff = this.diffs.get(diffIdOf(uri));
    return diff && { proposal: diff.proposal, isProposed: uri.query === diff.sides[1].query };
  }

  hasUnsavedEdits(file: string): boolean {
    return unsavedFiles([file]).length > 0;
  }

  /**
   * @param from A title bar button gives its diff, and the key in a terminal `terminal`. With no
   * diff given, the active one is meant, else the only one in view.
   */
  private answer(verdict: Verdict, from: unknown): void {
    const inView = this.inView();
    const isButton = from instanceof vscode.Uri;
    const pointedAt = this.diffs.get(isButton ? diffIdOf(from) : diffIdOfTab(activeTab()));
    const diff = pointedAt ?? (!isButton && inView.length === 1 ? inView[0] : undefined);
    if (!diff) {
      if (isButton || inView.length === 0) return;
      const message = 'Several proposals are in view. Use the buttons of the one that you mean.';
      return void vscode.window.showInformationMessage(message);
    }
    if (!diff.ending && this.guard.refuses(verdict)) {
      const message = 'Not answered: this proposal has only just come into view';
      return void vscode.window.setStatusBarMessage(`$(info) ${message}`, 4000);
    }
    this.settle(diff, verdict, diff === pointedAt && from !== 'terminal' ? 'inside' : 'outside');
  }

  private settle(diff: Diff, verdict: Verdict, where: Diff['answered']): void {
    diff.answered ??= where;
    diff.typingWait.abort();
    diff.answer(verdict);
  }

  private async close(diff: Diff, ending: ReviewEnding): Promise<void> {
    diff.ending = ending;
    if (this.waiting().length === 0) this.guard.clear();
    const delivered = ending === 'accepted' ? diff.edited?.getText() : undefined;
    this.showWaiting();
    const before = diff.edited?.getText();
    // A key press that is still on its way would make the tab prompt as it closes.
    if (diff.proposal.editable) await roundTrip();
    // Closed under their hands, it would send the rest of their keys into another file.
    if (diff.edited)
      await this.typing.pause(Infinity, diff.typingWait.signal, diff.edited).catch(() => undefined);

    const { edited, proposal } = diff;
    const text = edited?.isClosed ? before : edited?.getText();
    if (text !== undefined && text !== delivered) {
      const isChanged = inFormOf(proposal.content, text) !== proposal.content;
      if (isChanged) this.keptEdits.keep(proposal.displayPath, FATES[ending], edited!, text);
    }
    const makesWay = this.waiting().length > 0 && (diff.answered || this.inView().includes(diff));
    const removal = this.remove(diff);
    if (makesWay) this.guard.hold(ending === 'rejected' ? ending : 'accepted', removal);
    await removal;
  }

  private async remove(diff: Diff): Promise<void> {
    this.closing++;
    try {
      const goBack =
        diff.answered === 'inside' ? await this.focusReturn.find(diff.proposedAt) : undefined;
      await this.steps.run(() => this.bringOldestInPlaceOf(diff)).catch(() => undefined);
      this.diffs.delete(diff.id);
      await this.tidy();
      await goBack?.();
    } finally {
      this.closing--;
    }
  }

  /** Left to itself, the editor would show the newest. */
  private async bringOldestInPlaceOf({ id }: Diff): Promise<void> {
    const group = vscode.window.tabGroups.all.find((each) => diffIdOfTab(each.activeTab) === id);
    const next = group && this.waiting().find((each) => groupOf(each) === group);
    if (next) await openDiffTab(next, group.viewColumn - 1, 'in front');
  }

  private async goToNext(): Promise<void> {
    const waiting = this.waiting().filter(groupOf);
    const current = this.diffs.get(diffIdOfTab(activeTab())) ?? this.inView()[0];
    const next = waiting[(waiting.indexOf(current!) + 1) % waiting.length];
    if (next) await openDiffTab(next, groupOf(next)!.viewColumn - 1, 'focused');
  }

  private onLayout(): void {
    const diffTabs = allTabs().filter((tab) => tab.input instanceof vscode.TabInputTextDiff);
    const open = new Set(diffTabs.map(diffIdOfTab));
    for (const [id, diff] of this.diffs) {
      if (open.has(id)) diff.hadTab = true;
      else if (diff.hadTab) this.settle(diff, 'rejected', 'inside');
    }
    this.focusReturn.noteGroup();

    const anyInView = this.inView().length > 0;
    if (anyInView !== this.anyInView) {
      this.anyInView = anyInView;
      void vscode.commands.executeCommand('setContext', 'vscode-mcp.diffInView', anyInView);
    }
    // A reload, or Reopen Closed Editor, brings back tabs that nobody waits on.
    const hasStray = allTabs().some((tab) => this.hasEnded(diffIdOfTab(tab)));
    if (hasStray && !this.tidyIsQueued) void this.tidy();
  }

  private onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const diff = this.diffs.get(diffIdOf(document.uri));
    if (!diff?.proposal.editable || contentChanges.length === 0) return;
    if (document.uri.query !== diff.sides[1].query) return;
    diff.edited = document;
    // Only the person edits a proposal, and some of their keys move no cursor.
    this.typing.noteKey(document);
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => void saveActiveProposal(), SAVE_MS);
  }

  /** A failure costs no answer: the next change of layout tries again. */
  private tidy(): Promise<void> {
    this.tidyIsQueued = true;
    const step = async (): Promise<void> => {
      this.tidyIsQueued = false;
      await closeDiffTabs((id) => this.hasEnded(id));
    };
    return this.steps.run(step).catch(() => undefined);
  }

  private hasEnded(id: string | undefined): boolean {
    return id !== undefined && !this.diffs.has(id);
  }

  private waiting(): Diff[] {
    return [...this.diffs.values()].filter(({ ending }) => !ending);
  }

  private showWaiting(): void {
    this.waitingItem.show(this.waiting().map(({ title }) => title));
  }

  private inView(): Diff[] {
    const ids = new Set(vscode.window.tabGroups.all.map((group) => diffIdOfTab(group.activeTab)));
    return [...ids].flatMap((id) => this.diffs.get(id) ?? []);
  }

  private groups(): EditorGroup[] {
    const shows = (tab: vscode.Tab | undefined): EditorGroup['shows'] => {
      if (!tab) return 'nothing';
      if (tab.input instanceof vscode.TabInputTerminal) return 'terminal';
      return this.diffs.has(diffIdOfTab(tab)) ? 'diff' : 'other';
    };
    return [...vscode.window.tabGroups.all]
      .sort((a, b) => a.viewColumn - b.viewColumn)
      .map(({ isActive, activeTab }) => ({ isActive, shows: shows(activeTab) }));
  }

  /** It starts with the file's name. The folder follows where the breadcrumbs would not do. */
  private titleOf({ displayPath, client }: Proposal, isNew: boolean): string {
    const { base, dir } = path.parse(displayPath);
    const hasNamesake = this.waiting().some(
      ({ proposal }) =>
        proposal.displayPath !== displayPath && path.basename(proposal.displayPath) === base,
    );
    const hasBreadcrumbs = vscode.workspace.getConfiguration('breadcrumbs').get('enabled');
    const where = dir && (hasNamesake || !hasBreadcrumbs) ? ` in ${inert(dir)}` : '';
    const what = isNew ? 'new file' : 'proposal';
    return `${inert(base)} (${what} from ${inert(client.name, 40)})${where}`;
  }
}

function groupOf({ id }: Diff): vscode.TabGroup | undefined {
  return allTabs().find((tab) => diffIdOfTab(tab) === id)?.group;
}
