import type { Disposable } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import type { ChangeLog } from './log/change-log';

/** Tells the log what the editor writes for the person, so that it is blamed on no agent. */
export function followPerson(log: ChangeLog, warn: (error: unknown) => void): Disposable {
  const { workspace } = vscode;
  const pathsOf = (uris: readonly vscode.Uri[]): string[] =>
    uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
  const ends = (files: vscode.FileRenameEvent['files']): vscode.Uri[] =>
    files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);
  const before = (
    event: { waitUntil(work: Thenable<unknown>): void },
    uris: readonly vscode.Uri[],
  ): void => event.waitUntil(log.claim(pathsOf(uris)).catch(warn));
  const after = (uris: readonly vscode.Uri[]): void => void log.release(pathsOf(uris)).catch(warn);
  return vscode.Disposable.from(
    workspace.onWillSaveTextDocument((event) => before(event, [event.document.uri])),
    workspace.onDidSaveTextDocument(({ uri }) => after([uri])),
    workspace.onWillSaveNotebookDocument((event) => before(event, [event.notebook.uri])),
    workspace.onDidSaveNotebookDocument(({ uri }) => after([uri])),
    workspace.onWillCreateFiles((event) => before(event, event.files)),
    workspace.onDidCreateFiles(({ files }) => after(files)),
    workspace.onWillDeleteFiles((event) => before(event, event.files)),
    workspace.onDidDeleteFiles(({ files }) => after(files)),
    workspace.onWillRenameFiles((event) => before(event, ends(event.files))),
    workspace.onDidRenameFiles(({ files }) => after(ends(files))),
  );
}
