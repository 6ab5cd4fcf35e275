import * as vscode from 'vscode';

/** The terminal extension serves this command, as only it hears the keys in a filter box. */
export const IS_IN_FILTER_BOX = 'vscode-mcp.isInFilterBox';

/** Whether the person has typed in a filter box of the panel, and is still there. */
export async function isInFilterBox(): Promise<boolean> {
  if (!vscode.extensions.getExtension('vscode-mcp.terminal')?.isActive) return false;
  return vscode.commands.executeCommand<boolean>(IS_IN_FILTER_BOX).then(Boolean, () => false);
}
