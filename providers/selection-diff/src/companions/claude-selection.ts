import type { Arguments } from '@vscode-mcp/api';
import * as vscode from 'vscode';
import type { SelectionTracker } from '../selection/tracker';

const ORIGIN = new vscode.Position(0, 0);

/** The protocol knows only lines of files on disk, so any other selection is sent as none. */
export function claudeSelection(tracker: SelectionTracker): Arguments {
  const { editor, selectionInFile } = tracker;
  const uri = editor?.document.uri;
  if (!editor || uri?.scheme !== 'file' || tracker.isExcluded(uri)) {
    // The client goes on showing the last selection until it is sent another range.
    return { text: '', selection: rangeOf(new vscode.Range(ORIGIN, ORIGIN)) };
  }
  const parts: vscode.Range[] = editor.selections.filter(({ isEmpty }) => !isEmpty);
  return {
    text: selectionInFile?.text ?? '',
    filePath: uri.fsPath,
    fileUrl: uri.toString(),
    selection: rangeOf(parts.reduce((all, part) => all.union(part), parts[0] ?? editor.selection)),
  };
}

export function rangeOf({ start, end, isEmpty }: vscode.Range): Arguments {
  const point = ({ line, character }: vscode.Position): Arguments => ({ line, character });
  return { start: point(start), end: point(end), isEmpty };
}
