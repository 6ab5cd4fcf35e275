import type { Disposable } from '@vscode-mcp/api';
import { RELAY_COMMANDS, RelayedWindow, type Runtime } from '@vscode-mcp/core';
import * as vscode from 'vscode';

/** Offers a remote window to the agents on the person's own machine, if the relay is there. */
export function offerThroughRelay({ mesh }: Runtime, started: Promise<void>): Disposable {
  if (vscode.env.remoteName === undefined) return vscode.Disposable.from();
  const { executeCommand, registerCommand } = vscode.commands;
  const window = new RelayedWindow(mesh, executeCommand);
  started.then(
    () => window.start(),
    () => undefined,
  );
  return vscode.Disposable.from(
    registerCommand(RELAY_COMMANDS.ready, window.onReady, window),
    registerCommand(RELAY_COMMANDS.toWindow, window.toWindow, window),
    window,
  );
}
