import * as vscode from 'vscode';
import type { Adapter, Asker, BlindSpot } from '../adapter';
import { configuredMode } from './checking-mode';
import { moduleRules } from './imports';
import { PYTHON_SYNTAX } from './syntax';
import { PYTHON_WORKTREES } from './worktree';

const SETTINGS = ['basedpyright', 'cursorpyright', 'python'].map(
  (section) => `${section}.analysis.typeCheckingMode`,
);

export const PYTHON: Adapter = {
  name: 'python',
  languageIds: ['python'],
  neighbours: ['.ipynb'],
  configuration: /(pyrightconfig\.json|pyproject\.toml)$/,
  syntax: PYTHON_SYNTAX,
  worktrees: PYTHON_WORKTREES,
  importRules: moduleRules,
  answersPulls: true,
  needsNoticeFirst: true,
  reportsOnce: true,
  blindSpots,
};

/** With type checking off, which is Pylance's default, a call with the wrong arguments is no problem. */
function blindSpots({ result }: Asker, file: string): BlindSpot[] {
  const uri = vscode.Uri.file(file);
  const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  const configured = folder ? configuredMode(folder) : undefined;
  const settings = vscode.workspace.getConfiguration(undefined, uri);
  const setting = SETTINGS.find((key) => settings.get(key) !== undefined);
  const mode = configured ? configured.mode : setting && settings.get(setting);
  if (mode !== 'off') return [];
  const name = configured
    ? `typeCheckingMode in ${result.path(configured.file)}`
    : `the setting ${setting}`;
  const advice = 'Ask the user to set it to "standard", or run a type checker';
  return [{ reason: `Python's types are not checked, because ${name} is "off". ${advice}` }];
}
