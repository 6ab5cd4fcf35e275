import type { Tool } from '@vscode-mcp/api';
import { counted, defineTool, Describe, messageOf } from '@vscode-mcp/kit';
import { IsBoolean, IsIn, IsNotEmpty, IsOptional, IsString } from 'class-validator';
import * as vscode from 'vscode';
import { Answer } from '../answer';
import { inBatches } from '../batches';
import { disablingSetting } from '../languages/families';
import type { Languages } from '../languages/languages';
import { isTypeScriptLanguage } from '../languages/typescript';
import { columnAt } from '../text/positions';
import { loadedDocuments, readLines } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { tabsOf } from '../workspace/tabs';
import { changedFiles } from './changed-files';
import type { Checker } from './checker';
import {
  compareProblems,
  countBySeverity,
  printProblem,
  SEVERITIES,
  type Problem,
} from './listing';

const MAX_CHECKED_FILES = 200;
const CHECKED_AT_ONCE = 10;
/** No more files are started after this, so that the call ends before a client gives up. */
const SWEEP_TIMEOUT_MS = 30_000;

class DiagnosticsInput {
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  file?: string;

  @Describe('Check the files that git sees as changed (at most 200)')
  @IsOptional()
  @IsBoolean()
  changed?: boolean;

  @Describe('This and worse; default info')
  @IsIn(SEVERITIES)
  severity: (typeof SEVERITIES)[number] = 'info';
}

export function diagnosticsTool(languages: Languages, checker: Checker): Tool {
  return defineTool({
    name: 'get_diagnostics',
    description:
      'Errors and warnings for a file as it is now, open or not: call it after editing. One per line, path:line:column, errors first. With neither file nor changed: all that the editor knows. In all language tools, lines and columns count from 1, and a doubtful answer has a marker: [not analysed, [may be stale or [incomplete.',
    effect: 'read',
    input: DiagnosticsInput,
    async run({ file, changed, severity }, call) {
      if (file !== undefined && changed) throw new Error('Give either file or changed, not both.');
      const survey = new Survey(new Answer(call), languages, checker, SEVERITIES.indexOf(severity));
      if (file !== undefined) await survey.check(file);
      else if (changed) await survey.checkChanged();
      else await survey.checkKnown();
      return survey.report();
    },
  });
}

/** The problems found in one call. */
class Survey {
  private readonly problems: Problem[][] = [];
  private scope = '';

  constructor(
    private readonly answer: Answer,
    private readonly languages: Languages,
    private readonly checker: Checker,
    private readonly mildest: number,
  ) {}

  async check(file: string): Promise<void> {
    const document = await this.languages.load(this.answer, file);
    const withHints = this.mildest === vscode.DiagnosticSeverity.Hint;
    const found = await this.checker.diagnose(this.answer, document, withHints);
    if (found) await this.add(document.uri, found);
  }

  async checkChanged(): Promise<void> {
    const { folders, signal } = this.answer.call;
    const configured = [vscode.workspace.getConfiguration('git').get<string | string[]>('path')];
    const git = configured.flat().find((file) => file && stampOf(file)) ?? 'git';
    const lists = await Promise.all(folders.map((folder) => changedFiles(git, folder, signal)));
    if (!lists.some(Boolean)) {
      throw new Error('No workspace folder is in a git repository. Give file instead of changed.');
    }
    const files = [...new Set(lists.flatMap((list) => list ?? []))];
    this.scope = `[git sees ${counted(files.length, 'changed file')}]`;
    await this.checkEach(files);
  }

  async checkKnown(): Promise<void> {
    const reported = vscode.languages.getDiagnostics().filter(([, found]) => found.length > 0);
    const reportedFiles = new Set(reported.map(([uri]) => uri.fsPath));
    // What was published on a loaded file may predate a write, so those are checked afresh.
    const checked = loadedDocuments()
      .filter((document) => {
        const { uri, fileName, languageId } = document;
        if (reportedFiles.has(fileName)) return true;
        const hasTab = tabsOf(uri).length > 0;
        if (isTypeScriptLanguage(languageId))
          return hasTab || vscode.workspace.getWorkspaceFolder(uri);
        const isReported = this.languages.history.of(document)?.reportedAt !== undefined;
        return hasTab && isReported && !disablingSetting(document);
      })
      .map(({ fileName }) => fileName)
      .filter(stampOf);
    await this.checkEach(checked);
    for (const [uri, found] of reported) {
      if (!checked.includes(uri.fsPath)) await this.add(uri, found);
    }
    this.answer.note(
      'incomplete',
      `covers only the ${counted(this.problems.length, 'file')} that the editor has open or has reports on, not the whole workspace. Pass file or changed to check others`,
    );
  }

  report(): string {
    const { answer } = this;
    const problems = this.problems.flat().sort(compareProblems);
    const lines = problems.map(printProblem);
    const shown = lines.slice(0, answer.roomFor(lines));
    if (shown.length < lines.length) {
      answer.note('incomplete', `cut after ${shown.length} of ${countBySeverity(problems)}`);
    } else if (lines.length === 0 && !answer.has('not analysed')) {
      shown.push('No diagnostics');
    } else if (lines.length === 0 && this.problems.length > 0) {
      shown.push(`Nothing found in ${counted(this.problems.length, 'analysed file')}`);
    }
    return answer.text([...shown, this.scope].filter(Boolean).join('\n'));
  }

  private async checkEach(files: readonly string[]): Promise<void> {
    const { answer } = this;
    const deadline = Date.now() + SWEEP_TIMEOUT_MS;
    let started = 0;
    await inBatches(files.slice(0, MAX_CHECKED_FILES), CHECKED_AT_ONCE, async (file) => {
      if (Date.now() > deadline) return;
      answer.call.progress({ done: started++, total: files.length });
      await this.check(file).catch((error: unknown) => {
        if (answer.call.signal.aborted) throw error;
        answer.doubt('not analysed', `${answer.call.displayPath(file)}: ${messageOf(error)}`);
      });
    });
    if (started < files.length) {
      answer.doubt('not analysed', `all but the first ${started} of ${files.length} files`);
    }
  }

  private async add(uri: vscode.Uri, found: readonly vscode.Diagnostic[]): Promise<void> {
    const lines = await readLines(uri);
    if (!lines) return;
    const path = this.answer.path(uri);
    const wanted = found.filter(({ severity }) => severity <= this.mildest);
    this.problems.push(
      wanted.map(({ range: { start }, severity, message, source, code }) => ({
        path,
        line: start.line + 1,
        column: columnAt(lines[start.line] ?? '', start.character),
        severity,
        message,
        source,
        code: typeof code === 'object' ? code?.value : code,
      })),
    );
  }
}
