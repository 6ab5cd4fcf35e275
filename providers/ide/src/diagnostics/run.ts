import type { Call, ToolResult } from '@vscode-mcp/api';
import { counted, messageOf, textResult, TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import { byFamily } from '../languages/families';
import type { Languages } from '../languages/languages';
import { cellOf } from '../notebook-cells';
import { ResultBuilder } from '../result-builder';
import { columnAt } from '../text/positions';
import { readLines } from '../workspace/documents';
import type { Checker, Depth, Diagnosis } from './checker';
import { isNotebook, loadNotebook } from './notebooks';
import { compareProblems, countBySeverity, factsOf, printProblem, type Problem } from './problems';

/** The edited files and the search for their dependents load documents side by side. */
const CHECKED_AT_ONCE = LOADS_AT_ONCE / 2;
const NO_TIME = 'there was no time. Call again, or give a larger timeout_ms';

interface Checked {
  readonly files: number;
  readonly dependents: number;
}

/** The problems found in one call, and what it did and did not check. */
export class DiagnosticsRun {
  readonly result: ResultBuilder;
  /** The files that were checked only because others changed. */
  dependents: readonly string[] = [];
  /** The files that something has analysed. */
  private readonly analysed = new Set<string>();
  private readonly problems: Problem[][] = [];
  private readonly waiting = new Set<string>();
  /** For each reason, the files that it left unchecked. */
  private readonly gaps = new Map<string, { files: Set<string>; uncovered?: string }>();
  private readonly stop = new AbortController();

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
    for (const file of this.waiting) this.leave(file, NO_TIME);
    for (const [reason, { files, uncovered }] of this.gaps) {
      result.blocker('not analysed', `${result.names(files)}: ${reason}`, uncovered);
    }
    const dependents = this.dependents.filter((file) => analysed.has(file)).length;
    return { files: analysed.size - dependents, dependents };
  }

  report(checked: Checked): ToolResult {
    const problems = this.problems.flat().sort(compareProblems);
    // Before the text, whose cut is none of theirs.
    const facts = { ...factsOf(problems, this.result.caveats), checked };
    return { ...textResult(this.print(problems)), _meta: { 'vscode-mcp/diagnostics': facts } };
  }

  /** Checks the files in their order. One that fails is named, and stops no other. */
  async checkEach(files: readonly string[], withLinters: boolean): Promise<void> {
    const { result } = this;
    const depth = { withHints: this.mildest === vscode.DiagnosticSeverity.Hint, withLinters };
    const { signal } = result.call;
    for (const file of files) this.waiting.add(file);
    for (const [family, own] of byFamily(files)) {
      await this.languages.catchUp(result, family);
      const gaps = await this.checker.checkProject(result, family, own);
      for (const file of gaps ? own : []) {
        const uri = vscode.Uri.file(file);
        await this.take(file, uri, { found: vscode.languages.getDiagnostics(uri), gaps: gaps! });
        this.waiting.delete(file);
      }
    }
    const queue = files.filter((file) => this.waiting.has(file)).values();
    const checkNext = async (): Promise<void> => {
      for (const file of queue) {
        await this.check(file, depth).catch((error: unknown) => {
          signal.throwIfAborted();
          // Without the file's name, so that files with one cause share a line.
          this.leave(file, messageOf(error).replaceAll(result.path(file), 'it'));
        });
        signal.throwIfAborted();
        this.waiting.delete(file);
        const done = files.length - this.waiting.size;
        if (files.length > 1)
          result.call.progress({ message: 'Checking files', done, total: files.length });
      }
    };
    await Promise.all(Array.from({ length: CHECKED_AT_ONCE }, checkNext));
  }

  async add(uri: vscode.Uri, found: readonly vscode.Diagnostic[]): Promise<void> {
    const wanted = found.filter(({ severity }) => severity <= this.mildest);
    const lines = wanted.length > 0 && (await readLines(uri));
    if (!lines) return;
    const cell = cellOf(uri);
    const { scheme, fsPath } = cell?.notebook.uri ?? uri;
    const file = scheme === 'file' ? fsPath : uri.toString(true);
    const where = { path: this.result.path(uri), file, cell: cell && cell.index + 1 };
    this.problems.push(
      wanted.map(({ range: { start }, severity, message, source, code }) => ({
        ...where,
        line: start.line + 1,
        column: columnAt(lines[start.line] ?? '', start.character),
        severity,
        // A message can quote the file.
        message: this.result.isPrivate(uri) ? '(in a private file)' : message,
        source,
        code: typeof code === 'object' ? code?.value : code,
      })),
    );
  }

  private print(problems: readonly Problem[]): string {
    const { result, analysed } = this;
    if (problems.length > 0)
      return result.list(problems.map(printProblem), countBySeverity(problems));
    if (!result.caveats.some(({ kind }) => kind === 'not analysed'))
      return result.text('No diagnostics');
    return result.text(
      analysed.size > 0 ? `Nothing found in ${counted(analysed.size, 'analysed file')}` : '',
    );
  }

  private async check(file: string, depth: Depth): Promise<void> {
    const { result, checker, languages } = this;
    const uri = vscode.Uri.file(file);
    if (isNotebook(file)) return this.checkNotebook(uri, depth);
    const compiled = !depth.withLinters && (await checker.compile(result, file, depth));
    if (compiled) return this.take(file, uri, compiled);
    const document = await languages.loadCurrent(result, uri);
    const diagnosis = await checker.diagnose(result, document, depth);
    // The editor unloads its oldest documents as others are loaded, and their reports go with them.
    return document.isClosed ? this.check(file, depth) : this.take(file, uri, diagnosis);
  }

  private async checkNotebook(uri: vscode.Uri, depth: Depth): Promise<void> {
    const notebook = await loadNotebook(this.result, uri);
    const cells = notebook.getCells().filter(({ kind }) => kind === vscode.NotebookCellKind.Code);
    const checkCell = async ({ document }: vscode.NotebookCell): Promise<void> =>
      this.take(
        uri.fsPath,
        document.uri,
        await this.checker.diagnose(this.result, document, depth),
      );
    await Promise.all(cells.map(checkCell));
    if (cells.length === 0) this.analysed.add(uri.fsPath);
  }

  private async take(file: string, uri: vscode.Uri, diagnosis: Diagnosis): Promise<void> {
    const { found, gaps, uncovered } = diagnosis;
    await this.add(uri, found);
    for (const gap of gaps) this.leave(file, gap, uncovered);
    if (gaps.length === 0) this.analysed.add(file);
  }

  private leave(file: string, reason: string, uncovered?: string): void {
    const files = this.gaps.get(reason)?.files ?? new Set<string>();
    this.gaps.set(reason, { files: files.add(file), uncovered });
  }
}
