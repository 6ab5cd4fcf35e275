import { messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import type { ChangeSet } from '../files/change-set';
import { withProviders, type ProviderReply } from '../internals/providers';
import { hasBuiltInServer } from '../languages/extensions';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { indentationOf } from './indentation';
import { planEdit, requireNoUnsavedEdits } from './saving';

const METHODS = ['provideDocumentFormattingEdits', 'provideDocumentRangeFormattingEdits'];

/** Works the formatting out, and writes nothing. */
export async function planFormat(
  result: ResultBuilder,
  languages: Languages,
  file: string,
): Promise<ChangeSet> {
  const document = await languages.open(result, file);
  const { uri, languageId, fileName } = document;
  const name = result.path(uri);
  requireNoUnsavedEdits(result, [fileName]);
  const only = await defaultFormatter(result, document);

  const ask = (): Promise<ProviderReply<vscode.TextEdit[] | undefined>> =>
    withProviders({ uri, methods: METHODS, only }, () =>
      result.ask('vscode.executeFormatDocumentProvider', uri, optionsFor(document)),
    );
  const patience = only || hasBuiltInServer(languageId) ? DELAY_MS.formatterStart : 0;
  const reply = await result.poll(ask, ({ asked }) => asked?.size !== 0, patience);

  const { result: edits = [], asked, failures } = reply;
  if (!asked && (only || edits.length === 0)) {
    result.blocker(
      'not analysed',
      'this version of the editor does not show which formatter answers',
    );
  } else if (asked?.size === 0) {
    const isDown = languages.isClaimed(languageId) && !(await languages.ready(result, document));
    if (isDown) throw languages.noServer(document);
    const advice = only
      ? `editor.defaultFormatter names ${only}, which does not format ${name}`
      : 'install or enable one';
    throw new Error(`No formatter for this language (${languageId}): ${advice}.`);
  } else if (edits.length === 0 && failures.length > 0) {
    throw new Error(
      `Nothing was changed. The formatter failed on ${name}: ${messageOf(failures[0])}`,
    );
  }
  return planEdit(
    result,
    edits.map((edit) => ({ uri, edit })),
  );
}

async function defaultFormatter(
  result: ResultBuilder,
  document: vscode.TextDocument,
): Promise<string | undefined> {
  const id = vscode.workspace.getConfiguration('editor', document).get<string>('defaultFormatter');
  if (!id) return undefined;
  const extension = vscode.extensions.getExtension(id);
  if (!extension) {
    throw new Error(
      `No formatter for this language (${document.languageId}): editor.defaultFormatter names ${id}, which is not installed or not enabled.`,
    );
  }
  await result.wait(extension.activate());
  return extension.id;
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
