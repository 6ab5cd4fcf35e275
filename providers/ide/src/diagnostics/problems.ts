// Problems as lines for the model, and as facts for programs. docs/hooks.md gives the facts' form.
import { counted, firstChars, type DiagnosticsFacts } from '@vscode-mcp/base';
import type { Diagnostic } from 'vscode';
import type { Caveat } from '../result-builder';
import { compareText, countThatFits } from '../text/listing';
import { columnAt } from '../text/positions';

type CaveatFact = DiagnosticsFacts['caveats'][number];

/** Worst first, in the order of the editor's own numbers. */
export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;

export interface Problem {
  /** As results print it. */
  readonly path: string;
  /** An absolute path, or else a URI. */
  readonly file: string;
  readonly cell?: number;
  readonly line: number;
  readonly column: number;
  readonly severity: number;
  readonly message: string;
  /** The text of its line, trimmed. */
  readonly lineText: string;
  readonly source?: string;
  readonly code?: string | number;
}

const MAX_MESSAGE = 2000;
/** Room for about 2,000 problems, however short the text must be. */
const MAX_FACT_BYTES = 500_000;

export function problemOf(
  { range: { start }, severity, message, source, code }: Diagnostic,
  where: Pick<Problem, 'path' | 'file' | 'cell'>,
  lines: readonly string[],
  isPrivate: boolean,
): Problem {
  const text = lines[start.line] ?? '';
  return {
    ...where,
    line: start.line + 1,
    column: columnAt(text, start.character),
    lineText: text.trim().slice(0, MAX_MESSAGE),
    severity,
    // A message can quote the file.
    message: isPrivate ? '(in a private file)' : message,
    source,
    code: typeof code === 'object' ? code?.value : code,
  };
}

export function compareProblems(a: Problem, b: Problem): number {
  return (
    a.severity - b.severity || compareText(a.path, b.path) || a.line - b.line || a.column - b.column
  );
}

export function printProblem(problem: Problem): string {
  const { path, line, column, severity } = problem;
  return `${path}:${line}:${column} ${SEVERITIES[severity]} ${printMessage(problem)}`;
}

/** Such as `2 errors, 1 warning`. */
export function countBySeverity(problems: readonly Problem[]): string {
  return SEVERITIES.flatMap((name, severity) => {
    const count = problems.filter((problem) => problem.severity === severity).length;
    return count > 0 ? counted(count, name) : [];
  }).join(', ');
}

export function factsOf(
  problems: readonly Problem[],
  caveats: readonly Caveat[],
): Omit<DiagnosticsFacts, 'checked'> {
  const all = problems.map((problem) => {
    const { file, cell, line, column, severity } = problem;
    const message = printMessage(problem);
    return { file, cell, line, column, severity: SEVERITIES[severity]!, message };
  });
  const sized = all.map((problem) => JSON.stringify(problem));
  const kept = all.slice(0, countThatFits(sized, MAX_FACT_BYTES));
  const distinct = new Map<string, CaveatFact>();
  for (const { kind, uncovered: language, isUnproven } of caveats) {
    const own = isUnproven ? 'unproven' : (kind.replaceAll(' ', '-') as CaveatFact['code']);
    const code = language ? 'no-analyser' : own;
    distinct.set(`${code} ${language}`, { code, language });
  }
  if (kept.length < all.length) distinct.set('cut', { code: 'cut' });
  return { problems: kept, caveats: [...distinct.values()] };
}

/** One line, however many the message has. */
function printMessage({ message, source, code }: Problem): string {
  const flat = firstChars(message, MAX_MESSAGE)
    .split(/[\r\n]+/)
    .map((part) => part.trim())
    .join(' ');
  const origin = [source, code].filter((part) => part !== undefined && part !== '').join(' ');
  return `${flat}${message.length > MAX_MESSAGE ? '…' : ''}${origin && ` (${origin})`}`;
}
