import * as vscode from 'vscode';
import { untilQueueIsEmpty } from '../../internals/language-client';
import { LOADS_AT_ONCE } from '../../internals/undocumented';
import { loadDocument, loadedDocument } from '../../workspace/documents';
import type { Adapter, Asker } from '../adapter';
import { textOf } from '../import-graph';
import { buildOf } from './builds';
import { GoFlush } from './flush';
import { packageRules } from './imports';
import { GO_SYNTAX } from './syntax';
import { GO_WORKTREES } from './worktree';

const flush = new GoFlush();

export const GO: Adapter = {
  name: 'go',
  languageIds: ['go'],
  configuration: /\.(mod|work)$/,
  syntax: GO_SYNTAX,
  worktrees: GO_WORKTREES,
  importRules: packageRules,
  checkProject,
  batchesOf,
  mustCompile: () => true,
  flush: ({ result }, { uri }) => result.wait(flush.request([uri])),
};

/** gopls analyses a package, and a build for another system, only while one of its files is open. */
async function checkProject(
  { result, history }: Asker,
  files: readonly string[],
): Promise<string[] | undefined> {
  const samples = byBuild(files).map((own) => {
    const uris = own.map((file) => vscode.Uri.file(file));
    return uris.find(loadedDocument) ?? uris[0]!;
  });
  const loads = await Promise.allSettled(samples.map((uri) => loadDocument(result, uri)));
  if (loads.some(({ status }) => status === 'rejected')) return undefined;
  if (!(await result.wait(flush.request(samples)))) return undefined;
  await untilQueueIsEmpty(history.onDidReport);
  return [];
}

function batchesOf(files: readonly string[]): string[][] {
  const builds = byBuild(files);
  return Array.from({ length: Math.ceil(builds.length / LOADS_AT_ONCE) }, (_, at) =>
    builds.slice(at * LOADS_AT_ONCE, (at + 1) * LOADS_AT_ONCE).flat(),
  );
}

function byBuild(files: readonly string[]): string[][] {
  const builds = new Map<string, string[]>();
  for (const file of files) {
    const build = buildOf(file, textOf(file));
    builds.set(build, [...(builds.get(build) ?? []), file]);
  }
  return [...builds.values()];
}
