// The settings and the workspace, as the core reads them.
import type { Disposable } from '@vscode-mcp/api';
import {
  DEFAULT_HUB_PORT,
  DEFAULT_SILENCE_MS,
  type Settings,
  type Watched,
  type Workspace,
} from '@vscode-mcp/core';
import { Emitter, isObject, type EditorFacts } from '@vscode-mcp/base';
import * as vscode from 'vscode';

export function watchSettings(): Watched<Settings> & Disposable {
  return watch(readSettings, (changed) =>
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('vscode-mcp')) changed();
    }),
  );
}

export function watchWorkspace(): Watched<Workspace> & Disposable {
  return watch(readWorkspace, vscode.workspace.onDidChangeWorkspaceFolders);
}

function watch<T>(
  read: () => T,
  onDidChange: (listener: () => void) => Disposable,
): Watched<T> & Disposable {
  const changed = new Emitter();
  const subscription = onDidChange(() => {
    watched.value = read();
    changed.fire();
  });
  const watched = {
    value: read(),
    onDidChange: changed.event,
    dispose: () => subscription.dispose(),
  };
  return watched;
}

/** The editor hands over whatever the file holds, so a wrong value falls back to a safe one. */
function readSettings(): Settings {
  const config = vscode.workspace.getConfiguration('vscode-mcp');
  const integer = (key: string, least: number, most: number, fallback: number): number => {
    const value = Math.round(Number(config.get(key) ?? NaN));
    return Number.isNaN(value) ? fallback : Math.min(Math.max(value, least), most);
  };
  const approvalMode = config.get('approvalMode');
  const commandRules = config.get('commandRules');
  // A repository must not switch on what the person has switched off.
  const disabled = [
    config.inspect('disabledTools')?.globalValue,
    config.get('disabledTools'),
  ].flat();
  const privateFiles = [
    config.inspect('selection.exclude')?.defaultValue,
    config.get('selection.exclude'),
  ];
  return {
    approvalMode: approvalMode === 'auto' || approvalMode === 'read-only' ? approvalMode : 'ask',
    commandRules: isObject(commandRules) ? { ...commandRules } : {},
    disabledTools: [...new Set(disabled.filter(isString))],
    privateFiles: privateFiles.flat().filter(isString),
    maxOutputBytes: integer('maxOutputBytes', 100, 8 * 1024 * 1024, 50_000),
    host: String(config.get('host') || '127.0.0.1'),
    port: integer('port', 1, 65535, DEFAULT_HUB_PORT),
    mode: config.get('mode') === 'client-only' ? 'client-only' : 'auto',
    satelliteTimeoutMs: integer('satelliteTimeoutMs', 100, 2 ** 31 - 1, DEFAULT_SILENCE_MS),
  };
}

function isString(value: unknown): value is string {
  return typeof value === 'string';
}

function readWorkspace(): Workspace {
  const { name, workspaceFile, workspaceFolders = [] } = vscode.workspace;
  const folders = workspaceFolders
    .filter(({ uri }) => uri.scheme === 'file')
    .map((folder) => ({ name: folder.name, path: folder.uri.fsPath }));
  const key = workspaceFile?.fsPath ?? folders[0]?.path;
  return { label: name ?? 'Empty window', folders, key, describeEditor };
}

function describeEditor(): EditorFacts {
  const { appName, uiKind, remoteName } = vscode.env;
  const kind = uiKind === vscode.UIKind.Desktop ? 'desktop' : 'in a browser';
  // In a browser the name of the remote is a host's.
  const remote = remoteName && uiKind === vscode.UIKind.Desktop ? `, remote (${remoteName})` : '';
  const ours = vscode.extensions.all.flatMap(({ id, packageJSON }) => {
    const [publisher, name] = id.split('.');
    return publisher === 'vscode-mcp' ? [[name, (packageJSON as { version: string }).version]] : [];
  });
  return {
    description: `${appName} ${vscode.version}, ${kind}${remote}`,
    extensions: Object.fromEntries(ours) as Record<string, string>,
  };
}
