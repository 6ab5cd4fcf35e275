// What an edit has broken, in the words that the model reads.
import { counted, firstChars, isInside, marker, realPath, withSlashes } from '@vscode-mcp/base';
import type { DiagnosticsFacts, Problem } from '@vscode-mcp/base';
import path from 'node:path';

/** One window's answer. */
export type News = Pick<DiagnosticsFacts, 'problems' | 'notes'>;

export const MAX_LISTED = 20;
export const ADVICE = 'Call get_diagnostics with affected: true.';
const MAX_MESSAGE = 400;

/** Nothing, if nothing is new. */
export function describeNewProblems(news: readonly News[], directory: string): string | undefined {
  const problems = news
    .flatMap(({ problems }) => problems)
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  const more = problems.length - MAX_LISTED;
  const lines = [
    problems.length > 0 &&
      `VS Code found ${counted(problems.length, 'new problem')} after this edit:`,
    ...problems.slice(0, MAX_LISTED).map((problem) => print(problem, directory)),
    more > 0 && marker('incomplete', `${more} more. ${ADVICE}`),
    ...new Set(news.flatMap(({ notes = [] }) => notes)),
  ];
  return lines.filter(Boolean).join('\n') || undefined;
}

function print(problem: Problem, directory: string): string {
  const { cell, line, column, severity, message } = problem;
  const file = path.isAbsolute(problem.file) ? realPath(problem.file) : problem.file;
  const isNear = path.isAbsolute(file) && isInside(file, directory);
  const shown = isNear ? withSlashes(path.relative(directory, file)) : file;
  const text = message.length > MAX_MESSAGE ? `${firstChars(message, MAX_MESSAGE)}…` : message;
  return `${shown}${cell ? ` cell ${cell}` : ''}:${line}:${column} ${severity} ${text}`;
}
