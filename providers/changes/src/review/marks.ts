import { DisposableStore, inert, Throttle } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { isBinary } from '../disk/version';
import type { Store } from '../store/store';
import { hunksOf, type Turn } from '../store/turn';
import { linesOf } from '../lines';
import { isFile, openPlaces } from '../undo/rework';
import { openIn } from './target';
import { presentBody } from './texts';

/** Unreviewed lines of one turn that stand together in a file. */
export interface Mark {
  readonly turn: Turn;
  readonly path: string;
  /** From 0. Where lines were only removed, they are the same. */
  readonly start: number;
  end: number;
  /** Of its hunks, among all that the turn has in the file. */
  readonly indexes: number[];
}

/** In the order of their lines. */
export function marksIn({ turns, blobs }: Store, fsPath: string): Mark[] {
  const files = openIn(turns.all, fsPath);
  const body = files.length > 0 ? presentBody(fsPath) : undefined;
  if (!isFile(body) || isBinary(body.bytes)) return [];
  const lines = linesOf(body.bytes);
  const marks = files.flatMap(({ turn, file }) => {
    const [all, own]: [unknown[], Mark[]] = [hunksOf([file]), []];
    for (const { hunk, start, end } of openPlaces(file, lines, blobs).sort(
      (a, b) => a.start - b.start,
    )) {
      const last = own.at(-1);
      if (last && (start < last.end || start === last.start)) {
        last.end = Math.max(last.end, end);
        last.indexes.push(all.indexOf(hunk));
      } else {
        own.push({ turn, path: file.path, start, end, indexes: [all.indexOf(hunk)] });
      }
    }
    return own;
  });
  return marks.sort((a, b) => a.start - b.start);
}

/** Of several, the newest turn's. Removed lines count as being on both of their neighbours. */
export function markAt(marks: readonly Mark[], line: number): Mark | undefined {
  const newest = marks.toSorted((a, b) => b.turn.time.localeCompare(a.turn.time));
  return (
    newest.find(({ start, end }) => start <= line && line < end) ??
    newest.find(({ start, end }) => start === end && (line === start || line === start - 1))
  );
}

/** Shows the unreviewed lines in ordinary editors, each run with its Keep and Undo. */
export class Marks extends DisposableStore {
  private readonly changed = this.add(new vscode.EventEmitter<void>());
  // git marks the same gutter for all that is uncommitted, so ours need something of their own.
  private readonly decoration = this.add(
    vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: new vscode.ThemeColor('vscodeMcp.unreviewedLineBackground'),
    }),
  );
  private lenses?: vscode.Disposable;

  constructor(private readonly store: Store) {
    super();
    const { request } = this.add(new Throttle(DELAY_MS.redraw, () => this.draw()));
    const whileMarked = (): void => void (this.lenses && request());
    this.add(store.turns.onDidChange(request));
    this.add(vscode.window.onDidChangeVisibleTextEditors(whileMarked));
    this.add(vscode.window.onDidChangeActiveTextEditor(whileMarked));
    this.add(
      vscode.workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === 'file' && whileMarked(),
      ),
    );
    this.defer(() => this.lenses?.dispose());
  }

  private draw(): void {
    const { visibleTextEditors, activeTextEditor } = vscode.window;
    for (const editor of visibleTextEditors.filter(
      ({ document }) => document.uri.scheme === 'file',
    )) {
      const marks = marksIn(this.store, editor.document.fileName).filter(
        ({ start, end }) => start < end,
      );
      // A diff editor has no column, and its own colours.
      const ranges = editor.viewColumn
        ? marks.map(({ start, end }) => new vscode.Range(start, 0, end - 1, 0))
        : [];
      editor.setDecorations(this.decoration, ranges);
    }
    const active = activeTextEditor?.document.uri;
    const isUnreviewed =
      active?.scheme === 'file' && openIn(this.store.turns.all, active.fsPath).length > 0;
    void vscode.commands.executeCommand('setContext', 'vscode-mcp.isUnreviewed', isUnreviewed);

    if (
      hunksOf(this.store.turns.all.flatMap(({ files }) => files)).some(
        ({ state }) => state === 'open',
      )
    ) {
      this.lenses ??= vscode.languages.registerCodeLensProvider(
        { scheme: 'file' },
        {
          onDidChangeCodeLenses: this.changed.event,
          provideCodeLenses: (document) => this.lensesIn(document),
        },
      );
      this.changed.fire();
    } else {
      this.lenses?.dispose();
      this.lenses = undefined;
    }
  }

  private lensesIn({ uri, lineCount }: vscode.TextDocument): vscode.CodeLens[] {
    return marksIn(this.store, uri.fsPath).flatMap(({ turn, start, end }) => {
      const line = Math.min(start, lineCount - 1);
      const undo = start === end ? 'Undo Removal' : 'Undo';
      const titles = {
        keepHunk: `Keep ${inert(turn.client, 30)}'s Change`,
        undoHunk: undo,
        nextHunk: 'Next',
      };
      return Object.entries(titles).map(
        ([name, title]) =>
          new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
            title,
            command: `vscode-mcp.${name}`,
            arguments: [uri, { line: start, turnId: turn.id }],
          }),
      );
    });
  }
}
