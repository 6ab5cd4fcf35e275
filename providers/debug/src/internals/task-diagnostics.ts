import * as vscode from 'vscode';

/** The editor shows extensions the problems of its tasks in a collection of this name. */
const MIRROR = '_generated_mirror';

let collection: vscode.DiagnosticCollection | undefined;

/**
 * Holds the problems of agents' tasks. By its name, the language tools do not take it for a linter
 * and wait for its next report. It is never disposed, which would unlist the editor's own.
 */
export function taskDiagnostics(): vscode.DiagnosticCollection {
  return (collection ??= vscode.languages.createDiagnosticCollection(MIRROR));
}
