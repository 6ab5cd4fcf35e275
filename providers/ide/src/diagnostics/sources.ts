// "No diagnostics" needs a report on this very text from every source that covers the file.
import { Deadline } from '@vscode-mcp/base';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import type * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import type { Reporter } from '../internals/reports';
import {
  addedAnalysers,
  hasBuiltInServer,
  lintersOf,
  mayReport,
  nameOf,
} from '../languages/extensions';
import { directServerOf } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { loadedDocuments } from '../workspace/documents';
import type { History } from '../workspace/history';

/** Someone whose report on a document is waited for. */
export interface ReportSource {
  readonly name: string;
  /** It is known to cover the file, so its silence leaves the file unchecked. */
  readonly isOwed: boolean;
  is(reporter: Reporter): boolean;
}

export class ReportSources {
  /** For each source and language, since when it has been waited for in vain. */
  private readonly silentSince = new Map<string, number>();

  constructor(private readonly history: History) {}

  /** The language's own server, which is any of these extensions. */
  server({ languageId }: vscode.TextDocument, answering: readonly string[]): ReportSource {
    const linters = lintersOf(languageId).map(({ id }) => id);
    const claimants = addedAnalysers(languageId).map(({ id }) => id);
    const servers = [...answering, ...claimants].filter((id) => !linters.includes(id));
    const isBuiltIn = hasBuiltInServer(languageId);
    return {
      name: `the ${languageId} language server`,
      isOwed: true,
      is: ({ owner }) =>
        owner === undefined ||
        servers.includes(owner) ||
        (isBuiltIn ? owner.startsWith('vscode.') : servers.length === 0),
    };
  }

  /**
   * Linters, and whoever else has reported on a file of the language.
   * @param asked The extension whose server is asked outright.
   */
  others(
    { languageId, fileName }: Pick<vscode.TextDocument, 'languageId' | 'fileName'>,
    server?: ReportSource,
    asked = directServerOf(languageId)?.extensionId,
  ): ReportSource[] {
    const linters = lintersOf(languageId).filter((it) => it.id !== asked && mayReport(it));
    const known = [...this.history.reportersOf(languageId)].filter(
      ({ owner }) => (!asked || owner !== asked) && !linters.some(({ id }) => id === owner),
    );
    return [
      ...linters.map((linter) => ({
        name: nameOf(linter.id),
        isOwed: isConfigured(linter, path.dirname(fileName)),
        is: ({ owner }: Reporter) => owner === linter.id,
      })),
      ...known.flatMap(({ owner }) =>
        owner === undefined && server
          ? []
          : {
              name: owner ? nameOf(owner) : 'an extension',
              isOwed: false,
              is: (it: Reporter) => it.owner === owner,
            },
      ),
    ];
  }

  hasReported(source: ReportSource, document: vscode.TextDocument): boolean {
    return this.history.currentReports(document).some(({ reporter }) => source.is(reporter));
  }

  /** Whether the source has problems on show that it found in an earlier text. */
  isBehind(source: ReportSource, document: vscode.TextDocument): boolean {
    const reports = [...this.history.of(document).reports.values()];
    return (
      !this.hasReported(source, document) &&
      reports.some((it) => !it.isEmpty && source.is(it.reporter))
    );
  }

  /** jdtls, for one, can drop a check for good when the opening of another file interrupts it. */
  mayHaveDropped(source: ReportSource, document: vscode.TextDocument): boolean {
    const { history } = this;
    const { openedAt } = history.of(document);
    const wasOpenedWithIt = (other: vscode.TextDocument): boolean =>
      other !== document &&
      other.languageId === document.languageId &&
      Math.abs(history.of(other).openedAt - openedAt) < DELAY_MS.openedTogether;
    const isUp = [...history.reportersOf(document.languageId)].some(source.is);
    return isUp && !this.hasReported(source, document) && loadedDocuments().some(wasOpenedWithIt);
  }

  /** Whether a wait for it could bring anything. */
  isWorthWaiting(source: ReportSource, document: vscode.TextDocument): boolean {
    return !this.hasReported(source, document) && this.patience(source, document) > 0;
  }

  async awaitReport(
    result: ResultBuilder,
    source: ReportSource,
    document: vscode.TextDocument,
  ): Promise<void> {
    const key = keyOf(source, document);
    const deadline = new Deadline(this.patience(source, document));
    if (!this.silentSince.has(key)) this.silentSince.set(key, Date.now());
    const isOver = (): boolean => this.hasReported(source, document) || document.isClosed;
    // A report can be taken back in the turn that brought it.
    while (!isOver()) {
      if (!(await result.until(this.history.onDidReport, isOver, deadline.left))) return;
    }
    this.silentSince.delete(key);
  }

  /** A source that has let its time pass gets little more, until it reports again. */
  private patience(source: ReportSource, document: vscode.TextDocument): number {
    const waited = Date.now() - (this.silentSince.get(keyOf(source, document)) ?? Date.now());
    if (source.isOwed) return Math.max(DELAY_MS.owedReport - waited, DELAY_MS.possibleReport);
    const knowsFile = [...this.history.of(document).reports.keys()].some(source.is);
    return knowsFile ? DELAY_MS.possibleReport : DELAY_MS.possibleReport - waited;
  }
}

function keyOf({ name }: ReportSource, { languageId }: vscode.TextDocument): string {
  return `${name} ${languageId}`;
}

/** An installed linter is often idle. A file such as `eslint.config.js` shows that it is in use. */
function isConfigured(linter: vscode.Extension<unknown>, folder: string): boolean {
  const tool = linter.id.toLowerCase().replace(/^.*\.(vscode-)?|-vscode$/g, '');
  try {
    const isItsFile = (name: string): boolean => name.replace(/^\./, '').startsWith(tool);
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.some((entry) => !entry.isDirectory() && isItsFile(entry.name))) return true;
  } catch {
    // A folder that cannot be listed shows nothing.
  }
  return path.dirname(folder) !== folder && isConfigured(linter, path.dirname(folder));
}
