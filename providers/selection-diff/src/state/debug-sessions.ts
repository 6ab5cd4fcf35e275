import * as vscode from 'vscode';

/** No API lists the debug sessions, so they are counted as they start. */
export class DebugSessions implements vscode.Disposable {
  private readonly sessions = new Set(
    vscode.debug.activeDebugSession ? [rootOf(vscode.debug.activeDebugSession)] : [],
  );
  private readonly listeners = vscode.Disposable.from(
    vscode.debug.onDidStartDebugSession(
      (session) => session.parentSession ?? this.sessions.add(session),
    ),
    vscode.debug.onDidTerminateDebugSession((session) => this.sessions.delete(session)),
  );

  /** Without the children that an adapter starts for each process. */
  list(): vscode.DebugSession[] {
    return [...this.sessions];
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

function rootOf(session: vscode.DebugSession): vscode.DebugSession {
  return session.parentSession ? rootOf(session.parentSession) : session;
}
