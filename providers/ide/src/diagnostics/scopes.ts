// The sets of files that a call can ask to have checked.
import path from 'node:path';
import { gitProgram } from '@vscode-mcp/editor-kit';
import * as vscode from 'vscode';
import {
  addedAnalysers,
  disablingSetting,
  hasBuiltInServer,
  mayReport,
} from '../languages/extensions';
import { directServerFor, directServerOf, endingOf, languageOf } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { listFiles } from '../search/workspace-search';
import { ToolError } from '../tool-error';
import { foreignTo, inOtherCheckout } from '../workspace/checkouts';
import { loadedDocuments } from '../workspace/documents';
import type { History } from '../workspace/history';
import { stampOf } from '../workspace/stamp';
import { tabsOf } from '../workspace/tabs';
import { changedFiles, type ChangedFiles } from './changed-files';
import { isNotebook } from './notebooks';

/** Modified, staged, untracked and deleted files, and those committed since a revision. */
export async function changedInGit({ call }: ResultBuilder, since?: string): Promise<ChangedFiles> {
  const git = gitProgram();
  const lists = await Promise.all(
    call.projectFolders.map((folder) => changedFiles(git, folder, call.signal, since)),
  );
  if (lists.some(Boolean)) return new Map(lists.flatMap((list) => [...(list ?? [])]));
  const problem =
    'No workspace folder is in a git repository. Give file instead of changed, since or only_new.';
  throw new ToolError('no-git', problem);
}

/** The files that a search sees and something analyses, code first, and the endings of the rest. */
export async function filesUnder(
  result: ResultBuilder,
  history: History,
  folders: readonly string[],
): Promise<{ files: string[]; passedOver: string[] }> {
  if (folders.length === 0)
    throw new ToolError('no-folder', 'This window has no folder. Give file instead of project.');
  const isForeignToCaller = foreignTo(result.call);
  const lists = await Promise.all(
    folders.map(async (folder) => {
      // A folder that the agent names is meant, whichever checkout it lies in.
      const isCallers = !isForeignToCaller(path.join(folder, 'file'));
      const isForeign = isCallers ? isForeignToCaller : inOtherCheckout(folder);
      return (await listFiles(result, { folders: [folder] })).filter((file) => !isForeign(file));
    }),
  );
  const all = [...new Set(lists.flat())];
  const rankOf = (file: string): number | undefined => {
    if (directServerFor(file)) return 0;
    if (isNotebook(file)) return 2;
    const languageId = languageOf(file) ?? 'plaintext';
    if (addedAnalysers(languageId).some(mayReport)) return 1;
    if (hasBuiltInServer(languageId)) return disablingSetting({ languageId }) ? undefined : 2;
    return languageId !== 'plaintext' && history.reportersOf(languageId).size > 0 ? 1 : undefined;
  };
  const samples = new Map(all.map((file) => [endingOf(file), file]));
  const ranks = new Map([...samples].map(([ending, file]) => [ending, rankOf(file)]));
  const ranked = (rank: number): string[] =>
    all.filter((file) => ranks.get(endingOf(file)) === rank);
  return {
    files: [0, 1, 2].flatMap(ranked),
    passedOver: [...ranks].flatMap(([ending, rank]) => (rank === undefined && ending) || []),
  };
}

/** What was published on a loaded file may predate a write, so those are checked afresh. */
export function loadedAndAnalysed(history: History): string[] {
  return loadedDocuments()
    .filter((document) => {
      const { uri, languageId } = document;
      if (vscode.languages.getDiagnostics(uri).length > 0) return true;
      const hasTab = tabsOf(uri).length > 0;
      if (directServerOf(languageId)) return hasTab || vscode.workspace.getWorkspaceFolder(uri);
      return hasTab && history.of(document).reports.size > 0 && !disablingSetting(document);
    })
    .map(({ fileName }) => fileName)
    .filter(stampOf);
}
