import type { Tool, ToolResult } from '@vscode-mcp/api';
import { counted, defineTool, Describe, errorResult, messageOf } from '@vscode-mcp/base';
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
import { DELAY_MS } from '../delays';
import { dependentsOf } from '../dependents/dependents';
import { directServerFor } from '../languages/families';
import type { Languages } from '../languages/languages';
import { named } from '../text/listing';
import { ToolError } from '../tool-error';
import { existingFile } from '../workspace/documents';
import { wasPointedAt } from '../workspace/pointed-files';
import { stampOf } from '../workspace/stamp';
import type { Checker } from './checker';
import { SEVERITIES } from './problems';
import { DiagnosticsRun } from './run';
import { changedInGit, loadedAndAnalysed, wholeProject } from './scopes';

/** A linter takes one open tab at a time, where a direct server needs none. */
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

  @IsInt()
  @Min(1)
  @Max(3_600_000)
  timeout_ms: number = DELAY_MS.call;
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
    run(input, call) {
      const run = new DiagnosticsRun(call, languages, checker, SEVERITIES.indexOf(input.severity));
      return diagnose(run, input).catch((error: unknown) => {
        const code = error instanceof ToolError ? error.code : 'failed';
        return { ...errorResult(messageOf(error)), _meta: { 'vscode-mcp/error': { code } } };
      });
    },
  });
}

async function diagnose(run: DiagnosticsRun, input: DiagnosticsInput): Promise<ToolResult> {
  const { changed, affected, project } = input;
  const checked = await run.within(input.timeout_ms, checkWanted(run, input));
  if (changed || affected || project) {
    const hasLooked = !project && affected !== false;
    const dependents = hasLooked ? ` and ${counted(checked.dependents, 'dependent')}` : '';
    run.result.remark(`checked ${counted(checked.files, 'file')}${dependents}`);
  }
  return run.report(checked);
}

async function checkWanted(run: DiagnosticsRun, input: DiagnosticsInput): Promise<void> {
  const { result, languages } = run;
  const { file, files = [], changed, project, affected = Boolean(changed) } = input;
  const given = [...new Set([file ?? [], files].flat().map(result.call.resolvePath))];
  if ([given.length > 0, changed, project].filter(Boolean).length > 1) {
    throw new ToolError('bad-arguments', 'Give either file or changed or project, not several.');
  }
  if (project) return checkProject(run);
  if (given.length === 0 && !changed) {
    if (!affected) return checkKnown(run);
    const problem = 'affected needs file or changed, for the files whose dependents are wanted.';
    throw new ToolError('bad-arguments', problem);
  }
  // What imports a deleted file is what its deletion broke.
  for (const each of given) {
    const isMissed =
      affected && !stampOf(each) && (await dependentsOf(result, languages, [each])).length > 0;
    if (isMissed) result.remark(`${result.path(each)} does not exist`);
    else existingFile(result, each);
  }
  const wanted = changed ? await changedInGit(result) : given;
  if (changed) result.remark(`git sees ${counted(wanted.length, 'changed file')}`);
  [, run.dependents] = await Promise.all([
    run.checkEach(wanted.filter(stampOf), true),
    affected ? dependentsOf(result, languages, wanted) : [],
  ]);
  await run.checkEach(run.dependents, false);
}

async function checkProject(run: DiagnosticsRun): Promise<void> {
  const { result, languages, checker } = run;
  const { files, passedOver } = await wholeProject(result, languages.history);
  if (passedOver.length > 0)
    result.remark(`no extension analyses ${named(passedOver.sort())} files`);
  const scripts = files.filter(directServerFor);
  const linters = scripts[0] ? checker.lintersOf(await languages.load(result, scripts[0])) : [];
  const isLinted = linters.length > 0 && scripts.length <= MAX_LINTED_FILES;
  if (linters.length > 0 && !isLinted) {
    const reason = `${named(linters)} is not run on over ${MAX_LINTED_FILES} files. Run it from a shell`;
    result.blocker('not analysed', reason);
  }
  await run.checkEach(files, isLinted);
}

async function checkKnown(run: DiagnosticsRun): Promise<void> {
  const checked = loadedAndAnalysed(run.languages.history);
  const rest = vscode.languages
    .getDiagnostics()
    .filter(([uri, found]) => found.length > 0 && !checked.includes(uri.fsPath));
  for (const [uri, found] of rest) await run.add(uri, found);
  run.result.caveat(
    'incomplete',
    `covers only the ${counted(checked.length + rest.length, 'file')} that the editor has open or has reports on, not the whole workspace. Pass file, changed or project to check others`,
  );
  await run.checkEach(checked, true);
}
