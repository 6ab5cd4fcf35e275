import { existsSync } from 'node:fs';
import * as vscode from 'vscode';

/** The git that the editor itself would run. */
export function gitProgram(): string {
  const configured = [vscode.workspace.getConfiguration('git').get<string | string[]>('path')];
  return configured.flat().find((file) => file && existsSync(file)) ?? 'git';
}
