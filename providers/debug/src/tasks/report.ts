import type { Call } from '@vscode-mcp/api';
import { marker } from '@vscode-mcp/base';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { clip, lines, section } from '../common/text';
import { MATCHERS_CLOSE_MS } from '../delays';
import type { TaskExecution } from './execution';
import { printedIn, SEVERITIES, type TaskProblem } from './matchers';
import type { TaskRun } from './task-run';

const MAX_PROBLEMS = 50;

/** What each task printed and how it stands, then the problems that their matchers found. */
export async function reportTaskRun(run: TaskRun, call: Call, maxBytes: number): Promise<string> {
  const { planned, failure } = run;
  const ran = stepOrder(run).filter((each) => each.hasStarted || each === failure);
  const isAlone = planned.dependencies.length === 0;
  const sections = ran.map((execution) =>
    lines(
      !isAlone && `--- ${execution.planned.name} ---`,
      execution.output.printed.read(Math.floor(maxBytes / ran.length)),
      missingOutput(execution),
      statusOf(execution),
    ),
  );
  const wasDropped =
    failure?.hasStarted && planned.task && !ran.some((each) => each.planned.key === planned.key);
  return lines(
    ...sections,
    wasDropped && `"${planned.name}" did not run, because "${failure.planned.name}" failed.`,
    await reportProblems(ran, call),
  );
}

/** Where the editor runs a task's dependencies, the task is followed before they are. */
function stepOrder({ executions, planned }: TaskRun): TaskExecution[] {
  const isMain = (each: TaskExecution): number => Number(each.planned.key === planned.key);
  return executions.toSorted((a, b) => isMain(a) - isMain(b));
}

function missingOutput(execution: TaskExecution): string | false {
  const { isForeign, hasStarted, output, state, exitCode } = execution;
  if (isForeign)
    return marker('incomplete', 'it was running already, so its output is only in its terminal');
  if (output.isCaptured && output.isCutOff && exitCode !== undefined)
    return marker(
      'incomplete',
      'its terminal closed or the window stalled, so the end of its output may be missing',
    );
  return (
    hasStarted &&
    state === 'ended' &&
    !output.isCaptured &&
    marker('incomplete', "the editor did not pass on this task's output, which is in its terminal")
  );
}

function statusOf(execution: TaskExecution): string | false {
  const { state, exitCode, hasStarted, patterns, isForeign } = execution;
  if (state === 'ready') {
    return patterns.ends.length > 0 && !isForeign
      ? '[ready, and running in the background]'
      : '[running in the background; nothing tells whether it is ready]';
  }
  if (state !== 'ended') return execution.rebuildCount > 0 && '[building again]';
  if (!hasStarted)
    return marker(
      'incomplete',
      'the editor has not started it. It may be showing the user why, or be too busy and start it later',
    );
  return exitCode === undefined
    ? '[stopped or could not start, no exit code]'
    : `[exit code: ${exitCode}]`;
}

async function reportProblems(executions: readonly TaskExecution[], call: Call): Promise<string> {
  const matched = executions.filter(({ planned }) => planned.matchers.length > 0);
  const output = matched.map((each) => each.output.printed.read()).join('\n');
  if (!output.trim()) return '';
  // A problem that comes later still is missing from the list, but stands in the output.
  await sleep(MATCHERS_CLOSE_MS);
  const rows = [
    ...matched.flatMap(({ problems }) => problems.found),
    ...printedIn(output, knownProblems()),
  ]
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map(
      ({ file, line, column, severity, message }) =>
        `${call.displayPath(file)}:${line}:${column} ${severity}: ${clip(message.trim().split('\n')[0]!, 300)}`,
    );
  return section('Problems:', [...new Set(rows)], MAX_PROBLEMS);
}

function knownProblems(): TaskProblem[] {
  return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) =>
    diagnostics.map(({ range: { start }, severity, message }) => ({
      file: uri.fsPath,
      line: start.line + 1,
      column: start.character + 1,
      severity: SEVERITIES[severity]!,
      message,
    })),
  );
}
