// Checks the edited files and their dependents before an edit and after it.
import type { ToolResult } from '@vscode-mcp/api';
import { readMarker, realPath, TIMED_OUT, within } from '@vscode-mcp/kit';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { textOf, withClient } from '../cli/client';
import { resolvePath } from '../pipeline/workspace-paths';
import { isUnknownTool, PAUSED } from '../service';
import { sha256 } from '../state/sha256';
import type { StateFolder } from '../state/state-folder';
import { readDiagnostics, type Diagnostics } from './diagnostics-facts';
import type { Edit } from './edit';
import type { WindowFiles } from './by-window';
import { describeNewProblems, type PlacedProblem, type CheckResult } from './new-problems';

const VERSION = 1;
/** An edit that the person refuses leaves its first check behind. */
const KEEP_BASELINE_MS = 24 * 3600_000;
/** For the window's answer to arrive once its own time is up. */
const ANSWER_MS = 300;
const LIMITS = ['none', 'edited files', 'errors'] as const;
const UNCHECKED: CheckResult = { problems: [], limit: 'none', dependents: 0 };
const CLEAN: CheckResult = { problems: [], dependents: 0 };

interface Options {
  readonly state: StateFolder;
  readonly client: string;
  /** Counted from this process's start. */
  readonly deadline: number;
}

/** What to tell the model, if anything. */
export async function checkEdit(
  edit: Edit,
  groups: readonly WindowFiles[],
  options: Options,
): Promise<string | undefined> {
  const { state } = options;
  const name = `edits/${sha256(edit.id).slice(0, 32)}.json`;
  const stored = state.readJson(name);
  state.remove(name);
  const check = merged(
    await Promise.all(groups.flatMap(split).map((each) => checkInWindow(each, options))),
  );
  if (edit.isDone) {
    const before = stored?.version === VERSION ? (stored.survey as CheckResult) : undefined;
    return describeNewProblems(withRealPaths(edit), before, check);
  }
  await state.writeJson(name, { version: VERSION, check });
  for (const other of state.list('edits')) {
    const about = statSync(state.pathOf(other), { throwIfNoEntry: false });
    if (about && Date.now() - about.mtimeMs > KEEP_BASELINE_MS) state.remove(other);
  }
  return undefined;
}

/** A file that is missing, and that nothing imports, fails the call that names it. */
function split({ window, files }: WindowFiles): WindowFiles[] {
  const missing = files.filter((file) => !existsSync(file));
  const groups = [
    files.filter((file) => !missing.includes(file)),
    ...missing.map((file) => [file]),
  ];
  return groups.flatMap((group) => (group.length > 0 ? { window, files: group } : []));
}

async function checkInWindow(
  group: WindowFiles,
  { client, deadline }: Options,
): Promise<CheckResult> {
  const { window, files } = group;
  const leftMs = Math.max(Math.round(deadline - performance.now()), 1);
  const timeout = Math.max(leftMs - ANSWER_MS, 1);
  const input = { files, affected: true, severity: 'warning', timeout_ms: timeout };
  const caller = { client: `${client} hook`, session: window.sessionId, isNowhere: true };
  const result = await within(
    withClient(caller, (shell) => shell.callTool('get_diagnostics', input)),
    leftMs,
  );
  if (result === TIMED_OUT) return UNCHECKED;
  if (result.isError) return isNothingToCheck(result) ? CLEAN : UNCHECKED;

  const found = readDiagnostics(textOf(result));
  return {
    problems: placed(found, group),
    limit: limitOf(found, files.filter(existsSync).length),
    dependents: found.checkedDependents,
  };
}

/** The file is not there, or the tool is missing, switched off or from before hooks. */
function isNothingToCheck(result: ToolResult): boolean {
  const text = textOf(result);
  return (
    isUnknownTool(result) ||
    text === PAUSED ||
    / (does not exist|is disabled by|is unknown)/.test(text)
  );
}

function limitOf(
  { doubts, problems, checkedFiles }: Diagnostics,
  edited: number,
): CheckResult['limit'] {
  if (doubts.length === 0) return undefined;
  const markers = doubts.map((line) => readMarker(line)!);
  const others = markers.filter(({ reason }) => !reason.startsWith('cut after'));
  // Errors come first, so a cut among the warnings has lost none.
  if (others.length === 0) return problems.at(-1)?.severity === 'warning' ? 'errors' : 'none';
  const isOnlyGaps = markers.every(({ doubt }) => doubt === 'not analysed');
  return isOnlyGaps && checkedFiles >= edited ? 'edited files' : 'none';
}

function placed({ problems }: Diagnostics, { window, files }: WindowFiles): PlacedProblem[] {
  const folders = window.folders.map((folder) => ({ name: path.basename(folder), path: folder }));
  const texts = new Map(
    files
      .filter(existsSync)
      .map((file) => [realPath(file), readFileSync(file, 'utf8').split('\n')]),
  );
  return problems.map((problem) => {
    try {
      const file = realPath(resolvePath(problem.file, folders));
      const source = problem.cell ? undefined : texts.get(file)?.[problem.line - 1];
      return { ...problem, file, source: source && sha256(source.trim()) };
    } catch {
      // It starts with a name that the workspace gives to one of its folders.
      return problem;
    }
  });
}

/** A file that depends on two of the edited ones may be in two surveys. */
function merged(checks: readonly CheckResult[]): CheckResult {
  const problems = checks.flatMap((check, at) => {
    const seen = new Set(
      checks.slice(0, at).flatMap((each) => each.problems.map(({ file }) => file)),
    );
    return check.problems.filter(({ file }) => !seen.has(file));
  });
  const limits = LIMITS.filter((limit) => checks.some((check) => check.limit === limit));
  return {
    problems,
    limit: limits.length > 1 ? 'none' : limits[0],
    dependents: checks.reduce((sum, { dependents }) => sum + dependents, 0),
  };
}

function withRealPaths(edit: Edit): Edit {
  return {
    ...edit,
    directory: realPath(edit.directory),
    files: edit.files.map(realPath),
    moves: new Map([...edit.moves].map(([from, to]) => [realPath(from), realPath(to)])),
  };
}
