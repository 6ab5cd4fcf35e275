import type { Arguments } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import type { SelectionTracker } from '../selection/tracker';
import { allTabs, urisOf } from '../tabs';

/** The client keeps no more. */
const MAX_OPEN_FILES = 10;

/** Reads Gemini's `IdeContext`: the open files on disk, the last used first, with its selection. */
export function contextReader(tracker: SelectionTracker): () => Arguments {
  const started = Date.now();
  let lastUsed = new Map<string, number>();
  let previous: string | undefined;

  return () => {
    const { editor } = tracker;
    const active = editor?.document.uri.scheme === 'file' ? editor.document.uri.fsPath : undefined;
    const inTabs = allTabs()
      .flatMap((tab) => urisOf(tab).slice(0, 1))
      .flatMap((uri) => (uri.scheme === 'file' ? uri.fsPath : []));
    const open = active ? [active, ...inTabs] : inTabs;
    lastUsed = new Map(open.map((path) => [path, lastUsed.get(path) ?? started]));
    if (active && active !== previous) lastUsed.set(active, Date.now());
    previous = active;

    const cursor = editor?.selection.active;
    // The protocol cannot say that a text is from a proposal, and not from the active file.
    const selectedText = tracker.selectionInFile?.text;
    const focus = cursor && {
      isActive: true,
      cursor: { line: cursor.line + 1, character: cursor.character + 1 },
      ...(selectedText && { selectedText }),
    };
    const openFiles = [...lastUsed]
      .map(([path, timestamp]) => ({ path, timestamp, ...(path === active && focus) }))
      .sort((a, b) => b.timestamp - a.timestamp)
      .slice(0, MAX_OPEN_FILES);
    return { workspaceState: { openFiles, isTrusted: vscode.workspace.isTrusted } };
  };
}
