import * as vscode from 'vscode';
import { taskDiagnostics } from '../internals/task-diagnostics';
import { InlineMatcher } from './inline-matcher';
import { SEVERITIES, type Contributions, type TaskProblem } from './matchers';
import type { PlannedTask } from './planned-task';

const MAX_PROBLEMS = 1000;

/** By the task's key. As in the editor, a task's problems stand until it runs again. */
const shown = new Map<string, readonly TaskProblem[]>();

/** What a task's inline matchers find, for the agent and for the Problems panel. */
export class InlineProblems {
  /** In the latest build. */
  found: TaskProblem[] = [];
  private isBuildOver = false;
  private readonly matchers: InlineMatcher[];

  constructor(
    private readonly planned: PlannedTask,
    known: Contributions,
  ) {
    const folder = planned.folder?.uri.fsPath;
    const matchers = planned.canBeCopied ? planned.matchers : [];
    this.matchers = matchers.flatMap((each) => InlineMatcher.of(each, known, folder) ?? []);
  }

  take(line: string): void {
    for (const problem of this.matchers.flatMap((matcher) => matcher.take(line) ?? [])) {
      this.beginBuild();
      if (this.found.length < MAX_PROBLEMS) this.found.push(problem);
    }
  }

  beginBuild(): void {
    if (this.isBuildOver) this.found = [];
    this.isBuildOver = false;
  }

  endBuild(): void {
    // A build that never said that it began, and found nothing.
    this.beginBuild();
    this.isBuildOver = true;
    this.publish();
  }

  publish(): void {
    if (this.matchers.length > 0) show(this.planned.key, this.found);
  }
}

/** For when the task starts again, perhaps as the person's, whose problems the editor finds. */
export function forgetInlineProblems(key: string): void {
  if (shown.has(key)) show(key, []);
}

function show(key: string, problems: readonly TaskProblem[]): void {
  if (problems.length > 0) shown.set(key, [...problems]);
  else shown.delete(key);
  const all = [...shown.values()].flat();
  taskDiagnostics().clear();
  taskDiagnostics().set(all.map((each) => [vscode.Uri.file(each.file), [diagnosticOf(each)]]));
}

function diagnosticOf(problem: TaskProblem): vscode.Diagnostic {
  const { line, column, endLine = line, endColumn = column, message, code, source } = problem;
  const [top, left, bottom, right] = [line, column, endLine, endColumn].map((n) =>
    Math.max(n - 1, 0),
  );
  const range = new vscode.Range(top!, left!, bottom!, right!);
  const diagnostic = new vscode.Diagnostic(range, message, SEVERITIES.indexOf(problem.severity));
  return Object.assign(diagnostic, { code, source });
}
