import path from 'node:path';
import * as vscode from 'vscode';
import { untilQueueIsEmpty } from '../../internals/language-client';
import { LOADS_AT_ONCE } from '../../internals/undocumented';
import { loadDocument } from '../../workspace/documents';
import type { Adapter, Asker } from '../adapter';
import { textOf } from '../import-graph';
import { GoFlush } from './flush';
import { packageRules } from './imports';
import { GO_SYNTAX } from './syntax';

const flush = new GoFlush();

export const GO: Adapter = {
  name: 'go',
  languageIds: ['go'],
  configuration: /\.(mod|work)$/,
  syntax: GO_SYNTAX,
  importRules: packageRules,
  checkProject,
  flush: ({ result }, { uri }) => result.wait(flush.request([uri])),
};

/** gopls analyses a package, and a build for another system, only while one of its files is open. */
async function checkProject(
  { result, history }: Asker,
  files: readonly string[],
): Promise<string[] | undefined> {
  const samples = new Map(files.map((file) => [buildOf(file), vscode.Uri.file(file)]));
  if (samples.size > LOADS_AT_ONCE) return undefined;
  const uris = [...samples.values()];
  const loads = await Promise.allSettled(uris.map((uri) => loadDocument(result, uri)));
  if (loads.some(({ status }) => status === 'rejected')) return undefined;
  if (!(await result.wait(flush.request(uris)))) return undefined;
  await untilQueueIsEmpty(history.onDidReport);
  return [];
}

/** The same for files that are sure to be compiled together. A name's last part may be a system's. */
function buildOf(file: string): string {
  const { dir, name } = path.parse(file);
  const suffix = /(_[^_]+){0,2}$/.exec(name)![0];
  return [dir, suffix, /^\/\/go:build.*/m.exec(textOf(file))].join('\n');
}
