// Reads an answer of `get_diagnostics`.
import { readMarker } from '@vscode-mcp/kit';

export interface Problem {
  readonly file: string;
  /** ` cell 2`, in a notebook. */
  readonly cell: string;
  readonly line: number;
  readonly column: number;
  readonly severity: string;
  readonly message: string;
}

export interface Diagnostics {
  readonly problems: Problem[];
  /** The markers that say why there may be more. */
  readonly doubts: string[];
  /** The markers about files that nothing in the editor can check. */
  readonly uncovered: string[];
  readonly checkedFiles: number;
  readonly checkedDependents: number;
}

const PROBLEM = /^(.+?)( cell \d+)?:(\d+):(\d+) (error|warning|info|hint) (.*)$/s;
const UNCOVERED = /: (no extension analyses \S+|the setting \S+ is off)\]$/;

export function readDiagnostics(text: string): Diagnostics {
  const lines = text.split('\n');
  const markers = lines.filter(readMarker);
  const problems = lines.flatMap((each) => {
    const [, file, cell = '', line, column, severity, message] = PROBLEM.exec(each) ?? [];
    if (!file || readMarker(each)) return [];
    return { file, cell, line: +line!, column: +column!, severity: severity!, message: message! };
  });
  const [, files = 0, dependents = 0] = /^\[checked (\d+) files?(?: and (\d+))?/m.exec(text) ?? [];
  return {
    problems,
    doubts: markers.filter((marker) => !UNCOVERED.test(marker)),
    uncovered: markers.filter((marker) => UNCOVERED.test(marker)),
    checkedFiles: Number(files),
    checkedDependents: Number(dependents),
  };
}
