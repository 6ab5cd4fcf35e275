// Checks the edited files and their dependents before an edit and after it.
import { realPath, sha256, TIMED_OUT, within } from '@vscode-mcp/base';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { withClient } from '../client';
import type { StateFolder } from '../../state/state-folder';
import type { WindowFiles } from './by-window';
import { factsOf, type DiagnosticsFacts, type Problem } from '@vscode-mcp/base';
import type { Edit } from './edit';
import { describeNewProblems, type CheckResult, type PlacedProblem } from './new-problems';

const VERSION = 1;
/** An edit that the person refuses leaves its first check behind. */
const KEEP_BASELINE_MS = 24 * 3600_000;
/** For the window's answer to arrive once its own time is up. */
const ANSWER_MS = 300;
const LIMITS = ['none', 'edited files', 'errors'] as const;
/** The codes of errors that mean that the file is not there, or that the tool is missing or off. */
const NOTHING_TO_CHECK: unknown[] = ['no-such-file', 'unknown-tool', 'disabled', 'paused'];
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
  await state.writeJson(name, { version: VERSION, survey: check });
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
  const facts = factsOf(result);
  if (!facts) {
    const error = result._meta?.['vscode-mcp/error'] as { code?: string } | undefined;
    return NOTHING_TO_CHECK.includes(error?.code) ? CLEAN : UNCHECKED;
  }
  const edited = files.filter(existsSync);
  return {
    problems: withSources(facts.problems, edited),
    limit: limitOf(facts, edited.length),
    dependents: facts.checked.dependents,
  };
}

function limitOf(facts: DiagnosticsFacts, edited: number): CheckResult['limit'] {
  const codes = facts.caveats.map(({ code }) => code).filter((code) => code !== 'no-analyser');
  if (codes.length === 0) return undefined;
  const isOnly = (wanted: (typeof codes)[number]): boolean => codes.every((it) => it === wanted);
  // Errors come first, so a cut among the warnings has lost none.
  if (isOnly('cut') && facts.problems.at(-1)?.severity === 'warning') return 'errors';
  return isOnly('not-analysed') && facts.checked.files >= edited ? 'edited files' : 'none';
}

function withSources(problems: readonly Problem[], edited: readonly string[]): PlacedProblem[] {
  const texts = new Map(edited.map((it) => [realPath(it), readFileSync(it, 'utf8').split('\n')]));
  return problems.map((problem) => {
    const file = path.isAbsolute(problem.file) ? realPath(problem.file) : problem.file;
    const source = problem.cell ? undefined : texts.get(file)?.[problem.line - 1];
    return { ...problem, file, source: source && sha256(source.trim()) };
  });
}

/** A file that depends on two of the edited ones may be in two checks. */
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
