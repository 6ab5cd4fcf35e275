import { counted, messageOf } from '@vscode-mcp/kit';
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import type { PositionInput } from '../inputs';
import type { Languages } from '../languages/languages';
import { isTypeScriptLanguage } from '../languages/typescript';
import { locate } from '../navigation/locate';
import { isUnambiguous } from '../text/file-text';
import { printPosition, wordAt } from '../text/positions';
import { linesOf, loadDocument, loadedDocument } from '../workspace/documents';
import type { ChangeSet } from './change-set';
import { describeChanges, entriesOf, planEdit, save } from './saving';

const IDENTIFIER = /^#?[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

export async function rename(
  answer: Answer,
  languages: Languages,
  input: PositionInput,
  newName: string,
  isDryRun: boolean,
): Promise<string> {
  const document = await languages.open(answer, input.file);
  const position = await locate(answer, document, input);
  await languages.coverUses(answer, document, position);

  const place = `${answer.path(document.uri)}:${printPosition(linesOf(document), position)}`;
  const compute = async (): Promise<vscode.WorkspaceEdit> => {
    try {
      await answer.ask('vscode.prepareRename', document.uri, position);
      const command = 'vscode.executeDocumentRenameProvider';
      const edit = await answer.ask<vscode.WorkspaceEdit>(command, document.uri, position, newName);
      if (edit && entriesOf(edit).length > 0) return edit;
      throw new Error(`No ${document.languageId} extension offers a rename there.`);
    } catch (error) {
      throw new Error(answer.text(`Cannot rename at ${place}: ${messageOf(error)}`), {
        cause: error,
      });
    }
  };
  let edit = await compute();
  if (await loadAmbiguousFiles(answer, edit)) edit = await compute();

  const changes = await planEdit(answer, edit);
  if (changes.changes.length === 0)
    return answer.text(`Nothing to change: it is named ${newName} already.`);
  if (isTypeScriptLanguage(document.languageId) && entriesOf(edit).every(({ uri }) => uri)) {
    requireSoundRename(changes, newName, linesOf(document)[position.line]!);
  }
  const oldName = wordAt(linesOf(document), position) ?? place;
  const what = `${oldName} to ${newName} in ${counted(changes.changes.length, 'file')}`;
  return answer.text(
    isDryRun
      ? `Dry run, nothing changed. Would rename ${what}:\n${describeChanges(answer, changes)}`
      : `Renamed ${what}, and saved:\n${await save(answer, changes)}`,
  );
}

/**
 * A server reads unloaded files in its own way, and would count columns differently in one with
 * a BOM or a legacy encoding. Loading gives it the editor's reading.
 */
async function loadAmbiguousFiles(answer: Answer, edit: vscode.WorkspaceEdit): Promise<boolean> {
  let hasLoaded = false;
  for (const [uri] of edit.entries()) {
    if (uri.scheme !== 'file' || loadedDocument(uri)) continue;
    const bytes = await readFile(uri.fsPath).catch(() => undefined);
    if (!bytes || isUnambiguous(bytes)) continue;
    await loadDocument(answer, uri);
    hasLoaded = true;
  }
  return hasLoaded;
}

/** TypeScript takes any text for a name, and trusts its own copy of each file. */
function requireSoundRename({ changes }: ChangeSet, newName: string, line: string): void {
  const oldTexts = new Set(
    changes.flatMap((change) => change.replacements.map(({ oldText }) => oldText)),
  );
  const [oldName = ''] = oldTexts;
  if (oldTexts.size > 1) {
    throw new Error("Nothing was changed: TypeScript's copy of a file is out of date. Try again.");
  }
  // String literals and JSX names can be renamed too.
  const isQuoted = [`'`, '"', '`'].some((quote) => line.includes(quote + oldName + quote));
  if (IDENTIFIER.test(oldName) && !isQuoted && !IDENTIFIER.test(newName)) {
    throw new Error(`Nothing was changed: ${JSON.stringify(newName)} is not a valid name.`);
  }
}
