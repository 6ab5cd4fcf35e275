// What a task's problem matchers say, as tasks.json and extensions declare them.
import { attempt, isObject } from '@vscode-mcp/base';
import type { Configuration } from '../common/configuration';

/** In the order of the editor's `DiagnosticSeverity`. */
export const SEVERITIES = ['error', 'warning', 'info', 'hint'];
const MAX_BASES = 5;

/** The named matchers and patterns of all extensions. Those built into the editor are not among them. */
export interface Contributions {
  readonly matchers: readonly Configuration[];
  readonly patterns: readonly Configuration[];
}

/** The lines with which a background task begins a build, and ends it. */
export interface BuildPatterns {
  readonly begins: readonly RegExp[];
  readonly ends: readonly RegExp[];
}

export interface TaskProblem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine?: number;
  readonly endColumn?: number;
  readonly severity: string;
  readonly message: string;
  readonly code?: string;
  readonly source?: string;
}

/** A matcher with all that it inherits. A `base` remains where no extension declares it. */
export function withBase(matcher: Configuration, known: Contributions, depth = 0): Configuration {
  const { base, ...own } = matcher;
  const found = known.matchers.find(({ name }) => `$${name}` === base);
  return found && depth < MAX_BASES ? { ...withBase(found, known, depth + 1), ...own } : matcher;
}

export function buildPatterns(matchers: readonly unknown[], known: Contributions): BuildPatterns {
  const patternsAt = (key: string): RegExp[] =>
    matchers.flatMap((each) => {
      const { background, watching } = withBase(isObject(each) ? each : { base: each }, known);
      const given = ((background ?? watching) as Configuration | undefined)?.[key];
      const source = isObject(given) ? given.regexp : given;
      return (typeof source === 'string' && attempt(() => new RegExp(source))) || [];
    });
  return { begins: patternsAt('beginsPattern'), ends: patternsAt('endsPattern') };
}

/** What a copy of the task can be given: names, also that of a pattern which only the editor knows. */
export function matcherNames(matchers: readonly unknown[], known: Contributions): string[] {
  return matchers.flatMap((each) => {
    if (!isObject(each)) return typeof each === 'string' ? each : [];
    const { base, pattern = base } = withBase(each, known);
    const isDeclared = known.patterns.some(({ name }) => `$${name}` === pattern);
    return typeof pattern === 'string' && !isDeclared ? pattern : [];
  });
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
