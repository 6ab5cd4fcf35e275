import type { Tool } from '@vscode-mcp/api';
import { unsavedDocuments, unsavedFiles, type SavableDocument } from '@vscode-mcp/editor-kit';
import { counted, defineTool, errorResult } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { ResultBuilder } from '../result-builder';
import type { History } from '../workspace/history';
import { stampOf } from '../workspace/stamp';

export function saveAllTool(history: History): Tool {
  /** The editor itself misses a change on disk that keeps the file's size. */
  function isOvertaken(document: SavableDocument): boolean {
    const editedFrom = 'fileName' in document && history.of(document).editedFrom;
    const stamp = stampOf(document.uri.fsPath);
    return Boolean(editedFrom && stamp && stamp !== editedFrom);
  }

  return defineTool({
    name: 'save_all',
    description:
      "Saves the person's unsaved files, and lists them. A file that is newer on disk is left.",
    effect: 'write',
    prepare(_input, { displayPath }) {
      const writes = unsavedFiles().map(({ uri }) => uri.fsPath);
      return {
        writes,
        summary: `Save: ${writes.map(displayPath).join(', ') || 'no file, as of now'}`,
      };
    },
    async run(_input, call) {
      const result = new ResultBuilder(call);
      const documents = unsavedFiles();
      await call.confirmWrites(documents.map(({ uri }) => uri.fsPath));
      const saved: string[] = [];
      const failures: string[] = [];
      for (const document of documents.filter(({ isDirty }) => isDirty)) {
        const name = result.path(document.uri);
        if (isOvertaken(document)) {
          failures.push(
            `Not saved: ${name} changed on disk after the unsaved edits began. The person must choose.`,
          );
        } else if (await result.wait(save(document))) {
          saved.push(name);
        } else {
          failures.push(`Not saved: the editor could not write ${name}.`);
        }
      }
      const untitled = unsavedDocuments().filter(({ isUntitled }) => isUntitled);
      const text = [
        ...(saved.length > 0 ? [`Saved ${counted(saved.length, 'file')}:`, ...saved] : []),
        ...(saved.length + failures.length === 0 ? ['Nothing to save'] : []),
        ...failures,
        ...untitled.map(({ uri }) => `Left ${uri.path}, which has no file yet.`),
      ].join('\n');
      return failures.length > 0 ? errorResult(text) : text;
    },
  });
}

/** The editor's own answer is no where the person has typed again since the write. */
async function save(document: SavableDocument): Promise<boolean> {
  let wasWritten = false;
  const note = (saved: SavableDocument): unknown => (wasWritten ||= saved === document);
  const { onDidSaveTextDocument, onDidSaveNotebookDocument } = vscode.workspace;
  const listeners = vscode.Disposable.from(
    onDidSaveTextDocument(note),
    onDidSaveNotebookDocument(note),
  );
  try {
    return (await document.save()) || wasWritten;
  } finally {
    listeners.dispose();
  }
}
