import type { Disposable } from '@vscode-mcp/api';
import { Emitter } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { watchReports, type Reporter } from '../internals/reports';
import { stampOf } from './stamp';

/** What one reporter last said about a document. Times are those of `performance.now()`. */
export interface Report {
  readonly reporter: Reporter;
  readonly at: number;
  readonly isEmpty: boolean;
  /** Of the document, when the report came. */
  readonly version: number;
  readonly languageId: string;
}

interface DocumentHistory {
  /** When its servers were last told that it is open. */
  openedAt: number;
  /** When they were first known to have heard that. */
  acknowledgedAt?: number;
  /** The file on disk as it was when the unsaved edits began. */
  editedFrom?: string;
  /** A report on it was taken back, as a client does that asks only while a file has a tab. */
  wasWithdrawn?: boolean;
  readonly reports: Map<Reporter, Report>;
}

interface FileChange {
  readonly at: number;
  /** When we first knew of the file on disk as it is in `stamp`. */
  readonly writtenAt: number;
  readonly stamp?: string;
}

const MAX_CHANGED_FILES = 500;

/** When each file changed and was reported on: what tells a fresh report from an old one. */
export class History implements Disposable {
  /** When any document was last opened. */
  openedAt = 0;

  private readonly listeners: Disposable;
  private readonly documents = new WeakMap<vscode.TextDocument, DocumentHistory>();
  private readonly changedFiles = new Map<string, FileChange>();
  /** Changes before this are forgotten, so they may have been to any file. */
  private forgottenAt = 0;
  /** For each language, who has reported on it. */
  private readonly reporters = new Map<string, Set<Reporter>>();
  /** Those that also report on files which nobody has loaded, as after a build. */
  private readonly builders = new WeakSet<Reporter>();
  private readonly reported = new Emitter<vscode.Uri>();

  readonly onDidReport = this.reported.event;

  constructor() {
    const { workspace } = vscode;
    this.listeners = vscode.Disposable.from(
      watchReports({
        reported: (reporter, uri, isEmpty) => this.noteReport(reporter, uri, isEmpty),
        withdrawn: (reporter, uri) => {
          for (const each of documentsAt(uri)) {
            const history = this.of(each);
            if (history.reports.delete(reporter) && uri) history.wasWithdrawn = true;
          }
        },
      }),
      workspace.onDidOpenTextDocument((document) => {
        this.of(document).openedAt = this.openedAt = performance.now();
        delete this.of(document).acknowledgedAt;
      }),
      workspace.onDidCloseTextDocument((document) => {
        this.of(document).reports.clear();
        this.reported.fire(document.uri);
      }),
      workspace.onDidChangeTextDocument((event) => this.changed(event)),
      workspace.onDidSaveTextDocument((document) => delete this.of(document).editedFrom),
    );
  }

  of(document: vscode.TextDocument): DocumentHistory {
    const history = this.documents.get(document) ?? { openedAt: 0, reports: new Map() };
    this.documents.set(document, history);
    return history;
  }

  /** The reports that followed the text that the document has now. */
  currentReports(document: vscode.TextDocument): Report[] {
    return [...this.of(document).reports.values()].filter(
      ({ version, languageId }) =>
        version === document.version && languageId === document.languageId,
    );
  }

  /** Whether a report may be an earlier build's, which was on its way as the document opened. */
  mayHaveCrossed(document: vscode.TextDocument): boolean {
    const { acknowledgedAt = Infinity } = this.of(document);
    return this.currentReports(document).some(
      ({ reporter, at }) => at <= acknowledgedAt && this.builders.has(reporter),
    );
  }

  reportersOf(languageId: string): ReadonlySet<Reporter> {
    return this.reporters.get(languageId) ?? new Set();
  }

  noteChange(file: string): void {
    const [now, stamp, last] = [performance.now(), stampOf(file), this.changedFiles.get(file)];
    const writtenAt = last && last.stamp === stamp ? last.writtenAt : now;
    this.changedFiles.delete(file);
    this.changedFiles.set(file, { at: now, writtenAt, stamp });
    if (this.changedFiles.size <= MAX_CHANGED_FILES) return;
    const [oldest, { at }] = this.changedFiles.entries().next().value!;
    this.changedFiles.delete(oldest);
    this.forgottenAt = at;
  }

  /** When a file that passes the test last changed, on disk or in the editor. */
  lastChange(matters: (file: string) => boolean): number {
    return [...this.changedFiles].findLast(([file]) => matters(file))?.[1].at ?? this.forgottenAt;
  }

  /** The same for the disk alone: a document's reloading is no further write. */
  lastWrite(matters: (file: string) => boolean): number {
    let last = this.forgottenAt;
    for (const [file, { writtenAt }] of [...this.changedFiles].reverse())
      if (writtenAt > last && matters(file)) last = writtenAt;
    return last;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private changed({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.scheme !== 'file') return;
    const history = this.of(document);
    history.editedFrom = document.isDirty
      ? (history.editedFrom ?? stampOf(document.fileName))
      : undefined;
    if (contentChanges.length > 0) this.noteChange(document.fileName);
  }

  private noteReport(reporter: Reporter, uri: vscode.Uri, isEmpty: boolean): void {
    const documents = documentsAt(uri);
    if (documents.length === 0 && !isEmpty) this.builders.add(reporter);
    for (const document of documents) {
      const { version, languageId } = document;
      const report = { reporter, at: performance.now(), isEmpty, version, languageId };
      this.of(document).reports.set(reporter, report);
      this.reporters.set(languageId, new Set(this.reporters.get(languageId)).add(reporter));
    }
    this.reported.fire(uri);
  }
}

function documentsAt(uri: vscode.Uri | undefined): readonly vscode.TextDocument[] {
  const { textDocuments } = vscode.workspace;
  return uri ? textDocuments.filter((each) => each.uri.toString() === `${uri}`) : textDocuments;
}
