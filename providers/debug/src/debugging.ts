import * as vscode from 'vscode';
import { Breakpoints } from './breakpoints/breakpoints';
import { keepQuiet } from './person/quiet-stops';
import { StatusItems } from './person/status-items';
import { SaveGuard } from './person/unsaved';
import { followAssignments } from './person/variables-pane';
import { DebugRuns } from './session/runs';
import { Tasks } from './tasks/tasks';

/** What this window knows about debugging, whoever started it. */
export class Debugging {
  readonly runs = new DebugRuns();
  readonly breakpoints: Breakpoints;
  readonly saveGuard: SaveGuard;
  readonly tasks: Tasks;

  constructor(context: vscode.ExtensionContext) {
    this.breakpoints = new Breakpoints(context.workspaceState, this.runs);
    this.saveGuard = new SaveGuard(context.globalState);
    this.tasks = new Tasks(this.saveGuard);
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
