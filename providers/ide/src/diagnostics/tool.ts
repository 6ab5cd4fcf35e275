import type { Call, Tool } from '@vscode-mcp/api';
import { counted, defineTool, Describe } from '@vscode-mcp/kit';
import {
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsNotEmpty,
  IsOptional,
  IsString,
  Max,
  Min,
} from 'class-validator';
import * as vscode from 'vscode';
import { dependentsOf } from '../dependents/dependents';
import { TYPESCRIPT } from '../languages/families';
import type { Languages } from '../languages/languages';
import { isTypeScriptLanguage } from '../internals/tsserver';
import { named } from '../text/listing';
import { existingFile } from '../workspace/documents';
import { wasPointedAt } from '../workspace/pointed-files';
import { stampOf } from '../workspace/stamp';
import type { Checker } from './checker';
import { SEVERITIES } from './listing';
import { changedInGit, loadedAndAnalysed, wholeProject } from './scopes';
import { DiagnosticsRun } from './run';

/** A linter takes one open tab at a time, where TypeScript needs none. */
const MAX_LINTED_FILES = 200;

class DiagnosticsInput {
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  file?: string;

  @Describe('Several, in place of file', { minItems: 1 })
  @IsOptional()
  @IsArray()
  @IsString({ each: true })
  files?: string[];

  @Describe('The files that git sees as changed')
  @IsOptional()
  @IsBoolean()
  changed?: boolean;

  @Describe('Also the files that depend on them; the default with changed')
  @IsOptional()
  @IsBoolean()
  affected?: boolean;

  @Describe('The whole workspace')
  @IsOptional()
  @IsBoolean()
  project?: boolean;

  @Describe('This and worse; default info')
  @IsIn(SEVERITIES)
  severity: (typeof SEVERITIES)[number] = 'info';

  /** Under the 60 s after which the least patient clients give up. */
  @IsInt()
  @Min(1)
  @Max(3_600_000)
  timeout_ms: number = 50_000;
}

export function diagnosticsTool(languages: Languages, checker: Checker): Tool {
  return defineTool({
    name: 'get_diagnostics',
    description:
      'Call it after editing, with affected, to learn what the edit broke. Errors and warnings for files as they are now, open or not: one per line, path:line:column, errors first. With no file, changed or project: all that the editor knows. In all language tools, lines and columns count from 1, and a doubtful answer has a marker: [not analysed, [may be stale or [incomplete.',
    effect: 'read',
    alwaysLoad: true,
    input: DiagnosticsInput,
    // A message can quote the file. Those about a private one are withheld.
    prepare: ({ file, files = [] }, { resolvePath, isPrivate }) => ({
      reads: [file ?? [], files]
        .flat()
        .map(resolvePath)
        .filter((each) => !isPrivate(each) && !wasPointedAt(each)),
    }),
    run: (input, call) => new Check(languages, checker, input, call).run(),
  });
}

/** One call: picks its files, and has them surveyed. */
class Check {
  private readonly survey: DiagnosticsRun;
  private dependents: readonly string[] = [];

  constructor(
    private readonly languages: Languages,
    private readonly checker: Checker,
    private readonly input: DiagnosticsInput,
    private readonly call: Call,
  ) {
    this.survey = new DiagnosticsRun(call, languages, checker, SEVERITIES.indexOf(input.severity));
  }

  run(): Promise<string> {
    const { file, files = [], changed, affected, project, timeout_ms: timeoutMs } = this.input;
    const given = [...new Set([file ?? [], files].flat().map(this.call.resolvePath))];
    if ([given.length > 0, changed, project].filter(Boolean).length > 1) {
      throw new Error('Give either file or changed or project, not several.');
    }
    if (affected && given.length === 0 && !changed && !project) {
      throw new Error('affected needs file or changed, for the files whose dependents are wanted.');
    }
    const work = (): Promise<void> => {
      if (given.length > 0) return this.checkGiven(given);
      if (changed) return this.checkChanged();
      return project ? this.checkProject() : this.checkKnown();
    };
    const isWide = Boolean(changed || affected || project);
    return this.survey.report(work, timeoutMs, () => isWide && this.sayWhatWasChecked());
  }

  private async checkGiven(files: readonly string[]): Promise<void> {
    const { result } = this.survey;
    // What imports a deleted file is what its deletion broke.
    for (const file of files) {
      const isMissed =
        this.input.affected &&
        !stampOf(file) &&
        (await dependentsOf(result, this.languages, [file])).length > 0;
      if (isMissed) result.remark(`${this.call.displayPath(file)} does not exist`);
      else existingFile(result, file);
    }
    await this.checkWithDependents(files, this.input.affected ?? false);
  }

  private async checkChanged(): Promise<void> {
    const files = await changedInGit(this.survey.result);
    this.survey.result.remark(`git sees ${counted(files.length, 'changed file')}`);
    await this.checkWithDependents(files, this.input.affected ?? true);
  }

  private async checkWithDependents(files: readonly string[], isWanted: boolean): Promise<void> {
    const { survey } = this;
    const [, dependents] = await Promise.all([
      survey.checkEach(files.filter(stampOf), () => true),
      isWanted ? dependentsOf(survey.result, this.languages, files) : [],
    ]);
    this.dependents = dependents;
    await survey.checkEach(dependents, () => false);
  }

  private async checkProject(): Promise<void> {
    const { result } = this.survey;
    const { files, passedOver } = await wholeProject(result, this.languages.history);
    if (passedOver.length > 0)
      result.remark(`no extension analyses ${named(passedOver.sort())} files`);
    const scripts = isTypeScriptLanguage('typescript') ? files.filter(TYPESCRIPT.isSource) : [];
    const linters = scripts[0]
      ? this.checker.lintersOf(await this.languages.load(result, scripts[0]))
      : [];
    const isLinted = linters.length > 0 && scripts.length <= MAX_LINTED_FILES;
    if (linters.length > 0 && !isLinted) {
      const reason = `${named(linters)} is not run on over ${MAX_LINTED_FILES} files. Run it from a shell`;
      result.blocker('not analysed', reason);
    }
    await this.survey.checkEach(files, () => isLinted);
  }

  private async checkKnown(): Promise<void> {
    const { survey } = this;
    const checked = loadedAndAnalysed(this.languages.history);
    const rest = vscode.languages
      .getDiagnostics()
      .filter(([uri, found]) => found.length > 0 && !checked.includes(uri.fsPath));
    for (const [uri, found] of rest) await survey.add(uri, found);
    survey.result.caveat(
      'incomplete',
      `covers only the ${counted(checked.length + rest.length, 'file')} that the editor has open or has reports on, not the whole workspace. Pass file, changed or project to check others`,
    );
    await survey.checkEach(checked, () => true);
  }

  private sayWhatWasChecked(): void {
    const { analysed, result } = this.survey;
    const dependents = this.dependents.filter((file) => analysed.has(file)).length;
    const own = counted(analysed.size - dependents, 'file');
    const hasLooked = !this.input.project && this.input.affected !== false;
    result.remark(
      hasLooked ? `checked ${own} and ${counted(dependents, 'dependent')}` : `checked ${own}`,
    );
  }
}
