import { Deadline, until } from '@vscode-mcp/kit';
import { setTimeout as elapse } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import type { Writer } from '../files/writer';
import { withProviders } from '../internals/providers';
import { existingFile, loadDocument, refresh } from '../workspace/documents';
import type { Freshness } from '../workspace/freshness';
import type { History } from '../workspace/history';
import { Tabs } from '../workspace/tabs';
import { addedAnalysers, hasBuiltInServer } from './extensions';
import { familyOf, type Family } from './families';
import { isTypeScriptLanguage } from '../internals/tsserver';
import { TypeScriptProjects } from './typescript-projects';

const START_TIMEOUT_MS = 25_000;
/** For a language that no extension names: one that is always active may serve it all the same. */
const UNCLAIMED_TIMEOUT_MS = 1500;
/** No event tells that a server has registered its providers. */
const START_PROBE_MS = 100;
const NO_SYMBOL = 'zqxjzqxj';

/** The way to a language server that has started, and knows what is on disk. */
export class Languages {
  readonly tabs = new Tabs();
  private readonly projects = new TypeScriptProjects(this.tabs);
  /** The languages whose server has had its time to start, or to come back, and has not. */
  private readonly absent = new Set<string>();
  /** For each language, the one wait for its server's first report. */
  private readonly firstReports = new Map<string, Promise<unknown>>();

  constructor(
    readonly history: History,
    readonly freshness: Freshness,
    readonly writer: Writer,
  ) {}

  /** Resolves once no edit is half written, and the family's server has all that is on disk. */
  async catchUp(answer: Answer, family: Family): Promise<void> {
    await answer.wait(this.writer.idle());
    for (const news of this.writer.newsFor(answer.call.client.id)) answer.remark(news);
    await this.freshness.catchUp(answer, family);
  }

  /** The document of a `file` argument: as on disk, unless the person has unsaved edits in it. */
  async load(answer: Answer, file: string): Promise<vscode.TextDocument> {
    const uri = existingFile(answer, file);
    await this.catchUp(answer, familyOf(uri.fsPath));
    return this.loadCurrent(answer, uri);
  }

  /** As `load`, for a call that has caught up already. */
  async loadCurrent(answer: Answer, uri: vscode.Uri): Promise<vscode.TextDocument> {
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

  /** Hands further files to a server that is running, and with them their projects. */
  async introduce(answer: Answer, files: readonly string[]): Promise<vscode.TextDocument[]> {
    const loads = await Promise.allSettled(
      files.map((file) => this.loadCurrent(answer, vscode.Uri.file(file))),
    );
    answer.call.signal.throwIfAborted();
    const documents = loads.flatMap((load) => (load.status === 'fulfilled' ? load.value : []));
    const ownServers = documents.filter(({ languageId }) => isTypeScriptLanguage(languageId));
    for (const document of ownServers) await this.projects.load(answer, document);
    return documents;
  }

  /** Waits for a server that is starting or restarting. Resolves to whether one answers. */
  async ready(answer: Answer, document: vscode.TextDocument): Promise<boolean> {
    const { languageId, uri } = document;
    if (isTypeScriptLanguage(languageId)) return this.projects.load(answer, document);
    if (!hasBuiltInServer(languageId) && !(await this.serversOf(answer, document))) return false;

    // A server that has reported on a file has read that file's project.
    const hasReported = (): boolean => this.history.reportersOf(languageId).size > 0;
    if (!hasReported() && !this.firstReports.has(languageId)) {
      const patience = this.isClaimed(languageId) ? START_TIMEOUT_MS : UNCLAIMED_TIMEOUT_MS;
      const report = this.tabs.lend(uri, () =>
        until(this.history.onDidReport, hasReported, patience),
      );
      this.firstReports.set(languageId, Promise.allSettled([report]));
    }
    await answer.wait(Promise.resolve(this.firstReports.get(languageId)));
    return true;
  }

  /**
   * The extensions whose servers answer for the document, as far as they can be named, once they
   * have started. `undefined` if nothing answers.
   * @param isNeedless Ends the wait for one that is starting.
   */
  async serversOf(
    answer: Answer,
    document: vscode.TextDocument,
    isNeedless = (): boolean => false,
  ): Promise<string[] | undefined> {
    const { languageId } = document;
    const patience = this.isClaimed(languageId) ? START_TIMEOUT_MS : UNCLAIMED_TIMEOUT_MS;
    const deadline = new Deadline(patience);
    for (let round = 0; ; round++) {
      const servers = await answering(answer, document);
      if (servers) this.absent.delete(languageId);
      else if (deadline.isOver) this.absent.add(languageId);
      if (servers || this.absent.has(languageId) || isNeedless()) return servers;
      if (round === 0) answer.call.progress({ message: `Waiting for the ${languageId} server` });
      await elapse(START_PROBE_MS, undefined, { signal: answer.call.signal });
    }
  }

  /** Whether the editor, or an extension, says that it serves the language. */
  isClaimed(languageId: string): boolean {
    return (
      isTypeScriptLanguage(languageId) ||
      hasBuiltInServer(languageId) ||
      addedAnalysers(languageId).length > 0
    );
  }

  /**
   * The text for an empty result, which means something only if a server gave it.
   * @throws If an extension for the language is installed, and its server does not answer.
   */
  async nothingFound(answer: Answer, document: vscode.TextDocument, text: string): Promise<string> {
    const { languageId } = document;
    if (await this.ready(answer, document)) return answer.text(text);
    if (this.isClaimed(languageId)) throw this.noServer(document);
    answer.doubt('not analysed', `no extension has answered for ${languageId}. Install one`);
    return answer.text('');
  }

  noServer({ languageId }: vscode.TextDocument): Error {
    const advice = this.isClaimed(languageId)
      ? 'It may have failed to start: its output channel in the editor says why. If it is only slow, try again.'
      : 'Install an extension for the language.';
    return new Error(`No ${languageId} language server answers. ${advice}`);
  }
}

/** A server takes messages in order, so it also has the current text once it has answered this. */
async function answering(
  answer: Answer,
  { uri }: vscode.TextDocument,
): Promise<string[] | undefined> {
  const { asked } = await withProviders({ uri, methods: ['provideDefinition'] }, () =>
    answer.ask('vscode.executeDefinitionProvider', uri, new vscode.Position(0, 0)),
  );
  if (asked?.size) return [...asked];
  const outline = await answer.ask<unknown[]>('vscode.executeDocumentSymbolProvider', uri);
  return outline?.length ? [] : undefined;
}

/** Resolves once these extensions' servers have taken all earlier messages. It needs no open file. */
export async function awaitServers(answer: Answer, servers: readonly string[]): Promise<void> {
  for (const only of servers) {
    await withProviders({ uri: NO_SYMBOL, methods: ['provideWorkspaceSymbols'], only }, () =>
      answer.ask('vscode.executeWorkspaceSymbolProvider', NO_SYMBOL),
    );
  }
}
