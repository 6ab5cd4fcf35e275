// What no API tells about the editor's dialogs. A wrong guess moves a button or adds pages, and grants nothing.
import * as vscode from 'vscode';

/** No API names the system that draws a remote window, but the default font follows it. */
export function isShownOnWindows(): boolean {
  if (vscode.env.remoteName === undefined) return process.platform === 'win32';
  const font = vscode.workspace.getConfiguration('editor').inspect<string>('fontFamily');
  return font?.defaultValue?.startsWith('Consolas') === true;
}

/** The editor's own dialog does in 1.114, and runs off it in 1.99. A native one may cut its text. */
export function dialogsFitScreen(): boolean {
  const isOwnDialog =
    vscode.env.uiKind === vscode.UIKind.Web ||
    vscode.workspace.getConfiguration('window').get('dialogStyle') === 'custom';
  return isOwnDialog && vscode.version.localeCompare('1.114', 'en', { numeric: true }) >= 0;
}
