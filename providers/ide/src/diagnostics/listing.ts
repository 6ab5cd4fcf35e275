import { counted, firstChars } from '@vscode-mcp/kit';
import { compareText } from '../text/listing';

/** Worst first, in the order of the editor's own numbers. */
export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;

export interface Problem {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly severity: number;
  readonly message: string;
  readonly source?: string;
  readonly code?: string | number;
}

const MAX_MESSAGE = 2000;

export function compareProblems(a: Problem, b: Problem): number {
  return (
    a.severity - b.severity || compareText(a.path, b.path) || a.line - b.line || a.column - b.column
  );
}

/** One line, however many the message has. */
export function printProblem(problem: Problem): string {
  const { path, line, column, severity, message, source, code } = problem;
  const flat = firstChars(message, MAX_MESSAGE)
    .split(/[\r\n]+/)
    .map((part) => part.trim())
    .join(' ');
  const origin = [source, code].filter((part) => part !== undefined && part !== '').join(' ');
  const ending = `${message.length > MAX_MESSAGE ? '…' : ''}${origin && ` (${origin})`}`;
  return `${path}:${line}:${column} ${SEVERITIES[severity]} ${flat}${ending}`;
}

/** Such as `2 errors, 1 warning`. */
export function countBySeverity(problems: readonly Problem[]): string {
  return SEVERITIES.flatMap((name, severity) => {
    const count = problems.filter((problem) => problem.severity === severity).length;
    return count > 0 ? counted(count, name) : [];
  }).join(', ');
}
