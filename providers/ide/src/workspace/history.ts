import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore, Emitter, RecentMap, until } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { stampOf } from './stamp';

interface DocumentHistory {
  readonly languageId: string;
  /** When its text was loaded or last changed. */
  changedAt: number;
  /** When diagnostics, or their absence, were last published for it. */
  reportedAt?: number;
  /** It was edited or saved since its last report, so another may be on its way. */
  mayBeReportedOn?: boolean;
  /** The file on disk as it was when the unsaved edits began. */
  editedFrom?: string;
}

const MAX_CHANGED_FILES = 200;
const FLUSH_TIMEOUT_MS = 2000;

/** When each loaded file changed and was reported on: what tells a fresh report from an old one. */
export class History implements Disposable {
  private readonly store = new DisposableStore();
  private readonly documents = new Map<string, DocumentHistory>();
  private readonly changedFiles = new RecentMap<string, number>(MAX_CHANGED_FILES);
  /** For each language that was ever reported on, the sources of its diagnostics. */
  private readonly sources = new Map<string, Set<string | undefined>>();
  private readonly reported = new Emitter();
  private flushes?: vscode.DiagnosticCollection;
  private flushCount = 0;
  private tabsClosing: Promise<unknown> = Promise.resolve();

  readonly onDidReport = this.reported.event;

  constructor() {
    const { workspace, languages, window } = vscode;
    for (const document of workspace.textDocuments) this.opened(document, 0);
    this.noteReports(languages.getDiagnostics().map(([uri]) => uri));
    for (const subscription of [
      workspace.onDidOpenTextDocument((document) => this.opened(document, Date.now())),
      workspace.onDidCloseTextDocument(({ uri }) => this.documents.delete(uri.toString())),
      workspace.onDidChangeTextDocument((event) => this.changed(event)),
      workspace.onDidSaveTextDocument(({ uri }) => delete this.documents.get(`${uri}`)?.editedFrom),
      languages.onDidChangeDiagnostics(({ uris }) => this.noteReports(uris)),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.forEach((tab) => this.closed(tab))),
    ]) {
      this.store.add(subscription);
    }
  }

  of({ uri }: vscode.TextDocument): Readonly<DocumentHistory> | undefined {
    return this.documents.get(uri.toString());
  }

  /** `undefined` until something has reported on a file of the language. */
  sourcesOf(languageId: string): ReadonlySet<string | undefined> | undefined {
    return this.sources.get(languageId);
  }

  noteChange(file: string, at: number): void {
    this.changedFiles.set(file, at);
  }

  /** When a file that passes the test last changed, on disk or in the editor; else 0. */
  lastChange(matters: (file: string) => boolean): number {
    return Math.max(0, ...[...this.changedFiles].map(([file, at]) => (matters(file) ? at : 0)));
  }

  /** Await this before trusting `reportedAt`. */
  async settled(): Promise<void> {
    await this.tabsClosing;
  }

  /** Await this before closing a tab, or a report on its last change passes for a withdrawal. */
  async hearOut(uri: vscode.Uri): Promise<void> {
    const history = this.documents.get(uri.toString());
    if (history?.mayBeReportedOn) await this.flush();
  }

  dispose(): void {
    this.store.dispose();
  }

  private opened({ uri, languageId }: vscode.TextDocument, changedAt: number): void {
    if (uri.scheme === 'file') this.documents.set(uri.toString(), { languageId, changedAt });
  }

  private changed({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const history = this.documents.get(document.uri.toString());
    if (!history) return;
    history.mayBeReportedOn = true;
    history.editedFrom = document.isDirty
      ? (history.editedFrom ?? stampOf(document.fileName))
      : undefined;
    if (contentChanges.length === 0) return;
    history.changedAt = Date.now();
    this.noteChange(document.fileName, history.changedAt);
  }

  private noteReports(uris: readonly vscode.Uri[]): void {
    for (const uri of uris) {
      const history = this.documents.get(uri.toString());
      if (!history) continue;
      history.reportedAt = Date.now();
      history.mayBeReportedOn = false;
      const sources = this.sources.get(history.languageId) ?? new Set();
      this.sources.set(history.languageId, sources);
      for (const { source } of vscode.languages.getDiagnostics(uri)) sources.add(source);
    }
    this.reported.fire();
  }

  /** Many servers withdraw their diagnostics when a tab closes, which looks just like "all clear". */
  private closed({ input }: vscode.Tab): void {
    const history = input instanceof vscode.TabInputText && this.documents.get(`${input.uri}`);
    if (!history) return;
    const { reportedAt } = history;
    this.tabsClosing = this.flush().then(() => {
      if (history.reportedAt !== reportedAt) history.reportedAt = undefined;
    });
  }

  /** The editor announces reports in batches. One of our own shows when the earlier ones are out. */
  private async flush(): Promise<void> {
    // Other extensions hear of the closed tab in this same turn.
    await new Promise(setImmediate);
    if (this.store.isDisposed) return;
    const marker = vscode.Uri.from({ scheme: 'vscode-mcp', path: `/flush/${this.flushCount++}` });
    let isOut = false;
    const watch = (listener: (value: void) => void): Disposable =>
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        isOut ||= uris.some(({ path }) => path === marker.path);
        listener();
      });
    this.flushes ??= this.store.add(vscode.languages.createDiagnosticCollection());
    this.flushes.delete(marker);
    await until(watch, () => isOut, FLUSH_TIMEOUT_MS);
  }
}
