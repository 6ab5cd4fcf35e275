// What a click on a row opens.
import type { RecordEntry, Runtime } from '@vscode-mcp/core';
import * as vscode from 'vscode';
import type { Snapshots } from '../snapshots';
import { callPage } from './call-wording';

export function openCall(
  entry: RecordEntry,
  { activity }: Runtime,
  snapshots: Snapshots,
): Promise<void> {
  const title = entry.tool.replace(/[^\w-]/g, '_');
  const edits = entry.hasEdits ? activity.diffOf(entry.id) : undefined;
  if (edits?.length) return snapshots.showDiff(title, edits);
  const note = entry.hasEdits
    ? '\nIts diff is not kept: it was private, too large or too old.\n'
    : '';
  return snapshots.showText(title, callPage(entry) + note);
}

/** In a remote window, the user's settings leave out those of machine scope. */
export function openSetting(name: string): Thenable<unknown> {
  const command = vscode.env.remoteName ? 'openRemoteSettings' : 'openGlobalSettings';
  return vscode.commands.executeCommand(`workbench.action.${command}`, {
    query: `@id:vscode-mcp.${name}`,
  });
}
