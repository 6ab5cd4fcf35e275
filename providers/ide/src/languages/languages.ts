import { until, type Writer } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import { tapClient, tapOf, type ClientTap } from '../internals/client-tap';
import { withProviders } from '../internals/providers';
import type { ResultBuilder } from '../result-builder';
import {
  existingFile,
  loadDocument,
  loadedDocuments,
  markUnsaved,
  refresh,
  reopen,
} from '../workspace/documents';
import type { History } from '../workspace/history';
import { Tabs } from '../workspace/tabs';
import type { Asker } from './adapter';
import { addedAnalysers, hasBuiltInServer } from './extensions';
import { adapterOf, directServerOf, familyOf, servedWith, type Family } from './families';
import type { Freshness } from './freshness';
import { PulledServer } from './pulled-server';

const NO_SYMBOL = 'zqxjzqxj';

/** The way to a language server that has started, and knows what is on disk. */
export class Languages {
  readonly tabs = new Tabs();
  /** The languages whose server has had its time to start, or to come back, and has not. */
  private readonly absent = new Set<string>();
  /** For each language, the one wait for its server's first report. */
  private readonly firstReports = new Map<string, Promise<unknown>>();
  /** For each language, the extensions that last answered for it. */
  private readonly servers = new Map<string, string[]>();
  private readonly pulled = new WeakMap<ClientTap, PulledServer>();

  constructor(
    readonly history: History,
    readonly freshness: Freshness,
    readonly writer: Writer,
  ) {}

  asker(result: ResultBuilder): Asker {
    return { result, history: this.history, tabs: this.tabs };
  }

  /** Resolves once no edit is half written, and the family's server has all that is on disk. */
  async catchUp(
    result: ResultBuilder,
    family: Family,
    { marksUnsaved = true } = {},
  ): Promise<void> {
    await result.wait(this.writer.idle());
    for (const notice of this.writer.noticesFor(result.call.client.id)) result.remark(notice);
    for (const each of [...servedWith(family), family]) await this.freshness.catchUp(result, each);
    const unsaved = loadedDocuments().filter((it) => it.isDirty && family.isSource(it.fileName));
    if (marksUnsaved) markUnsaved(result, unsaved);
  }

  /** The document of a `file` argument: as on disk, unless the person has unsaved edits in it. */
  async load(result: ResultBuilder, file: string): Promise<vscode.TextDocument> {
    const uri = existingFile(result, file);
    await this.catchUp(result, familyOf(uri.fsPath));
    return this.loadCurrent(result, uri);
  }

  /** As `load`, for a call that has caught up already. */
  async loadCurrent(result: ResultBuilder, uri: vscode.Uri): Promise<vscode.TextDocument> {
    const document = await loadDocument(result, uri);
    await refresh(result, document);
    return document;
  }

  /** As `load`, and its server is ready for questions. */
  async open(result: ResultBuilder, file: string): Promise<vscode.TextDocument> {
    const document = await this.load(result, file);
    await this.ready(result, document);
    return document;
  }

  /** Hands further files to a server that is running, and with them their projects. */
  async introduce(result: ResultBuilder, files: readonly string[]): Promise<vscode.TextDocument[]> {
    const loads = await Promise.allSettled(
      files.map((file) => this.loadCurrent(result, vscode.Uri.file(file))),
    );
    result.call.signal.throwIfAborted();
    const documents = loads.flatMap((load) => (load.status === 'fulfilled' ? load.value : []));
    for (const document of documents)
      await directServerOf(document.languageId)?.ready(this.asker(result), document);
    return documents;
  }

  /** Waits for a server that is starting or restarting. Resolves to whether one answers. */
  async ready(result: ResultBuilder, document: vscode.TextDocument): Promise<boolean> {
    const { languageId, uri } = document;
    const direct = directServerOf(languageId);
    if (direct) return direct.ready(this.asker(result), document);
    if (!hasBuiltInServer(languageId) && !(await this.serversOf(result, document))) return false;

    // A server that has reported on a file has read that file's project.
    const hasReported = (): boolean => this.history.reportersOf(languageId).size > 0;
    if (!hasReported() && !this.firstReports.has(languageId)) {
      const report = this.tabs.lend(uri, () =>
        until(this.history.onDidReport, hasReported, this.startTime(languageId)),
      );
      this.firstReports.set(languageId, Promise.allSettled([report]));
    }
    await result.wait(this.firstReports.get(languageId));
    return true;
  }

  /**
   * The extensions whose servers answer for the document, as far as they can be named, once they
   * have started. `undefined` if nothing answers.
   * @param isNeedless Ends the wait for one that is starting.
   */
  async serversOf(
    result: ResultBuilder,
    document: vscode.TextDocument,
    isNeedless = (): boolean => false,
  ): Promise<string[] | undefined> {
    const { languageId } = document;
    const ask = (): Promise<string[] | undefined> => answering(result, document);
    const isFinal = (found?: string[]): unknown =>
      found || this.absent.has(languageId) || isNeedless();
    let servers = await ask();
    if (!isFinal(servers)) {
      result.call.progress({ message: `Waiting for the ${languageId} server` });
      servers = await result.poll(ask, isFinal, this.startTime(languageId));
    }
    if (servers) this.servers.set(languageId, servers);
    if (servers) this.absent.delete(languageId);
    else if (!isNeedless()) this.absent.add(languageId);
    return servers;
  }

  /** What `serversOf` last gave for the document's language. */
  lastServersOf({ languageId }: vscode.TextDocument): string[] | undefined {
    return this.servers.get(languageId);
  }

  /** The language's server, once its client has been seen to ask it for problems. */
  pulledServerOf(languageId: string): PulledServer | undefined {
    const taps = this.servers.get(languageId)?.flatMap((id) => tapOf(id) ?? []);
    const tap = adapterOf(languageId).answersPulls && taps?.find((it) => it.identifiers.size > 0);
    if (!tap) return undefined;
    if (!this.pulled.has(tap))
      this.pulled.set(tap, new PulledServer(tap, (result, uri) => this.deliver(result, uri, tap)));
    return this.pulled.get(tap);
  }

  /** Loads the file, and resolves to it if the server behind this tap then has its text. */
  private async deliver(
    result: ResultBuilder,
    uri: vscode.Uri,
    tap: ClientTap,
  ): Promise<vscode.TextDocument | undefined> {
    const document = await this.loadCurrent(result, uri);
    if (!tap.canNotify) await reopen(document, () => awaitServers(result, [tap.owner]));
    const { version } = document;
    if (tap.versions.get(uri.toString()) === version) return document;
    if (!(await answering(result, document))?.includes(tap.owner)) return undefined;
    if (document.version === version && !document.isClosed)
      tap.versions.set(uri.toString(), version);
    return document;
  }

  private startTime(languageId: string): number {
    return this.isClaimed(languageId) ? DELAY_MS.serverStart : DELAY_MS.unclaimedServerStart;
  }

  /** Whether the editor, or an extension, says that it serves the language. */
  isClaimed(languageId: string): boolean {
    return (
      directServerOf(languageId) !== undefined ||
      hasBuiltInServer(languageId) ||
      addedAnalysers(languageId).length > 0
    );
  }

  /**
   * The text for an empty result, which means something only if a server gave it.
   * @throws If an extension for the language is installed, and its server does not answer.
   */
  async nothingFound(
    result: ResultBuilder,
    document: vscode.TextDocument,
    text: string,
  ): Promise<string> {
    const { languageId } = document;
    if (await this.ready(result, document)) return result.text(text);
    if (this.isClaimed(languageId)) throw this.noServer(document);
    result.blocker('not analysed', `no extension has answered for ${languageId}. Install one`);
    return result.text('');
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
  result: ResultBuilder,
  { uri, languageId }: vscode.TextDocument,
): Promise<string[] | undefined> {
  const onAsk = adapterOf(languageId).answersPulls ? tapClient : undefined;
  const { asked } = await withProviders({ uri, methods: ['provideDefinition'], onAsk }, () =>
    result.ask('vscode.executeDefinitionProvider', uri, new vscode.Position(0, 0)),
  );
  if (asked?.size) return [...asked];
  const outline = await result.ask<unknown[]>('vscode.executeDocumentSymbolProvider', uri);
  return outline?.length ? [] : undefined;
}

/** Resolves once these extensions' servers have taken all earlier messages. It needs no open file. */
export async function awaitServers(
  result: ResultBuilder,
  servers: readonly string[],
): Promise<void> {
  for (const only of servers) {
    await withProviders({ uri: NO_SYMBOL, methods: ['provideWorkspaceSymbols'], only }, () =>
      result.ask('vscode.executeWorkspaceSymbolProvider', NO_SYMBOL),
    );
  }
}
