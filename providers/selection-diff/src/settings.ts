import * as vscode from 'vscode';

/** The editor does not enforce a setting's type: what is not a list counts as the default. */
export function wantedCompanions(): string[] {
  const settings = vscode.workspace.getConfiguration('vscode-mcp');
  const value = settings.get<unknown>('companions');
  if (Array.isArray(value)) return value.filter((item) => typeof item === 'string');
  return settings.inspect<string[]>('companions')?.defaultValue ?? [];
}

export function takesFocus(): boolean {
  return vscode.workspace.getConfiguration('vscode-mcp').get('diff.takeFocus') === true;
}
