import * as vscode from 'vscode';
import { Breakpoints } from './breakpoints/breakpoints';
import { Runs } from './session/runs';

/** What this window knows about debugging, whoever started it. */
export class Debugging {
  readonly runs = new Runs();
  readonly breakpoints: Breakpoints;

  constructor(context: vscode.ExtensionContext) {
    this.breakpoints = new Breakpoints(context.workspaceState, this.runs);
    context.subscriptions.push(
      this.runs,
      vscode.debug.onDidTerminateDebugSession(({ id }) => this.runs.adapterOf(id)?.end()),
    );
  }

  track(session: vscode.DebugSession): vscode.DebugAdapterTracker {
    const adapter = this.runs.add(session);
    return {
      onWillReceiveMessage: (message) => adapter.fromEditor(message),
      onDidSendMessage: (message) => adapter.fromAdapter(message),
      onError: (error) => adapter.lose(`The debug adapter failed: ${error.message}`),
      onExit: (code) => adapter.lose(`The debug adapter exited with code ${code ?? 'unknown'}.`),
      onWillStopSession: () => adapter.end(),
    };
  }
}
