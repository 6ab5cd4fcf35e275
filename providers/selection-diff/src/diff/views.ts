import { DisposableStore, inert, realPath } from '@vscode-mcp/kit';
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { catchUp } from '../catch-up';
import { takesFocus } from '../settings';
import { allTabs, onDidChangeLayout } from '../tabs';
import { DIFF_SCHEME, MemoryFiles } from './memory-files';
import { type Group, placeDiff } from './placement';
import type { Answer, Proposal, Screen, View } from './reviews';
import { bytesForEditor } from './text-form';
import {
  activeTab,
  closeDiffTabs,
  diffIdOf,
  diffIdOfTab,
  isDirtyProposal,
  openDiffTab,
  saveActiveProposal,
  sideUri,
  StepQueue,
} from './workbench';

interface Diff {
  readonly answer: Answer;
  readonly right: vscode.Uri;
  hadTab?: boolean;
  /** The person has clicked or typed in it. */
  inUse?: boolean;
  answeredInside?: boolean;
  edited?: vscode.TextDocument;
}

/** Shows proposals as diff tabs, and turns the person's keys, clicks and closed tabs into answers. */
export class DiffViews implements Screen, vscode.Disposable {
  private readonly store = new DisposableStore();
  private readonly files = new MemoryFiles();
  private readonly steps = new StepQueue();
  private readonly diffs = new Map<string | undefined, Diff>();
  private anyInView: boolean | undefined;
  private tidyIsQueued = false;

  constructor() {
    const { commands, window, workspace } = vscode;
    for (const item of [
      workspace.registerFileSystemProvider(DIFF_SCHEME, this.files, { isCaseSensitive: true }),
      commands.registerCommand('vscode-mcp.acceptDiff', (uri) => this.answer('accepted', uri)),
      commands.registerCommand('vscode-mcp.rejectDiff', (uri) => this.answer('rejected', uri)),
      onDidChangeLayout(() => this.onLayout()),
      workspace.onDidChangeTextDocument((event) => this.onEdit(event)),
      window.onDidChangeTextEditorSelection((event) => this.onCursor(event)),
    ]) {
      this.store.add(item);
    }
    this.onLayout();
  }

  show(proposal: Proposal, original: Buffer | undefined, answer: Answer): View {
    const id = randomUUID();
    const left = sideUri(id, 'file', proposal.displayPath);
    const right = sideUri(id, 'proposal', proposal.displayPath);
    const diff: Diff = { answer, right };
    const sides = vscode.Disposable.from(
      this.files.add(left, original ?? new Uint8Array(), false),
      this.files.add(right, bytesForEditor(proposal.content), proposal.editable),
    );
    this.diffs.set(id, diff);
    return {
      shown: this.steps.run(async () => {
        if (!this.diffs.has(id)) return;
        const takeFocus = takesFocus();
        const placement = placeDiff(this.groups(), takeFocus);
        await openDiffTab([left, right], titleOf(proposal, !original), placement, takeFocus);
        if (this.diffs.has(id) && !diff.hadTab)
          throw new Error('The editor did not open the diff.');
      }),
      editedText: () => (proposal.editable ? diff.edited?.getText() : undefined),
      close: async () => {
        // A key press that is still on its way would make the tab prompt as it closes.
        if (proposal.editable) await catchUp();
        this.diffs.delete(id);
        await this.tidy();
        sides.dispose();
        if (diff.answeredInside) vscode.window.activeTerminal?.show();
      },
    };
  }

  hasUnsavedEdits(file: string): boolean {
    return vscode.workspace.textDocuments.some(
      ({ uri, isDirty }) =>
        isDirty && uri.scheme === 'file' && realPath(uri.fsPath) === realPath(file),
    );
  }

  dispose(): void {
    this.store.dispose();
  }

  /** A title bar button names its diff. A key means the active diff, else the only one in view. */
  private answer(ending: Parameters<Answer>[0], button: unknown): void {
    const inView = this.inView();
    const id = button instanceof vscode.Uri ? diffIdOf(button) : diffIdOfTab(activeTab());
    const pointedAt = this.diffs.get(id);
    const diff = pointedAt ?? (button === undefined && inView.length === 1 ? inView[0] : undefined);
    if (diff) {
      diff.answeredInside = diff === pointedAt;
      diff.answer(ending);
    } else if (inView.length > 1) {
      void vscode.window.showInformationMessage(
        'Several proposals are in view. Use the buttons of the one that you mean.',
      );
    }
  }

  private onLayout(): void {
    const diffTabs = allTabs().filter((tab) => tab.input instanceof vscode.TabInputTextDiff);
    const open = new Set(diffTabs.map(diffIdOfTab));
    for (const [id, diff] of this.diffs) {
      if (open.has(id)) {
        diff.hadTab = true;
      } else if (diff.hadTab) {
        diff.answeredInside = true;
        diff.answer('rejected');
      }
    }

    const anyInView = this.inView().length > 0;
    if (anyInView !== this.anyInView) {
      this.anyInView = anyInView;
      void vscode.commands.executeCommand('setContext', 'vscode-mcp.diffInView', anyInView);
    }
    // A reload, or Reopen Closed Editor, brings back tabs that nobody waits on.
    const hasStray = allTabs().some((tab) => this.hasEnded(diffIdOfTab(tab)));
    if (hasStray || isDirtyProposal(activeTab())) this.tidySoon();
  }

  private onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const diff = this.diffs.get(diffIdOf(document.uri));
    if (!diff || contentChanges.length === 0 || document.uri.query !== diff.right.query) return;
    diff.edited = document;
    diff.inUse = true;
    this.tidySoon();
  }

  private onCursor({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): void {
    const diff = this.diffs.get(diffIdOf(textEditor.document.uri));
    const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
    if (diff && (kind === Keyboard || kind === Mouse)) diff.inUse = true;
  }

  private tidySoon(): void {
    if (!this.tidyIsQueued) void this.tidy();
  }

  /** A failure costs no answer: the next change of layout tries again. */
  private tidy(): Promise<void> {
    this.tidyIsQueued = true;
    const step = async (): Promise<void> => {
      this.tidyIsQueued = false;
      await saveActiveProposal();
      await closeDiffTabs((id) => this.hasEnded(id));
    };
    return this.steps.run(step).catch(() => undefined);
  }

  private hasEnded(id: string | undefined): boolean {
    return id !== undefined && !this.diffs.has(id);
  }

  private inView(): Diff[] {
    const ids = new Set(vscode.window.tabGroups.all.map((group) => diffIdOfTab(group.activeTab)));
    return [...ids].flatMap((id) => this.diffs.get(id) ?? []);
  }

  private groups(): Group[] {
    const shows = (tab: vscode.Tab | undefined): Group['shows'] => {
      if (!tab) return 'nothing';
      if (tab.input instanceof vscode.TabInputTerminal) return 'terminal';
      const diff = this.diffs.get(diffIdOfTab(tab));
      if (!diff) return 'other';
      return diff.inUse ? 'diff-in-use' : 'diff';
    };
    return [...vscode.window.tabGroups.all]
      .sort((a, b) => a.viewColumn - b.viewColumn)
      .map(({ isActive, activeTab }) => ({ isActive, shows: shows(activeTab) }));
  }
}

function titleOf({ displayPath, client }: Proposal, isNew: boolean): string {
  const what = isNew ? 'new file' : 'proposal';
  return `${inert(displayPath)} (${what} from ${inert(client.name, 40)})`;
}
