// Checks the files that a call asks for.
import { counted, isInside, named } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { dependentsOf } from '../dependents/dependents';
import { directServerFor } from '../languages/families';
import { foreignTo } from '../workspace/checkouts';
import { existingFile } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { Change, textsAt } from './change';
import type { ChangedFiles } from './changed-files';
import type { KnownProblems } from './known-problems';
import type { CheckOptions, DiagnosticsRun } from './run';
import { changedInGit, filesUnder, loadedAndAnalysed } from './scopes';

export interface Request {
  /** Files and folders, as absolute paths. */
  readonly given: readonly string[];
  readonly changed: boolean;
  readonly project: boolean;
  readonly affected: boolean;
  readonly since?: string;
  readonly onlyNew: boolean;
}

/** A linter takes one open tab at a time, where a direct server needs none. */
const MAX_LINTED_FILES = 200;

export function isFolder(file: string): boolean {
  return Boolean(stampOf(file)) && statSync(file).isDirectory();
}

export async function checkWanted(
  run: DiagnosticsRun,
  known: KnownProblems,
  request: Request,
): Promise<void> {
  const { result, languages } = run;
  const { given, changed, project, affected, since, onlyNew } = request;
  if (given.length === 0 && !changed && !project) return checkKnown(run);

  const needsGit = changed || onlyNew || since !== undefined;
  const inGit = needsGit ? await changedInGit(result, since) : undefined;
  const wanted = await filesOf(run, request, inGit);
  const change = onlyNew ? await changeOf(inGit!) : undefined;
  await change?.trace(result, languages);
  const onChecked: CheckOptions['onChecked'] = async (file, found) => {
    if (!change) return found.problems;
    const { caused, doubtful } = await known.judge(result, file, found, [change]);
    run.doubt(doubtful);
    return caused;
  };
  const findDependents = async (): Promise<string[]> => {
    const all = await dependentsOf(result, languages, wanted, change?.before);
    const rankOf = (file: string): number => change?.reach.get(file) ?? 0;
    return all.filter((it) => change?.reach.has(it) ?? true).sort((a, b) => rankOf(a) - rankOf(b));
  };

  const own = wanted.filter(stampOf);
  const isBulk = project || given.some(isFolder);
  const isLinted = !isBulk || canLint(run, own);
  [, run.dependents] = await Promise.all([
    run.checkEach(own, { isLinted: () => isLinted, onChecked }),
    affected ? findDependents() : [],
  ]);
  const areLinted = canLint(run, run.dependents);
  await run.checkEach(run.dependents, { isLinted: () => areLinted, onChecked });
  await run.markLimits([...run.analysed]);
}

/** They need not exist: what imports a deleted file is what its deletion broke. */
async function filesOf(
  { result, languages }: DiagnosticsRun,
  { given, changed, project, affected, since }: Request,
  inGit: ChangedFiles | undefined,
): Promise<string[]> {
  if (changed || (since !== undefined && !project)) {
    for (const each of given) if (!isFolder(each) && !inGit!.has(each)) existingFile(result, each);
    const isWanted = (file: string): boolean => changed || given.some((it) => isInside(file, it));
    const files = [...inGit!.keys()].filter(isWanted);
    result.remark(`git sees ${counted(files.length, 'changed file')}`);
    return files;
  }
  const folders = project ? result.call.projectFolders : given.filter(isFolder);
  const files = given.filter((each) => !folders.includes(each));
  for (const each of files) {
    const isMissed =
      affected && !stampOf(each) && (await dependentsOf(result, languages, [each])).length > 0;
    if (isMissed) result.remark(`${result.path(each)} does not exist`);
    else existingFile(result, each);
  }
  if (!project && folders.length === 0) return files;

  const { files: inside, passedOver } = await filesUnder(result, languages.history, folders);
  if (passedOver.length > 0)
    result.remark(`no extension analyses ${named(passedOver.sort())} files`);
  if (inside.length === 0 && !project)
    result.blocker(
      'not analysed',
      `${result.names(folders)}: no file there is one that an extension analyses`,
    );
  return [...new Set([...files, ...inside])];
}

async function changeOf(inGit: ChangedFiles): Promise<Change> {
  const before = await inBatches(
    [...inGit],
    AT_ONCE.reads,
    async ([file, read]) => [file, await read()] as const,
  );
  return new Change(new Map(before), await textsAt([...inGit.keys()]));
}

/** Whether linters cover those of the files that need no tab otherwise, and they are few enough. */
function canLint({ result, checker }: DiagnosticsRun, files: readonly string[]): boolean {
  const scripts = files.filter(directServerFor);
  const linters = scripts[0] ? checker.lintersOf(scripts[0]) : [];
  if (linters.length === 0) return false;
  if (scripts.length <= MAX_LINTED_FILES) return true;
  const reason = `${named(linters)} is not run on over ${MAX_LINTED_FILES} files. Run it from a shell`;
  result.blocker('not analysed', reason);
  return false;
}

async function checkKnown(run: DiagnosticsRun): Promise<void> {
  const isForeign = foreignTo(run.result.call);
  const checked = loadedAndAnalysed(run.languages.history).filter((file) => !isForeign(file));
  const rest = vscode.languages
    .getDiagnostics()
    .filter(([uri, found]) => found.length > 0 && !checked.includes(uri.fsPath))
    .filter(([uri]) => !isForeign(uri.fsPath));
  for (const [uri, found] of rest) run.take(`${uri}`, await run.problemsOf(uri, found));
  run.result.caveat(
    'incomplete',
    `covers only the ${counted(checked.length + rest.length, 'file')} that the editor has open or has reports on, not the whole workspace. Pass file, changed or project to check others`,
  );
  await run.checkEach(checked, { isLinted: () => true });
  await run.markLimits([...run.analysed]);
}
