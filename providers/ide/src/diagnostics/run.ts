import type { Call } from '@vscode-mcp/api';
import { counted, messageOf, TIMED_OUT, within } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import { ResultBuilder } from '../result-builder';
import { byFamily, TYPESCRIPT } from '../languages/families';
import type { Languages } from '../languages/languages';
import { isTypeScriptLanguage } from '../internals/tsserver';
import { named } from '../text/listing';
import { columnAt } from '../text/positions';
import { readLines } from '../workspace/documents';
import type { Checker, Depth, Diagnosis } from './checker';
import { compareProblems, countBySeverity, printProblem, type Problem } from './listing';
import { isNotebook, loadNotebook } from './notebooks';

/** The editor keeps 50 documents loaded for extensions. */
const CHECKED_AT_ONCE = 10;
const NO_TIME = 'there was no time. Call again, or give a larger timeout_ms';

/** The problems found in one call, and what it did and did not check. */
export class DiagnosticsRun {
  readonly result: ResultBuilder;
  /** The files that something has analysed. */
  readonly analysed = new Set<string>();
  private readonly problems: Problem[][] = [];
  private readonly waiting = new Set<string>();
  /** For each reason, the files that it left unchecked. */
  private readonly gaps = new Map<string, Set<string>>();
  private readonly stop = new AbortController();

  constructor(
    call: Call,
    private readonly languages: Languages,
    private readonly checker: Checker,
    private readonly mildest: vscode.DiagnosticSeverity,
  ) {
    this.result = new ResultBuilder({
      ...call,
      signal: AbortSignal.any([call.signal, this.stop.signal]),
    });
  }

  /** Runs `work` until it ends or the time is up, and gives all that was found by then. */
  async report(work: () => Promise<void>, timeoutMs: number, sumUp: () => void): Promise<string> {
    const { result } = this;
    const outcome = await within(work(), timeoutMs, result.call.signal).finally(() =>
      this.stop.abort('out of time'),
    );
    if (outcome === TIMED_OUT && this.waiting.size === 0) result.blocker('not analysed', NO_TIME);
    for (const file of this.waiting) this.leave(file, NO_TIME);
    sumUp();
    for (const [reason, files] of this.gaps) {
      result.blocker(
        'not analysed',
        `${named([...files].map(result.call.displayPath))}: ${reason}`,
      );
    }

    const problems = this.problems.flat().sort(compareProblems);
    const lines = problems.map(printProblem);
    const shown = lines.slice(0, result.roomFor(lines));
    if (shown.length < lines.length) {
      result.caveat('incomplete', `cut after ${shown.length} of ${countBySeverity(problems)}`);
    } else if (lines.length === 0 && !result.has('not analysed')) {
      shown.push('No diagnostics');
    } else if (lines.length === 0 && this.analysed.size > 0) {
      shown.push(`Nothing found in ${counted(this.analysed.size, 'analysed file')}`);
    }
    return result.text(shown.join('\n'));
  }

  /** Checks the files in their order. One that fails is named, and stops no other. */
  async checkEach(files: readonly string[], withLinters: (file: string) => boolean): Promise<void> {
    const { result } = this;
    const { signal } = result.call;
    for (const file of files) this.waiting.add(file);
    for (const family of byFamily(files).keys()) await this.languages.catchUp(result, family);
    const queue = files.values();
    const checkNext = async (): Promise<void> => {
      for (const file of queue) {
        const depth = {
          withHints: this.mildest === vscode.DiagnosticSeverity.Hint,
          withLinters: withLinters(file),
        };
        await this.check(file, depth).catch((error: unknown) => {
          signal.throwIfAborted();
          // Without the file's name, so that files with one cause share a line.
          this.leave(file, messageOf(error).replaceAll(result.call.displayPath(file), 'it'));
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
    const path = this.result.path(uri);
    this.problems.push(
      wanted.map(({ range: { start }, severity, message, source, code }) => ({
        path,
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

  private async check(file: string, depth: Depth): Promise<void> {
    const { result, checker, languages } = this;
    const uri = vscode.Uri.file(file);
    if (isNotebook(file)) return this.checkNotebook(uri, depth);
    const canCompile =
      !depth.withLinters && TYPESCRIPT.isSource(file) && isTypeScriptLanguage('typescript');
    const compiled = canCompile && (await checker.compile(result, file, depth));
    if (compiled) return this.take(file, uri, compiled);
    const document = await languages.loadCurrent(result, uri);
    const diagnosis = await checker.diagnose(result, document, depth);
    // The editor unloads its oldest documents as others are loaded, and their reports go with them.
    return document.isClosed ? this.check(file, depth) : this.take(file, uri, diagnosis);
  }

  private async checkNotebook(uri: vscode.Uri, depth: Depth): Promise<void> {
    const notebook = await loadNotebook(this.result, uri);
    const cells = notebook.getCells().filter(({ kind }) => kind === vscode.NotebookCellKind.Code);
    await Promise.all(
      cells.map(async ({ document }) =>
        this.take(
          uri.fsPath,
          document.uri,
          await this.checker.diagnose(this.result, document, depth),
        ),
      ),
    );
    if (cells.length === 0) this.analysed.add(uri.fsPath);
  }

  private async take(file: string, uri: vscode.Uri, { found, gaps }: Diagnosis): Promise<void> {
    await this.add(uri, found);
    for (const gap of gaps) this.leave(file, gap);
    if (gaps.length === 0) this.analysed.add(file);
  }

  private leave(file: string, reason: string): void {
    this.gaps.set(reason, (this.gaps.get(reason) ?? new Set<string>()).add(file));
  }
}
