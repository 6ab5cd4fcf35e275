import { errorCode, messageOf } from '@vscode-mcp/base';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { parseSettingsFile } from '../../common/configuration';
import { sectionsOf, type LaunchSource } from './launch-file';

export interface EditorSource extends LaunchSource {
  readonly folder?: vscode.WorkspaceFolder;
}

/** Every place where the editor looks for launch configurations. */
export async function launchSources(): Promise<EditorSource[]> {
  const settings = vscode.workspace.getConfiguration().inspect('launch');
  return [
    ...(await Promise.all((vscode.workspace.workspaceFolders ?? []).map(folderSource))),
    ...(vscode.workspace.workspaceFile
      ? [{ label: 'workspace', ...sectionsOf(settings?.workspaceValue) }]
      : []),
    { label: 'user settings', ...sectionsOf(settings?.globalValue) },
  ];
}

/** From the disk: the editor's copy lags behind a file that an agent has just written. */
async function folderSource(folder: vscode.WorkspaceFolder): Promise<EditorSource> {
  const file = path.join(folder.uri.fsPath, '.vscode', 'launch.json');
  const { content, problem } = await readFile(file, 'utf8').then(parseSettingsFile, (error) =>
    errorCode(error) === 'ENOENT'
      ? { content: inSettings(folder), problem: undefined }
      : { content: undefined, problem: `cannot be read (${messageOf(error)})` },
  );
  return {
    folder,
    folderName: folder.name,
    label: folder.name,
    problem: problem && `${file} ${problem}.`,
    ...sectionsOf(content),
  };
}

function inSettings({ uri }: vscode.WorkspaceFolder): unknown {
  return vscode.workspace.getConfiguration(undefined, uri).inspect('launch')?.workspaceFolderValue;
}
