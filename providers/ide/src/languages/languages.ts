import { until } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { filesMentioning } from '../search/workspace-search';
import { wordAt, type Position } from '../text/positions';
import { existingFile, linesOf, loadDocument, refresh } from '../workspace/documents';
import type { Freshness } from '../workspace/freshness';
import type { History } from '../workspace/history';
import { Tabs } from '../workspace/tabs';
import { addedAnalysers, familyOf, hasBuiltInServer, languageOf, TYPESCRIPT } from './families';
import { isTypeScriptLanguage, quickInfo } from './typescript';
import { TypeScriptProjects } from './typescript-projects';

const START_TIMEOUT_MS = 15_000;
/** For a language that no extension names: one that is always active may serve it all the same. */
const UNCLAIMED_TIMEOUT_MS = 1500;
const LOCAL_KINDS = /^(parameter|type parameter|local .*)$/;

/** The way to a language server that has started, and knows what is on disk. */
export class Languages {
  readonly tabs: Tabs;
  private readonly projects: TypeScriptProjects;
  /** For each language, the one wait for its server's first sign of life. */
  private readonly starts = new Map<string, Promise<void>>();

  constructor(
    readonly history: History,
    readonly freshness: Freshness,
  ) {
    this.tabs = new Tabs(history);
    this.projects = new TypeScriptProjects(freshness, this.tabs);
  }

  /** The document of a `file` argument: as on disk, unless the person has unsaved edits in it. */
  async load(answer: Answer, file: string): Promise<vscode.TextDocument> {
    const uri = existingFile(answer, file);
    await this.freshness.catchUp(answer, familyOf(uri.fsPath));
    const document = await loadDocument(answer, uri);
    await refresh(answer, document);
    return document;
  }

  /** As `load`, and its server is ready for questions. */
  async open(answer: Answer, file: string): Promise<vscode.TextDocument> {
    const document = await this.load(answer, file);
    await this.ready(answer, document);
    return document;
  }

  /** Whether the editor, or an extension, says that it serves the language. */
  isClaimed(languageId: string): boolean {
    return (
      isTypeScriptLanguage(languageId) ||
      hasBuiltInServer(languageId) ||
      addedAnalysers(languageId).length > 0
    );
  }

  /** Whether anything at all is known to understand this document. */
  async isServed(answer: Answer, document: vscode.TextDocument): Promise<boolean> {
    const { languageId } = document;
    const sources = this.history.sourcesOf(languageId);
    if (isTypeScriptLanguage(languageId) || sources?.size) return true;
    // An empty report alone proves little: a spell checker makes one on every file.
    return (sources && this.isClaimed(languageId)) || hasSymbols(answer, document);
  }

  /** The text for an empty result, which means something only if a server gave it. */
  async nothingFound(answer: Answer, document: vscode.TextDocument, text: string): Promise<string> {
    if (await this.isServed(answer, document)) return answer.text(text);
    answer.doubt('not analysed', `no extension has answered for ${document.languageId}`);
    return answer.text('');
  }

  /** Waits, once for each language, until a server reports on a file: it has read the project then. */
  async started(answer: Answer, document: vscode.TextDocument): Promise<void> {
    const { languageId, uri } = document;
    const hasReported = (): boolean => this.history.sourcesOf(languageId) !== undefined;
    if (hasReported()) return;
    if (!this.starts.has(languageId)) {
      answer.call.progress({ message: `Waiting for the ${languageId} language server` });
      const patience = this.isClaimed(languageId) ? START_TIMEOUT_MS : UNCLAIMED_TIMEOUT_MS;
      const start = this.tabs.lend(uri, () =>
        until(this.history.onDidReport, hasReported, patience),
      );
      this.starts.set(
        languageId,
        start.then(
          () => undefined,
          () => void this.starts.delete(languageId),
        ),
      );
    }
    await answer.wait(Promise.resolve(this.starts.get(languageId)));
  }

  /** Prepares a search of the whole workspace for the uses of the name at this position. */
  async coverUses(
    answer: Answer,
    document: vscode.TextDocument,
    position: Position,
  ): Promise<void> {
    const word = wordAt(linesOf(document), position);
    if (!word || !isTypeScriptLanguage(document.languageId)) return;
    await this.projects.cover(answer, word, true, () => isLocal(answer, document, position));
    await loadDocument(answer, document.uri);
  }

  /** Starts the server of each language in which the text occurs. Resolves to their documents. */
  async coverSearch(answer: Answer, text: string): Promise<vscode.TextDocument[]> {
    const mentions = await filesMentioning(answer, text, { isWhole: false });
    // Servers match loosely, so a query that occurs nowhere can still have results.
    const files =
      mentions.length > 0 ? mentions : await filesMentioning(answer, '', { isWhole: false });
    const samples = new Map<string, string>();
    const byEnding = new Map(files.map((file) => [file.slice(file.lastIndexOf('.')), file]));
    for (const file of byEnding.values()) {
      const languageId = TYPESCRIPT.isSource(file) ? 'typescript' : languageOf(file);
      // The editor's other servers know no symbols across files that an agent would look for.
      if (languageId && !hasBuiltInServer(languageId) && this.isClaimed(languageId)) {
        samples.set(languageId, file);
      }
    }
    const documents = await Promise.all(
      [...samples.values()].map((file) => this.open(answer, file)),
    );
    if (samples.has('typescript')) await this.projects.cover(answer, text, false);
    return documents;
  }

  private async ready(answer: Answer, document: vscode.TextDocument): Promise<void> {
    const { languageId } = document;
    if (isTypeScriptLanguage(languageId) && (await this.projects.load(answer, document))) return;
    await this.started(answer, document);
    if (this.history.sourcesOf(languageId) || !this.isClaimed(languageId)) return;
    if (await hasSymbols(answer, document)) return;
    answer.note('incomplete', `no ${languageId} language server has shown that it is ready`);
  }
}

export async function hasSymbols(answer: Answer, { uri }: vscode.TextDocument): Promise<boolean> {
  return Boolean(
    (await answer.ask<unknown[]>('vscode.executeDocumentSymbolProvider', uri))?.length,
  );
}

/** Whether no other file can refer to the name. A top-level one may be exported further down. */
async function isLocal(
  answer: Answer,
  document: vscode.TextDocument,
  position: Position,
): Promise<boolean> {
  const info = await quickInfo(answer, document, position);
  if (!info || !['const', 'let'].includes(info.kind)) return LOCAL_KINDS.test(info?.kind ?? '');
  const at = new vscode.Position(position.line, position.character);
  const [definition] =
    (await answer.ask<vscode.LocationLink[]>(
      'vscode.executeDefinitionProvider',
      document.uri,
      at,
    )) ?? [];
  return (
    info.kindModifiers === '' &&
    `${definition?.targetUri}` === `${document.uri}` &&
    definition!.targetRange.start.character > 0
  );
}
