import * as vscode from 'vscode';
import type { Tasks } from '../tasks/tasks';
import { Breakpoints } from './breakpoints/breakpoints';
import { keepQuiet } from './internals/quiet-stops';
import { followAssignments } from './internals/variables-pane';
import { Launcher } from './launch/launcher';
import { DebugRuns } from './session/runs';
import { StatusItems } from './status-items';

/** What this window knows about debugging, whoever started it. */
export class Debugging {
  readonly runs = new DebugRuns();
  readonly breakpoints: Breakpoints;
  readonly launcher: Launcher;

  constructor(context: vscode.ExtensionContext, tasks: Tasks) {
    this.breakpoints = new Breakpoints(context.workspaceState, this.runs);
    this.launcher = new Launcher(this.runs, tasks);
    context.subscriptions.push(
      this.runs,
      new StatusItems(this.runs, this.breakpoints),
      this.runs.onDidAdd(({ run, adapter }) => {
        keepQuiet(this.runs, run, adapter);
        followAssignments(adapter);
      }),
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
