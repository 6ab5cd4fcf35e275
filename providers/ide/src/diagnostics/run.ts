import type { Call, ToolResult } from '@vscode-mcp/api';
import { counted, messageOf, named, textResult, TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { dependentsOf, sourcesAround } from '../dependents/dependents';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import { byFamily, type Family } from '../languages/families';
import type { Languages } from '../languages/languages';
import { cellOf } from '../notebook-cells';
import { ResultBuilder, type Caveat } from '../result-builder';
import { loadedDocuments, markUnsaved, readLines } from '../workspace/documents';
import { WorktreeCheck } from '../worktrees/checks';
import type { Checker, Depth, Diagnosis, Past } from './checker';
import { isNotebook, loadNotebook } from './notebooks';
import {
  compareProblems,
  countBySeverity,
  factsOf,
  printProblem,
  problemOf,
  type Problem,
} from './problems';

/** The edited files and the search for their dependents load documents side by side. */
const CHECKED_AT_ONCE = LOADS_AT_ONCE / 2;
const NO_TIME = 'there was no time. Call again, or give a larger timeout_ms';

interface Checked {
  readonly files: number;
  readonly dependents: number;
}

/** Why a file may have more problems. */
interface Gap {
  /** It holds for many files alike. */
  readonly reason: string;
  /** The file's language, if the reason is that nothing analyses it. */
  readonly uncovered?: string;
}

export interface FileResult {
  readonly problems: readonly Problem[];
  readonly gaps: readonly Gap[];
  readonly withLinters: boolean;
  readonly past?: Past;
}

export interface CheckOptions {
  /** Whether the linters beside a direct server are waited for. */
  isLinted(file: string): boolean;
  /** Nobody waits, so it takes one file at a time, and other questions get in between. */
  readonly isInBackground?: boolean;
  /** Ends the check before the next file. */
  isEnough?(): boolean;
  /** Resolves to the problems that are to be told, or to nothing for all of them. */
  onChecked?(file: string, found: FileResult): Promise<readonly Problem[] | void>;
}

/** The problems found in one call, and what it did and did not check. */
export class DiagnosticsRun {
  readonly result: ResultBuilder;
  /** The files that were checked only because others changed. */
  dependents: readonly string[] = [];
  /** The files that something has analysed. */
  readonly analysed = new Set<string>();
  private readonly problems = new Map<string, readonly Problem[]>();
  private readonly doubtful: Problem[] = [];
  private readonly waiting = new Set<string>();
  /** For each reason, the files that it left unchecked. */
  private readonly gaps = new Map<string, { files: Set<string>; uncovered?: string }>();
  private readonly stop = new AbortController();
  /** Caveats that the agent has had before, and that only programs get again. */
  private readonly repeated: Caveat[] = [];
  private caveatsTaken = 0;

  constructor(
    call: Call,
    readonly languages: Languages,
    readonly checker: Checker,
    private readonly mildest: vscode.DiagnosticSeverity,
  ) {
    this.result = new ResultBuilder({
      ...call,
      signal: AbortSignal.any([call.signal, this.stop.signal]),
    });
  }

  /** Runs `work` until it ends or the time is up, and counts the files that were analysed by then. */
  async within(timeoutMs: number, work: Promise<void>): Promise<Checked> {
    const { result, analysed } = this;
    const ended = await within(work, timeoutMs, result.call.signal).finally(() =>
      this.stop.abort('out of time'),
    );
    if (ended === TIMED_OUT && this.waiting.size === 0) result.blocker('not analysed', NO_TIME);
    for (const file of this.waiting) this.leave(file, { reason: NO_TIME });
    const dependents = this.dependents.filter((file) => analysed.has(file)).length;
    return { files: analysed.size - dependents, dependents };
  }

  /** Turns what is left unchecked or in doubt into markers. */
  finish(): ResultBuilder {
    const { result, doubtful } = this;
    for (const [reason, { files, uncovered }] of this.gaps) {
      result.blocker('not analysed', `${result.names(files)}: ${reason}`, uncovered);
    }
    if (doubtful.length > 0) {
      const places = named(doubtful.sort(compareProblems).map((it) => `${it.path}:${it.line}`));
      const reason = `${counted(doubtful.length, 'problem')} near the change may be new or old, as the editor had not checked there before: ${places}. get_diagnostics with those files lists them`;
      result.caveat('incomplete', reason);
    }
    return result;
  }

  report(checked: Checked, { allClear = 'No diagnostics' } = {}): ToolResult {
    const { repeated } = this;
    const result = this.finish();
    const problems = [...this.problems.values()].flat().sort(compareProblems);
    const notes = repeated.map(({ text }) => text);
    // Before the text, whose cut is none of theirs.
    const facts = {
      ...factsOf(problems, [...result.caveats, ...repeated]),
      checked,
      ...(notes.length > 0 && { notes }),
    };
    const text = this.print(problems, allClear);
    return { ...textResult(text), _meta: { 'vscode-mcp/diagnostics': facts } };
  }

  /** Checks the files in their order. One that fails is named, and stops no other. */
  async checkEach(files: readonly string[], options: CheckOptions): Promise<void> {
    const { result, languages, checker } = this;
    const { signal } = result.call;
    const withHints = this.mildest === vscode.DiagnosticSeverity.Hint;
    for (const file of files) this.waiting.add(file);
    const wholes = new Map<string, Diagnosis>();
    const worktrees = await WorktreeCheck.of(result, files);
    for (const [family, own] of byFamily(worktrees.served)) {
      await languages.catchUp(result, family, { marksUnsaved: false });
      for (const batch of family.batchesOf?.(own) ?? [own]) {
        const gaps = await checker.checkProject(result, family, batch);
        if (!gaps) break;
        for (const file of batch)
          wholes.set(file, { found: vscode.languages.getDiagnostics(vscode.Uri.file(file)), gaps });
      }
    }
    const queue = files.values();
    const checkNext = async (): Promise<void> => {
      for (const file of queue) {
        if (options.isEnough?.()) return;
        const depth = { withHints, withLinters: options.isLinted(file) };
        const checked = worktrees.check(file, () => this.check(file, depth, wholes.get(file)));
        const found = await checked.catch((error: unknown) => {
          // Without the file's name, so that files with one cause share a line.
          const reason = messageOf(error).replaceAll(result.path(file), 'it');
          return { problems: [], gaps: [{ reason }] };
        });
        signal.throwIfAborted();
        const told = await options.onChecked?.(file, { ...found, withLinters: depth.withLinters });
        this.take(file, told ?? found.problems);
        for (const gap of found.gaps) this.leave(file, gap);
        if (found.gaps.length === 0) this.analysed.add(file);
        this.waiting.delete(file);
        const done = files.length - this.waiting.size;
        if (files.length > 1)
          result.call.progress({ message: 'Checking files', done, total: files.length });
      }
    };
    await Promise.all(
      Array.from({ length: options.isInBackground ? 1 : CHECKED_AT_ONCE }, checkNext),
    );
  }

  /** Says what the checks of these files cannot have seen. */
  async markLimits(files: readonly string[], agent = this.result.call.client.id): Promise<void> {
    const { result, languages, checker } = this;
    const troubled = [...this.problems].flatMap(([file, found]) => (found.length > 0 ? file : []));
    for (const [family, own] of byFamily([...new Set([...troubled, ...files])])) {
      const hasProblems = troubled.includes(own[0]!);
      for (const spot of (await family.blindSpots?.(
        languages.asker(result),
        own[0]!,
        hasProblems,
      )) ?? []) {
        if (spot.isAboutProblems) {
          result.remark(spot.reason);
        } else if (checker.isNewsTo(agent, spot.reason)) {
          result.caveat('not analysed', spot.reason);
        } else {
          this.repeated.push(ResultBuilder.caveat('not analysed', spot.reason));
        }
      }
      await this.markUnnoticed(family, own[0]!, files);
      const guess = !hasProblems && checker.guessAbout(family);
      if (guess) result.unproven(guess);
    }
    const wanted = new Set(files);
    const unsaved = [];
    for (const document of loadedDocuments().filter(({ isDirty }) => isDirty)) {
      const { fileName } = document;
      const reached = wanted.has(fileName)
        ? [fileName]
        : await dependentsOf(result, languages, [fileName]);
      if (reached.some((file) => wanted.has(file))) unsaved.push(document);
    }
    markUnsaved(result, unsaved);
  }

  take(file: string, problems: readonly Problem[]): void {
    this.problems.set(file, problems);
  }

  doubt(problems: readonly Problem[]): void {
    for (const problem of problems) this.doubtful.push(problem);
  }

  leave(file: string, { reason, uncovered }: Gap): void {
    const files = this.gaps.get(reason)?.files ?? new Set<string>();
    this.gaps.set(reason, { files: files.add(file), uncovered });
  }

  /** The caveats that have come since this was last asked. */
  takeCaveats(): Caveat[] {
    const { caveats } = this.result;
    const isSame = caveats.length === this.caveatsTaken;
    this.caveatsTaken = caveats.length;
    return isSame ? [] : caveats;
  }

  async problemsOf(uri: vscode.Uri, found: readonly vscode.Diagnostic[]): Promise<Problem[]> {
    const wanted = found.filter(({ severity }) => severity <= this.mildest);
    const lines = wanted.length > 0 && (await readLines(uri));
    if (!lines) return [];
    const cell = cellOf(uri);
    const { scheme, fsPath } = cell?.notebook.uri ?? uri;
    const file = scheme === 'file' ? fsPath : uri.toString(true);
    const where = { path: this.result.path(uri), file, cell: cell && cell.index + 1 };
    const isPrivate = this.result.isPrivate(uri);
    return wanted.map((it) => problemOf(it, where, lines, isPrivate));
  }

  private print(problems: readonly Problem[], allClear: string): string {
    const { result, analysed } = this;
    if (problems.length > 0)
      return result.list(problems.map(printProblem), countBySeverity(problems));
    if (!result.caveats.some(({ kind }) => kind === 'not analysed')) return result.text(allClear);
    return result.text(
      analysed.size > 0 ? `Nothing found in ${counted(analysed.size, 'analysed file')}` : '',
    );
  }

  /** Where the workspace is too large to watch whole, a file that was just written may be news to its server. */
  private async markUnnoticed(
    family: Family,
    sample: string,
    checked: readonly string[],
  ): Promise<void> {
    const { result } = this;
    const { freshness } = this.languages;
    if (
      !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(sample)) ||
      freshness.seesAllOf(sample)
    )
      return;
    const known = new Set([...checked, ...loadedDocuments().map(({ fileName }) => fileName)]);
    const files = [...((await sourcesAround(result, family, sample))?.files.keys() ?? [])];
    const late = files.filter(
      (file) => !known.has(file) && freshness.isUnheardOf(file, result.startedAt),
    );
    if (late.length > 0)
      result.caveat(
        'may be stale',
        `the editor may not have noticed the change to ${result.names(late)}. Call again`,
      );
  }

  /** @param whole Given if its server has just checked the whole project. */
  private async check(
    file: string,
    depth: Depth,
    whole?: Diagnosis,
  ): Promise<Omit<FileResult, 'withLinters'>> {
    const { result, checker, languages } = this;
    const uri = vscode.Uri.file(file);
    if (whole) return this.resultOf(uri, whole);
    if (isNotebook(file)) return this.checkNotebook(uri, depth);
    const compiled = !depth.withLinters && (await checker.compile(result, file, depth));
    if (compiled) return this.resultOf(uri, compiled);
    const document = await languages.loadCurrent(result, uri);
    const diagnosis = await checker.diagnose(result, document, depth);
    // The editor unloads its oldest documents as others are loaded, and their reports go with them.
    return document.isClosed ? this.check(file, depth) : this.resultOf(uri, diagnosis);
  }

  private async checkNotebook(
    uri: vscode.Uri,
    depth: Depth,
  ): Promise<Omit<FileResult, 'withLinters'>> {
    const { notebook, wasReloaded } = await loadNotebook(this.result, uri);
    const cells = notebook.getCells().filter(({ kind }) => kind === vscode.NotebookCellKind.Code);
    const results = await Promise.all(
      cells.map(async ({ document }) =>
        this.resultOf(document.uri, await this.checker.diagnose(this.result, document, depth)),
      ),
    );
    const problems = results.flatMap((it) => it.problems);
    if (wasReloaded && problems.length > 0) {
      const reason = `${this.result.path(uri)} was reloaded, after which a server can forget earlier cells and report false errors`;
      this.result.caveat('may be stale', reason);
    }
    return { problems, gaps: results.flatMap((it) => it.gaps) };
  }

  private async resultOf(
    uri: vscode.Uri,
    { found, gaps, uncovered, past }: Diagnosis,
  ): Promise<Omit<FileResult, 'withLinters'>> {
    const problems = await this.problemsOf(uri, found);
    return { problems, gaps: gaps.map((reason) => ({ reason, uncovered })), past };
  }
}
