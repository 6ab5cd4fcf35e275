import type { Adapter } from '../adapter';
import { addedAnalysers } from '../extensions';
import { includeRules } from './imports';
import { C_SYNTAX } from './syntax';
import { C_WORKTREES } from './worktree';

export const C: Adapter = {
  name: 'c',
  languageIds: ['c', 'cpp', 'cuda-cpp', 'objective-c', 'objective-cpp'],
  configuration: /(compile_commands\.json|compile_flags\.txt|\.clangd)$/,
  syntax: C_SYNTAX,
  worktrees: C_WORKTREES,
  importRules: includeRules,
  // A header need not compile alone.
  mustCompile: (file) => /\.(c|cc|cpp|cxx|cu|mm?)$/i.test(file),
  // Other servers get the generic waits.
  get needsReopening() {
    return isClangdAlone();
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
