import * as vscode from 'vscode';

/** What has happened to cells that the editor does not keep. */
export class CellMarks implements vscode.Disposable {
  /** Holds unsaved text of the person's that no agent has been shown. */
  readonly unseen = new WeakSet<vscode.TextDocument>();
  /** Changed since it last ran, so that its outputs are those of an older source. */
  readonly outdated = new WeakSet<vscode.TextDocument>();
  /** Started by an agent, and not yet reported as ended. */
  readonly running = new WeakSet<vscode.TextDocument>();

  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.uri.scheme !== 'vscode-notebook-cell' || contentChanges.length === 0) return;
      this.unseen.add(document);
      this.outdated.add(document);
    }),
    vscode.workspace.onDidSaveNotebookDocument((notebook) => {
      for (const { document } of notebook.getCells()) this.unseen.delete(document);
    }),
    vscode.workspace.onDidChangeNotebookDocument(({ cellChanges }) => {
      for (const { cell, executionSummary } of cellChanges) {
        if (!executionSummary) continue;
        if (hasEnded(cell)) this.running.delete(cell.document);
        else this.outdated.delete(cell.document);
      }
    }),
  );

  /** An agent has changed it. A reload puts a new cell in the place of the old one. */
  noteEdit({ document }: vscode.NotebookCell): void {
    this.outdated.add(document);
    this.unseen.delete(document);
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

/** The editor empties a cell's summary as it queues it. The kernel fills in either at the end. */
export function hasEnded({ executionSummary: summary }: vscode.NotebookCell): boolean {
  return summary?.success !== undefined || summary?.timing !== undefined;
}
