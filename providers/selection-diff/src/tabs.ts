import * as vscode from 'vscode';

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The text documents that a tab shows. */
export function urisOf(tab: vscode.Tab | undefined): vscode.Uri[] {
  const input = tab?.input;
  if (input instanceof vscode.TabInputText) return [input.uri];
  if (input instanceof vscode.TabInputTextDiff) return [input.modified, input.original];
  return [];
}

export function hasTab(uri: vscode.Uri): boolean {
  const wanted = uri.toString();
  return allTabs().some((tab) => urisOf(tab).some((shown) => shown.toString() === wanted));
}

/** A change of layout replaces every tab object, and fires only the event for groups. */
export function onDidChangeLayout(listener: () => void): vscode.Disposable {
  const { onDidChangeTabs, onDidChangeTabGroups } = vscode.window.tabGroups;
  return vscode.Disposable.from(onDidChangeTabs(listener), onDidChangeTabGroups(listener));
}
