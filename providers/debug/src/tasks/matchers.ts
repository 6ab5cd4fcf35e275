// What a task's problem matchers say, as tasks.json and extensions declare them.
import { isObject } from '@vscode-mcp/base';

/** The lines that say that a background task is ready. */
export function readyPatterns(matchers: readonly unknown[], named: readonly unknown[]): RegExp[] {
  const patternOf = (matcher: unknown, depth = 0): unknown => {
    const found =
      typeof matcher === 'string'
        ? named.find((each) => isObject(each) && `$${each.name}` === matcher)
        : matcher;
    if (!isObject(found) || depth > 5) return undefined;
    const background = found.background ?? found.watching;
    const pattern = isObject(background)
      ? background.endsPattern
      : patternOf(found.base, depth + 1);
    return isObject(pattern) ? pattern.regexp : pattern;
  };
  return matchers.flatMap((matcher) => {
    const pattern = patternOf(matcher);
    return typeof pattern === 'string' ? new RegExp(pattern) : [];
  });
}

export interface TaskProblem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly severity: string;
  readonly message: string;
}

/**
 * The editor does not say whose a problem is. A matcher takes the file, the line and the message
 * from the output, so those of a task are the ones that it printed.
 */
export function printedIn(output: string, problems: readonly TaskProblem[]): TaskProblem[] {
  const lines = output.split('\n');
  return problems.filter(({ file, line, message }) => {
    const name = file.split(/[\\/]/).at(-1)!;
    const text = message.trim().split('\n')[0]!;
    if (!output.includes(name)) return false;
    // A matcher of several lines can have the place just before or after the message.
    const number = new RegExp(`\\b${line}\\b`);
    const isNear = (at: number): boolean =>
      line === 1 || lines.slice(Math.max(at - 3, 0), at + 4).some((each) => number.test(each));
    return lines.some((each, at) => each.includes(text) && isNear(at));
  });
}
