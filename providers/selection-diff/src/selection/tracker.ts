import { Throttle, DisposableStore, Emitter, inert } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { SELECTION_BURST_MS } from '../delays';
import { DIFF_SCHEME } from '../diff/memory-files';
import type { DiffViews } from '../diff/views';
import { hasTab, onDidChangeLayout } from '../tabs';
import { describeSelection, type Selection, type SelectionSource, type Span } from './describe';

const NOTEBOOK_CELL = 'vscode-notebook-cell';

/** Follows the text editor that the person used last, wherever the keyboard has gone since. */
export class SelectionTracker extends DisposableStore {
  private readonly changed = new Emitter();
  private readonly announce = this.add(new Throttle(SELECTION_BURST_MS, () => this.changed.fire()));
  private last: vscode.TextEditor | undefined;
  /** A side of an agent's diff, if the person has been in one since. */
  private lastInDiff: vscode.TextEditor | undefined;

  /** Fires once after a burst of anything that may have changed the selection or the tabs. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly views: Pick<DiffViews, 'sideOf'>,
    private readonly isPrivate: (file: string) => boolean,
  ) {
    super();
    const { window, workspace } = vscode;
    const selecting = window.visibleTextEditors.filter((editor) => !editor.selection.isEmpty);
    this.last = [window.activeTextEditor, ...selecting].find(isPersonsEditor);
    const refresh = (): void => this.refresh();
    this.add(window.onDidChangeActiveTextEditor(refresh));
    this.add(window.onDidChangeVisibleTextEditors(refresh));
    this.add(window.onDidChangeTextEditorSelection((event) => this.onSelect(event)));
    this.add(onDidChangeLayout(refresh));
    this.add(workspace.onDidChangeWorkspaceFolders(refresh));
    this.add(workspace.onDidChangeConfiguration(refresh));
    this.add(workspace.onDidChangeTextDocument((event) => this.onEdit(event)));
  }

  get editor(): vscode.TextEditor | undefined {
    const { last } = this;
    if (!last || last.document.isClosed) return undefined;
    return isVisible(last) || hasTab(last.document.uri) ? last : undefined;
  }

  /** Whether there is a selection that `selection.exclude` holds back. */
  get isWithheld(): boolean {
    const editor = this.diffEditor ?? this.editor;
    return hasSelection(editor) && this.isExcluded(editor.document.uri);
  }

  get selection(): Selection | null {
    return this.selectionIn(this.diffEditor ?? this.editor);
  }

  /** That of `editor`, also while there is a later one in an agent's diff. */
  get selectionInFile(): Selection | null {
    return this.selectionIn(this.editor);
  }

  isExcluded(uri: vscode.Uri): boolean {
    return this.isPrivate(this.views.sideOf(uri)?.proposal.file ?? uri.fsPath);
  }

  /** A mere click in a diff leaves the selection in the file standing. */
  private get diffEditor(): vscode.TextEditor | undefined {
    const editor = this.lastInDiff;
    const counts = hasSelection(editor) && isVisible(editor);
    return counts && this.views.sideOf(editor.document.uri) ? editor : undefined;
  }

  private selectionIn(editor: vscode.TextEditor | undefined): Selection | null {
    if (!hasSelection(editor) || this.isExcluded(editor.document.uri)) return null;
    const { document } = editor;
    const point = (position: vscode.Position): Span['start'] => ({
      line: position.line,
      character: position.character,
      offset: document.offsetAt(position),
    });
    return describeSelection(
      this.sourceOf(document),
      editor.selections.map(({ start, end }) => ({ start: point(start), end: point(end) })),
      (from, to) =>
        document.getText(new vscode.Range(document.positionAt(from), document.positionAt(to))),
    );
  }

  private sourceOf(document: vscode.TextDocument): SelectionSource {
    const inDiff = this.views.sideOf(document.uri);
    if (inDiff) {
      const { displayPath: file, client } = inDiff.proposal;
      const side = inDiff.isProposed ? 'proposed' : 'original';
      return { file, proposal: { side, from: inert(client.name, 40) } };
    }
    const cell =
      document.uri.scheme === NOTEBOOK_CELL &&
      vscode.workspace.notebookDocuments
        .flatMap((notebook) => notebook.getCells())
        .find((each) => each.document === document);
    if (cell) return { file: nameOf(cell.notebook.uri), cell: cell.index + 1 };
    return { file: nameOf(document.uri) };
  }

  /** The editor names only the right side of a diff as active, so this tells the two apart. */
  private onSelect({ textEditor }: vscode.TextEditorSelectionChangeEvent): void {
    if (this.views.sideOf(textEditor.document.uri)) this.lastInDiff = textEditor;
    this.refresh();
  }

  private refresh(): void {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const { last } = this;
    if (isPersonsEditor(activeTextEditor)) {
      this.last = activeTextEditor;
      this.lastInDiff = undefined;
    } else if (last && !isVisible(last)) {
      // A tab that was covered comes back as a new editor object.
      this.last = visibleTextEditors.find(({ document }) => document === last.document) ?? last;
    }
    if (activeTextEditor?.document.uri.scheme === DIFF_SCHEME) this.lastInDiff ??= activeTextEditor;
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

function hasSelection(editor: vscode.TextEditor | undefined): editor is vscode.TextEditor {
  return editor?.selections.some((selection) => !selection.isEmpty) ?? false;
}

function isVisible(editor: vscode.TextEditor): boolean {
  return vscode.window.visibleTextEditors.includes(editor);
}

/** Anything but a file keeps its scheme: its lines are not those of a file on disk. */
function nameOf(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return vscode.workspace.asRelativePath(uri);
  return uri.with({ query: '' }).toString(true);
}
