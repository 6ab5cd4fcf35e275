import type * as vscode from 'vscode';
import { reopen } from '../../workspace/documents';
import type { Adapter, Asker } from '../adapter';
import { addedAnalysers } from '../extensions';
import { includeRules } from './imports';
import { C_SYNTAX } from './syntax';

const NO_SYMBOL = 'zqxjzqxj';

export const C: Adapter = {
  name: 'c',
  languageIds: ['c', 'cpp', 'cuda-cpp', 'objective-c', 'objective-cpp'],
  configuration: /(compile_commands\.json|compile_flags\.txt|\.clangd)$/,
  syntax: C_SYNTAX,
  importRules: includeRules,
  // A header need not compile alone.
  mustCompile: (file) => /\.(c|cc|cpp|cxx|cu|mm?)$/i.test(file),
  // Other servers get the generic waits.
  get flush() {
    return isClangdAlone() ? reopenIfEdited : undefined;
  },
  get reportsOnce() {
    return isClangdAlone();
  },
  get needsNoTab() {
    return isClangdAlone();
  },
};

function isClangdAlone(): boolean {
  const analysers = ['c', 'cpp'].flatMap(addedAnalysers);
  return analysers.length > 0 && analysers.every(({ id }) => id.endsWith('clangd'));
}

/** After an edit, clangd first reports with the headers that it had. After an opening, it reports once. */
async function reopenIfEdited(
  { result, history }: Asker,
  document: vscode.TextDocument,
): Promise<void> {
  const changedAt = history.lastChange((file) => file === document.fileName);
  if (changedAt <= history.of(document).openedAt) return;
  await reopen(document, async () => {
    await result.ask('vscode.executeWorkspaceSymbolProvider', NO_SYMBOL);
  });
}
