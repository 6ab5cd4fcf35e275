import { inTemporaryFolder } from '@vscode-mcp/kit';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import type { Languages } from '../languages/languages';
import { decode, hideFromServers, loadDocument, setLanguage } from '../workspace/documents';
import { formatInEditor } from './format-in-editor';
import { indentationOf } from './indentation';
import { planEdit, requireNoUnsavedEdits, save } from './saving';

export async function format(answer: Answer, languages: Languages, file: string): Promise<string> {
  const document = await languages.open(answer, file);
  const { uri, languageId, fileName } = document;
  const name = answer.path(uri);
  const unchanged = `Nothing to change: ${name} is formatted already.`;
  requireNoUnsavedEdits(answer, [fileName]);
  const chosen = await defaultFormatter(answer, document);

  // This takes the first formatter that has anything to change, whichever is the default.
  const edits = await formattingEdits(answer, uri, document);
  if (!edits) {
    const isKnown = hasBuiltInFormatter(document) || isChosenForLanguage(document);
    if (isKnown || (await hasFormatter(answer, document))) return unchanged;
    throw new Error(
      `No formatter for this language (${languageId}) answered for ${name}. Install or enable one. If there is one, it may have failed on a syntax error.`,
    );
  }

  if (chosen && edits.length > 0) {
    answer.requireCertainty();
    if ((await decode(uri, await readFile(fileName))).hasStrayBytes) {
      throw new Error(
        `Nothing was changed: ${name} has bytes that are not UTF-8; set files.encoding for it.`,
      );
    }
    const isChanged = await formatInEditor(answer, document);
    return isChanged ? `Formatted with ${chosen.id}, and saved:\n${name}` : unchanged;
  }

  const edit = new vscode.WorkspaceEdit();
  edit.set(uri, edits);
  const saved = await save(answer, await planEdit(answer, edit));
  return saved ? `Formatted, and saved:\n${saved}` : unchanged;
}

async function defaultFormatter(
  answer: Answer,
  document: vscode.TextDocument,
): Promise<vscode.Extension<unknown> | undefined> {
  const id = vscode.workspace.getConfiguration('editor', document).get<string>('defaultFormatter');
  if (!id) return undefined;
  const extension = vscode.extensions.getExtension(id);
  if (!extension) {
    throw new Error(
      `No formatter for this language (${document.languageId}): editor.defaultFormatter names ${id}, which is not installed or not enabled.`,
    );
  }
  await answer.wait(extension.activate());
  return extension;
}

function hasBuiltInFormatter(document: vscode.TextDocument): boolean {
  const section = /^(typescript|javascript|json|s?css|less|html)(react|c)?$/.exec(
    document.languageId,
  )?.[1];
  if (!section) return false;
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const isSwitchedOff =
    section.endsWith('script') && settings.get('js/ts.format.enabled') === false;
  return settings.get(`${section}.format.enable`) === true && !isSwitchedOff;
}

/** Such a formatter may serve only the workspace's files, and so ignore the copy in `hasFormatter`. */
function isChosenForLanguage(document: vscode.TextDocument): boolean {
  const setting = vscode.workspace.getConfiguration('editor', document).inspect('defaultFormatter');
  return Boolean(
    setting?.workspaceFolderLanguageValue ??
    setting?.workspaceLanguageValue ??
    setting?.globalLanguageValue,
  );
}

function formattingEdits(
  answer: Answer,
  uri: vscode.Uri,
  document: vscode.TextDocument,
): Promise<vscode.TextEdit[] | undefined> {
  return answer.ask('vscode.executeFormatDocumentProvider', uri, optionsFor(document));
}

function optionsFor(document: vscode.TextDocument): vscode.FormattingOptions {
  const settings = vscode.workspace.getConfiguration('editor', document);
  const configured = {
    tabSize: settings.get('tabSize', 4),
    insertSpaces: settings.get('insertSpaces', true),
  };
  return settings.get('detectIndentation')
    ? indentationOf(document.getText(), configured)
    : configured;
}

/** The editor says the same for "no formatter" as for "no change", so this offers an untidy copy. */
function hasFormatter(answer: Answer, document: vscode.TextDocument): Promise<boolean> {
  return inTemporaryFolder(async (folder) => {
    const file = path.join(folder, path.basename(document.fileName));
    await writeFile(file, `\n\n\n${document.getText().replace(/$/gm, '  ')}\n\n\n`);
    const copy = await loadDocument(answer, vscode.Uri.file(file));
    try {
      await setLanguage(copy, document.languageId);
      return (await formattingEdits(answer, copy.uri, document)) !== undefined;
    } finally {
      await hideFromServers(copy);
    }
  });
}
