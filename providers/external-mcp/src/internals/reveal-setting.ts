import * as vscode from 'vscode';

/** Opens the settings file at a key. An editor that ignored the argument would still open the file. */
export function revealSetting(key: string): Thenable<unknown> {
  // In a remote window, the user's settings leave out those of machine scope.
  const command = vscode.env.remoteName ? 'openRemoteSettingsFile' : 'openSettingsJson';
  const options = { revealSetting: { key, edit: true } };
  return vscode.commands.executeCommand(`workbench.action.${command}`, options);
}
