import * as vscode from 'vscode';

const ours = new WeakSet<vscode.Terminal>();

/** Opens a tab that a reload does not restore, and leaves the keyboard where it is. */
export function openTab(
  options: vscode.TerminalOptions | vscode.ExtensionTerminalOptions,
): vscode.Terminal {
  const active = vscode.window.activeTerminal;
  const tab = vscode.window.createTerminal({
    ...options,
    iconPath: new vscode.ThemeIcon('hubot'),
    isTransient: true,
    location: vscode.TerminalLocation.Panel,
  });
  ours.add(tab);
  // Showing ours would hide a terminal of the person's, in which they may be typing.
  if (!active || ours.has(active)) tab.show(true);
  return tab;
}
