import type { Adapter } from '../adapter';
import { includeRules } from './imports';
import { C_SYNTAX } from './syntax';

export const C: Adapter = {
  name: 'c',
  languageIds: ['c', 'cpp', 'cuda-cpp', 'objective-c', 'objective-cpp'],
  configuration: /(compile_commands\.json|compile_flags\.txt|\.clangd)$/,
  syntax: C_SYNTAX,
  importRules: includeRules,
};
