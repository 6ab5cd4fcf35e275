import * as vscode from 'vscode';

/** Every extension can see a terminal's icon, so it also tells whose the terminal is. */
export const AGENTS_ICON = new vscode.ThemeIcon('hubot');

export function isAgentsTerminal({ creationOptions: { iconPath } }: vscode.Terminal): boolean {
  return iconPath instanceof vscode.ThemeIcon && iconPath.id === AGENTS_ICON.id;
}
