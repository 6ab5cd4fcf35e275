// What an agent's changes have broken, in the words that its model reads.
import { counted, firstChars, isInside, marker, named } from '@vscode-mcp/base';
import { realPath, withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import { compareProblems, printProblem, type Problem } from './problems';
import type { ProblemNews } from './turn-problems';

const MAX_LISTED = 20;
const MAX_MESSAGE = 400;

/** After a tool. It is empty if there is no news. */
export function afterTool(news: ProblemNews, notes: readonly string[], directory: string): string {
  const { fresh, remaining, mended } = news;
  const files = [...new Set(remaining.map((it) => pathFrom(directory, it)))].sort();
  return lines(
    fresh.length > 0 && `VS Code found ${counted(fresh.length, 'new problem')} after this edit:`,
    ...listed(fresh, directory),
    mended > 0 &&
      remaining.length > 0 &&
      `That mended ${mended} of the problems that you were told of. ${remaining.length} ${remaining.length > 1 ? 'remain' : 'remains'}, in ${named(files)}.`,
    ...notes,
  );
}

/** When the agent wants to stop. It is empty unless errors remain, or something went unchecked. */
export function atStop(news: ProblemNews, gaps: readonly string[], directory: string): string {
  const all = [...news.remaining, ...news.fresh];
  if (!all.some(({ severity }) => severity === 0)) return lines(...gaps);
  return lines(
    `VS Code found ${counted(all.length, 'new problem')} that your changes have left:`,
    ...listed(all, directory),
    ...gaps,
    'Mend them, or tell the user why they stay. You will not be stopped for them again.',
  );
}

function listed(problems: readonly Problem[], directory: string): string[] {
  const more = problems.length - MAX_LISTED;
  const shown = problems.toSorted(compareProblems).slice(0, MAX_LISTED);
  return [
    ...shown.map((problem) => {
      const { message: whole } = problem;
      const message = whole.length > MAX_MESSAGE ? `${firstChars(whole, MAX_MESSAGE)}…` : whole;
      return printProblem({ ...problem, message, path: pathFrom(directory, problem) });
    }),
    ...(more > 0
      ? [marker('incomplete', `${more} more. Call get_diagnostics with only_new: true.`)]
      : []),
  ];
}

function pathFrom(directory: string, { file, cell }: Problem): string {
  const real = path.isAbsolute(file) ? realPath(file) : file;
  const from = realPath(directory);
  const isNear = path.isAbsolute(real) && isInside(real, from);
  return (isNear ? withSlashes(path.relative(from, real)) : real) + (cell ? ` cell ${cell}` : '');
}

function lines(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join('\n');
}
