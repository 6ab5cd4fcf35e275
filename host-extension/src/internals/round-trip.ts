import * as vscode from 'vscode';

/** The page answers its messages in order, also the command `noop`. It fails only as it closes. */
export function roundTrip(): Thenable<unknown> {
  return vscode.commands.executeCommand('noop').then(undefined, () => undefined);
}
