// What an edit has broken: the difference between two checks, in the words that the model reads.
import { counted, firstChars, isInside, marker, withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import type { Problem } from '@vscode-mcp/base';
import type { Edit } from './edit';

export interface PlacedProblem extends Problem {
  /** In an edited file, the text of its line, which tells apart two with one message. */
  readonly source?: string;
}

export interface CheckResult {
  /** Their paths are absolute. */
  readonly problems: readonly PlacedProblem[];
  /** Which problems it is sure to hold, where that is not all. */
  readonly limit?: 'errors' | 'edited files' | 'none';
  readonly dependents: number;
}

export const MAX_LISTED = 20;
const MAX_MESSAGE = 400;
const ADVICE = 'Call get_diagnostics with affected: true.';

/** Nothing, if nothing is new. */
export function describeNewProblems(
  edit: Edit,
  before: CheckResult | undefined,
  after: CheckResult,
): string | undefined {
  const unmatched = unmatchedIn(after.problems, before?.problems ?? [], edit.moves);
  const newProblems = unmatched
    .filter((problem) => before && wouldHold(before, problem, edit))
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  const isSettled =
    (!after.limit || after.limit === 'errors') &&
    (newProblems.length === unmatched.length || before?.limit === 'errors');
  const caveat = marker(
    'incomplete',
    `VS Code could not check all that this edit affects in time. ${ADVICE}`,
  );
  if (newProblems.length === 0) return isSettled ? undefined : caveat;

  const mayBeOlder =
    after.dependents > before!.dependents &&
    newProblems.some(({ file }) => !edit.files.includes(file));
  return [
    `VS Code found ${counted(newProblems.length, 'new problem')} after this edit:`,
    ...newProblems.slice(0, MAX_LISTED).map((problem) => print(problem, edit.directory)),
    newProblems.length > MAX_LISTED &&
      marker('incomplete', `${newProblems.length - MAX_LISTED} more. ${ADVICE}`),
    isSettled
      ? mayBeOlder && '[The edit reaches more files now, whose problems may be older.]'
      : caveat,
  ]
    .filter(Boolean)
    .join('\n');
}

function wouldHold({ limit }: CheckResult, { severity, file }: Problem, { files }: Edit): boolean {
  if (limit === 'errors') return severity === 'error';
  return limit === 'edited files' ? files.includes(file) : limit !== 'none';
}

/** Pairs problems off, first those in the same place and then those that have only moved. */
function unmatchedIn(
  after: readonly PlacedProblem[],
  before: readonly PlacedProblem[],
  moves: Edit['moves'],
): readonly PlacedProblem[] {
  const places = [
    ({ source, cell, line, column }: PlacedProblem) => [source, cell, line, column],
    ({ source, line }: PlacedProblem) => source ?? line,
    () => '',
  ];
  let [rest, old] = [after, before];
  for (const placeOf of places) {
    const keyOf = (problem: PlacedProblem): string => {
      const { file, severity, message } = problem;
      // A message may name another place, which moves too.
      const text = message.replace(/(?<=\bline |\bcolumn |[\w)]:)\d+/g, '');
      return JSON.stringify([moves.get(file) ?? file, severity, text, placeOf(problem)]);
    };
    [rest, old] = [without(rest, old, keyOf), without(old, rest, keyOf)];
  }
  return rest;
}

function without<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}

function print(problem: Problem, directory: string): string {
  const { file, cell, line, column, severity, message } = problem;
  const isNear = path.isAbsolute(file) && isInside(file, directory);
  const shown = isNear ? withSlashes(path.relative(directory, file)) : file;
  const text = message.length > MAX_MESSAGE ? `${firstChars(message, MAX_MESSAGE)}…` : message;
  return `${shown}${cell ? ` cell ${cell}` : ''}:${line}:${column} ${severity} ${text}`;
}
