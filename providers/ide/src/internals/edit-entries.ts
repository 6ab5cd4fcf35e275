// The public methods of a WorkspaceEdit show its text edits, but not its file operations.
import type * as vscode from 'vscode';
import type { ExistenceOptions } from '../files/change-set';

/** One step of a WorkspaceEdit. */
export interface EditEntry {
  readonly uri?: vscode.Uri;
  readonly edit?: Partial<vscode.TextEdit>;
  readonly from?: vscode.Uri;
  readonly to?: vscode.Uri;
  readonly options?: ExistenceOptions & { readonly contents?: Uint8Array };
}

export interface TextEntry extends EditEntry {
  readonly uri: vscode.Uri;
  readonly edit: Pick<vscode.TextEdit, 'range' | 'newText'>;
}

/** @throws Rather than leave file operations out. */
export function entriesOf(edit: vscode.WorkspaceEdit): readonly EditEntry[] {
  const entries = (edit as { _allEntries?(): EditEntry[] })._allEntries?.();
  if (entries) return entries;
  throw new Error('Nothing was changed: this version of the editor does not show the whole edit.');
}

export function isTextEntry(entry: EditEntry): entry is TextEntry {
  return Boolean(entry.uri && entry.edit?.range && entry.edit.newText !== undefined);
}
