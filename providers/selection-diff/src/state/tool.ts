import type { Tool } from '@vscode-mcp/api';
import { roundTrip } from '@vscode-mcp/editor-kit';
import { counted, defineTool, inert, someOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { diffIdOfTab } from '../diff/workbench';
import type { SelectionTracker } from '../selection/tracker';
import { STALE } from '../stale';
import { allTabs } from '../tabs';
import type { DebugSessions } from './debug-sessions';

const MAX_TABS = 100;
const MAX_PROBLEM_FILES = 10;

type DisplayName = (uri: vscode.Uri) => string;

export function editorStateTool(tracker: SelectionTracker, sessions: DebugSessions): Tool {
  return defineTool({
    name: 'get_editor_state',
    description:
      'When the person says "this file" or "here": their active file, cursor, tabs, problem counts, debug sessions and tasks.',
    effect: 'read',
    async run(_input, call) {
      const isFresh = await roundTrip();
      const name: DisplayName = (uri) =>
        uri.scheme === 'file'
          ? call.displayPath(uri.fsPath)
          : uri.with({ query: '' }).toString(true);
      const debugging = sessions.list().map(({ name, type }) => `${inert(name)} (${type})`);
      const tasks = vscode.tasks.taskExecutions.map(({ task }) => inert(task.name));
      const lines = [
        ...describeFront(tracker, name),
        ...describeTabs(name),
        ...describeProblems(name),
        `Debug sessions: ${debugging.join(', ') || 'none'}`,
        `Running tasks: ${tasks.join(', ') || 'none'}`,
      ];
      return (isFresh ? '' : STALE) + lines.join('\n');
    },
  });
}

/** While a terminal or a proposal is in front, "this file" is the one that they used last. */
function describeFront({ editor }: SelectionTracker, name: DisplayName): string[] {
  const { activeNotebookEditor: notebookEditor, tabGroups, visibleTextEditors } = vscode.window;
  if (notebookEditor) {
    const { notebook, selection, visibleRanges } = notebookEditor;
    const cell =
      notebook.cellCount > selection.start ? notebook.cellAt(selection.start) : undefined;
    const cursor = editor && editor.document === cell?.document ? describeCursor(editor) : [];
    const visible = visibleRanges.map(({ start, end }) => `${start + 1}-${end}`).join(', ');
    const facts = [
      name(notebook.uri),
      cell && `cell ${cell.index + 1}`,
      ...cursor,
      visible && `visible cells ${visible}`,
    ];
    return [`Active file: ${facts.filter(Boolean).join(', ')}`];
  }
  const { activeTab } = tabGroups.activeTabGroup;
  const isFront = editor && editor === vscode.window.activeTextEditor;
  const front = activeTab && !isFront ? [`In front: ${describeTab(activeTab, name)}`] : [];
  if (!editor) return [...front, 'Active file: none'];
  const visible = (visibleTextEditors.includes(editor) ? editor.visibleRanges : [])
    .map(({ start, end }) => `${start.line + 1}-${end.line + 1}`)
    .join(', ');
  const facts = [
    name(editor.document.uri),
    ...describeCursor(editor),
    visible && `visible lines ${visible}`,
  ];
  return [
    ...front,
    `${isFront ? 'Active' : 'Last active'} file: ${facts.filter(Boolean).join(', ')}`,
  ];
}

function describeCursor({ selection, selections }: vscode.TextEditor): string[] {
  const { active, start, end, isEmpty } = selection;
  const lastLine = end.character === 0 ? end.line : end.line + 1;
  return [
    `cursor at ${active.line + 1}:${active.character + 1}`,
    ...(isEmpty ? [] : [`selected lines ${start.line + 1}-${lastLine}`]),
    ...(selections.length > 1 ? [counted(selections.length - 1, 'more cursor')] : []),
  ];
}

function describeTabs(name: DisplayName): string[] {
  const all = allTabs();
  // Where the list is cut, an unsaved file must not be what goes.
  if (all.length > MAX_TABS) all.sort((a, b) => Number(b.isDirty) - Number(a.isDirty));
  const tabs = [...new Set(all.map((tab) => describeTab(tab, name)))];
  return tabs.length > 0 ? ['Open tabs:', ...someOf(tabs, MAX_TABS)] : ['Open tabs: none'];
}

function describeTab(tab: vscode.Tab, name: DisplayName): string {
  const { uri, modified } = (tab.input ?? {}) as { uri?: vscode.Uri; modified?: vscode.Uri };
  const file = diffIdOfTab(tab) ? undefined : (uri ?? modified);
  if (!file) return `(not a file) ${inert(tab.label)}`;
  return `${name(file)}${tab.isDirty ? ' unsaved' : ''}${modified ? ' (in a diff)' : ''}`;
}

function describeProblems(name: DisplayName): string[] {
  const { Error, Warning } = vscode.DiagnosticSeverity;
  const files = vscode.languages
    .getDiagnostics()
    .filter(([{ scheme }]) => ['file', 'untitled', 'vscode-notebook-cell'].includes(scheme))
    .map(([uri, all]) => ({
      uri: uri.scheme === 'vscode-notebook-cell' ? vscode.Uri.file(uri.fsPath) : uri,
      errors: all.filter(({ severity }) => severity === Error).length,
      warnings: all.filter(({ severity }) => severity === Warning).length,
    }))
    .filter(({ errors, warnings }) => errors + warnings > 0)
    .sort((a, b) => b.errors - a.errors);
  const count = (some: typeof files): string => {
    const sum = (kind: 'errors' | 'warnings'): number =>
      some.reduce((total, file) => total + file[kind], 0);
    return `${counted(sum('errors'), 'error')}, ${counted(sum('warnings'), 'warning')}`;
  };
  return [
    `Problems that the editor shows (mostly of open files): ${count(files)}`,
    ...someOf(
      files.map((file) => `${name(file.uri)}: ${count([file])}`),
      MAX_PROBLEM_FILES,
    ),
  ];
}
