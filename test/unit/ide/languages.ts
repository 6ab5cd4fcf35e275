// The parts of each adapter that need no editor.
import { includeRules } from '../../../providers/ide/src/languages/c/imports';
import { C_SYNTAX } from '../../../providers/ide/src/languages/c/syntax';
import { genericAdapter } from '../../../providers/ide/src/languages/generic/adapter';
import { packageRules } from '../../../providers/ide/src/languages/go/imports';
import { GO_SYNTAX } from '../../../providers/ide/src/languages/go/syntax';
import { ImportGraph } from '../../../providers/ide/src/languages/import-graph';
import * as python from '../../../providers/ide/src/languages/python/imports';
import { PYTHON_SYNTAX } from '../../../providers/ide/src/languages/python/syntax';
import { C_LIKE } from '../../../providers/ide/src/languages/syntax';
import * as typescript from '../../../providers/ide/src/languages/typescript/imports';
import { TYPESCRIPT_SYNTAX } from '../../../providers/ide/src/languages/typescript/syntax';

const LANGUAGES = {
  c: [C_SYNTAX, includeRules],
  go: [GO_SYNTAX, packageRules],
  python: [PYTHON_SYNTAX, python.moduleRules],
  rust: [C_LIKE],
  typescript: [TYPESCRIPT_SYNTAX, typescript.moduleRules],
};

export const syntaxOf = (name) => LANGUAGES[name]?.[0] ?? genericAdapter(name).syntax;

export const emptyGraph = (name, folder) => new ImportGraph(LANGUAGES[name][1]([folder]));
