import type { SavableDocument } from '@vscode-mcp/editor-kit';
import { Deadline, errorCode, within } from '@vscode-mcp/base';
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { codecOf, forceReload } from '../internals/encodings';
import { reasonForFailedLoad } from '../internals/undocumented';
import type { ResultBuilder } from '../result-builder';
import { decodeFile, isShownAs, type FileText } from '../text/file-text';
import { LINE_BREAK } from '../text/positions';
import { ToolError } from '../tool-error';
import { stampOf } from './stamp';

/** For each document, the state of it and of its file when the two were last compared. */
const comparisons = new WeakMap<vscode.TextDocument, { state: string; isSame: boolean }>();
const reopenings = new WeakMap<vscode.TextDocument, Promise<void>>();
const splitTexts = new WeakMap<vscode.TextDocument, { version: number; lines: string[] }>();

/** @throws Unless the argument names an existing file. */
export function existingFile({ call }: ResultBuilder, file: string): vscode.Uri {
  const absolute = call.resolvePath(file);
  let problem: string | undefined;
  let isMissing = false;
  try {
    const stats = statSync(absolute);
    if (stats.isDirectory()) problem = 'is a folder, not a file';
    else if (!stats.isFile()) problem = 'is not a regular file';
  } catch (error) {
    isMissing = ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');
    problem = isMissing ? 'does not exist' : `cannot be read (${errorCode(error)})`;
  }
  if (!problem) return vscode.Uri.file(absolute);
  throw new ToolError(
    isMissing ? 'no-such-file' : 'unreadable',
    `${call.displayPath(absolute)} ${problem}. Give a file's absolute or workspace-relative path.`,
  );
}

export function loadedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file');
}

export function loadedDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  const wanted = uri.toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
}

/** Loads the file into the editor, without a tab, and so makes it known to language servers. */
export async function loadDocument(
  result: ResultBuilder,
  uri: vscode.Uri,
): Promise<vscode.TextDocument> {
  try {
    const loaded = loadedDocument(uri);
    if (loaded) await reopenings.get(loaded);
    return loaded ?? (await result.wait(vscode.workspace.openTextDocument(uri)));
  } catch (error) {
    const reason = reasonForFailedLoad(error);
    throw new Error(`The editor cannot load ${result.path(uri)}: ${reason}`, { cause: error });
  }
}

/** Brings a document without unsaved edits up to date with its file, or marks the result. */
export async function refresh(result: ResultBuilder, document: vscode.TextDocument): Promise<void> {
  const deadline = new Deadline(DELAY_MS.reload);
  const markStale = (): void =>
    result.blocker('may be stale', `the editor has not reloaded ${result.path(document.uri)}`);
  while (!document.isDirty && !document.isClosed) {
    const { version, fileName, uri } = document;
    const state = `${version} ${stampOf(fileName)}`;
    const last = comparisons.get(document);
    if (last?.state === state) return last.isSame ? undefined : markStale();

    const bytes = await readFile(fileName).catch(() => undefined);
    if (!bytes) return;
    const isSame = isShownAs(await decode(uri, bytes), document.getText());
    if (isSame || deadline.isOver) {
      comparisons.set(document, { state, isSame });
      return isSame ? undefined : markStale();
    }
    await result.wait(forceReload(document, bytes));
    const hasMoved = (): boolean => document.version !== version || document.isClosed;
    await result.until(vscode.workspace.onDidChangeTextDocument, hasMoved, deadline.left);
  }
}

export function markUnsaved(result: ResultBuilder, documents: readonly SavableDocument[]): void {
  if (documents.length === 0) return;
  const what = `the editor's unsaved text of ${result.names(documents)}`;
  result.caveat('may be stale', `analysed ${what}, not the text on disk`);
}

/** Nothing unloads a document, but a change of language closes it for its server. */
export function hideFromServers(document: vscode.TextDocument): Promise<void> {
  return setLanguage(document, 'plaintext');
}

/**
 * Has its servers read the document, and all that it depends on, anew.
 * @param settle Waits for their farewell, an empty report that would pass for "all clear".
 */
export function reopen(document: vscode.TextDocument, settle: () => Promise<void>): Promise<void> {
  const { languageId } = document;
  const reopening =
    reopenings.get(document) ??
    hideFromServers(document)
      .then(() => within(settle(), DELAY_MS.reload))
      .catch(() => undefined)
      .then(() => setLanguage(document, languageId))
      .finally(() => reopenings.delete(document));
  reopenings.set(document, reopening);
  return reopening;
}

export async function setLanguage(
  document: vscode.TextDocument,
  languageId: string,
): Promise<void> {
  try {
    await vscode.languages.setTextDocumentLanguage(document, languageId);
  } catch {
    // The editor has unloaded it meanwhile.
  }
}

/** Reads bytes as the editor reads this file. */
export function decode(uri: vscode.Uri, bytes: Buffer): Promise<FileText> {
  return decodeFile(bytes, codecOf(uri, loadedDocument(uri)));
}

export async function textIn(uri: vscode.Uri, bytes?: Buffer): Promise<string | undefined> {
  return bytes && (await decode(uri, bytes)).text;
}

export function linesOf(document: vscode.TextDocument): readonly string[] {
  let split = splitTexts.get(document);
  if (split?.version !== document.version) {
    split = { version: document.version, lines: document.getText().split(LINE_BREAK) };
    splitTexts.set(document, split);
  }
  return split.lines;
}

/** The lines that positions in this file refer to, or `undefined` if the file is gone. */
export async function readLines(uri: vscode.Uri): Promise<readonly string[] | undefined> {
  const document = loadedDocument(uri);
  if (document) return linesOf(document);
  if (uri.scheme !== 'file') return [];
  try {
    return (await decode(uri, await readFile(uri.fsPath))).text.split(LINE_BREAK);
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? undefined : [];
  }
}
