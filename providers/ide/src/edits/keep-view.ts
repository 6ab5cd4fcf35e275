import { pathsOf, type Step } from '@vscode-mcp/base';
import { roundTrip } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import { destinationOf, isUnder } from '../files/change-set';
import { moveBreakpoint } from '../internals/undocumented';
import type { ResultBuilder } from '../result-builder';
import { positionMap } from '../text/position-map';
import { linesOf, loadedDocuments, refresh } from '../workspace/documents';
import { moveTabs } from '../workspace/tabs';

const { debug, window, workspace } = vscode;

/**
 * Runs `write`, and has the editor follow. It reloads a file as one replacement from the first
 * change to the last, which sweeps along every cursor and breakpoint between: these are put back.
 */
export async function keepingView(
  result: ResultBuilder,
  steps: readonly Step[],
  write: () => Promise<void>,
): Promise<void> {
  const files = new Set(steps.flatMap(pathsOf));
  const moves = steps.filter((step) => step.kind === 'move');
  const documents = loadedDocuments().filter(({ fileName }) => files.has(fileName));
  const views = new Map(documents.map((document) => [`${document.uri}`, new ViewState(document)]));
  const breakpoints = debug.breakpoints
    .filter((breakpoint) => breakpoint instanceof vscode.SourceBreakpoint)
    .map((breakpoint) => ({ breakpoint, location: breakpoint.location }))
    .filter(
      ({ location: { uri } }) =>
        views.has(`${uri}`) || moves.some(({ from }) => isUnder(uri.fsPath, from)),
    );

  // At once, and also when the editor's own watcher is the one to reload.
  const subscription = workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length > 0 && !document.isDirty) views.get(`${document.uri}`)?.restore();
  });
  try {
    await write();
  } finally {
    await Promise.all(documents.map((document) => refresh(result, document))).finally(() =>
      subscription.dispose(),
    );
  }
  if (moves.length > 0) await moveTabs((file) => destinationOf(file, moves));
  if (breakpoints.length === 0) return;

  // After a round trip, the editor has told where it moved them.
  await roundTrip();
  for (const { breakpoint, location } of breakpoints) {
    const { uri, range } = location;
    const line = views.get(`${uri}`)?.lineOf(range.start.line) ?? range.start.line;
    const file = destinationOf(uri.fsPath, moves);
    const isRight = file === uri.fsPath && line === breakpoint.location.range.start.line;
    if (isRight || !debug.breakpoints.includes(breakpoint)) continue;
    const destination = new vscode.Location(vscode.Uri.file(file), range.start.with({ line }));
    moveBreakpoint(breakpoint, destination);
  }
}

/** Where the person is in a document, before it is reloaded. */
class ViewState {
  private readonly lines: readonly string[];
  private readonly editors: {
    editor: vscode.TextEditor;
    selections: readonly vscode.Selection[];
    top: number;
  }[];

  constructor(private readonly document: vscode.TextDocument) {
    this.lines = linesOf(document);
    this.editors = window.visibleTextEditors
      .filter((editor) => editor.document === document)
      .map((editor) => ({ editor, selections: editor.selections, top: topOf(editor) }));
  }

  lineOf(line: number): number {
    const character = Math.max(this.lines[line]?.search(/\S/) ?? 0, 0);
    return positionMap(this.lines, linesOf(this.document))({ line, character }).line;
  }

  restore(): void {
    if (this.editors.length === 0) return;
    const map = positionMap(this.lines, linesOf(this.document));
    const at = (old: vscode.Position): vscode.Position => {
      const { line, character } = map(old);
      return new vscode.Position(line, character);
    };
    for (const { editor, selections, top } of this.editors) {
      editor.selections = selections.map(
        (it) => new vscode.Selection(at(it.anchor), at(it.active)),
      );
      void scrollTo(editor, this.lineOf(top));
    }
  }
}

async function scrollTo(editor: vscode.TextEditor, line: number): Promise<void> {
  // The editor leaves a margin above what it reveals, so a second try allows for that.
  for (let aim = line, tries = 0; tries < 2; tries++) {
    await roundTrip();
    if (topOf(editor) === line) return;
    if (tries > 0) aim += line - topOf(editor);
    editor.revealRange(
      new vscode.Range(Math.max(aim, 0), 0, Math.max(aim, 0), 0),
      vscode.TextEditorRevealType.AtTop,
    );
  }
}

function topOf(editor: vscode.TextEditor): number {
  return editor.visibleRanges[0]?.start.line ?? 0;
}
