import { Coalesced, DisposableStore, Emitter, realPath } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { DIFF_SCHEME } from '../diff/memory-files';
import { listSetting } from '../settings';
import { hasTab, onDidChangeLayout } from '../tabs';
import { describeSelection, type Selection, type Span } from './describe';
import { matchesAny } from './exclusion';

const COALESCE_MS = 50;
const NOTEBOOK_CELL = 'vscode-notebook-cell';

/** Follows the text editor that the person used last, wherever the keyboard has gone since. */
export class SelectionTracker implements vscode.Disposable {
  private readonly store = new DisposableStore();
  private readonly changed = new Emitter();
  private readonly announce = this.store.add(new Coalesced(COALESCE_MS, () => this.changed.fire()));
  private last: vscode.TextEditor | undefined;

  /** Fires once after a burst of anything that may have changed the selection or the tabs. */
  readonly onDidChange = this.changed.event;

  constructor() {
    const { window, workspace } = vscode;
    const selecting = window.visibleTextEditors.filter((editor) => !editor.selection.isEmpty);
    this.last = [window.activeTextEditor, ...selecting].find(isPersonsEditor);
    const refresh = (): void => this.refresh();
    for (const listener of [
      window.onDidChangeActiveTextEditor(refresh),
      window.onDidChangeVisibleTextEditors(refresh),
      window.onDidChangeTextEditorSelection(refresh),
      onDidChangeLayout(refresh),
      workspace.onDidChangeWorkspaceFolders(refresh),
      workspace.onDidChangeConfiguration(refresh),
      workspace.onDidChangeTextDocument((event) => this.onEdit(event)),
    ]) {
      this.store.add(listener);
    }
  }

  get editor(): vscode.TextEditor | undefined {
    const { last } = this;
    if (!last || last.document.isClosed) return undefined;
    return isVisible(last) || hasTab(last.document.uri) ? last : undefined;
  }

  /** Whether there is a selection that `selection.exclude` holds back. */
  get isWithheld(): boolean {
    const { editor } = this;
    if (!editor?.selections.some((selection) => !selection.isEmpty)) return false;
    const { uri } = editor.document;
    const paths = [uri.fsPath, realPath(uri.fsPath), vscode.workspace.asRelativePath(uri, true)];
    return matchesAny(listSetting('selection.exclude'), paths);
  }

  get selection(): Selection | null {
    const { editor } = this;
    if (!editor || this.isWithheld) return null;
    const { document } = editor;
    const point = (position: vscode.Position): Span['start'] => ({
      line: position.line,
      character: position.character,
      offset: document.offsetAt(position),
    });
    return describeSelection(
      nameOf(document.uri),
      editor.selections.map(({ start, end }) => ({ start: point(start), end: point(end) })),
      (from, to) =>
        document.getText(new vscode.Range(document.positionAt(from), document.positionAt(to))),
    );
  }

  dispose(): void {
    this.store.dispose();
  }

  private refresh(): void {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const { last } = this;
    if (isPersonsEditor(activeTextEditor)) {
      this.last = activeTextEditor;
    } else if (last && !isVisible(last)) {
      // A tab that was covered comes back as a new editor object.
      this.last = visibleTextEditors.find(({ document }) => document === last.document) ?? last;
    }
    this.announce.request();
  }

  private onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.last?.document || contentChanges.length === 0) return;
    // A covered editor's ranges no longer move with the text.
    if (!isVisible(this.last)) this.last = undefined;
    this.refresh();
  }
}

/** Output panels, input boxes and search results are text editors too. */
function isPersonsEditor(editor: vscode.TextEditor | undefined): boolean {
  if (!editor) return false;
  const { uri } = editor.document;
  if (uri.scheme === 'output' || uri.scheme === DIFF_SCHEME) return false;
  return uri.scheme === 'file' || uri.scheme === NOTEBOOK_CELL || hasTab(uri);
}

function isVisible(editor: vscode.TextEditor): boolean {
  return vscode.window.visibleTextEditors.includes(editor);
}

/** Anything but a file keeps its scheme: its lines are not those of a file on disk. */
function nameOf(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return vscode.workspace.asRelativePath(uri);
  return uri.with({ query: '' }).toString(true);
}
