import { until } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import {
  addedAnalysers,
  disablingSetting,
  familyOf,
  hasBuiltInServer,
  isLinterActive,
} from '../languages/families';
import { hasSymbols, type Languages } from '../languages/languages';
import {
  check,
  isTypeScriptLanguage,
  isTypeScriptSource,
  type Check,
} from '../languages/typescript';

const CANNOT_FIND_MODULE = 2307;
const REPORT_TIMEOUT_MS = 10_000;
/** For a report that may never come: from a linter, or after a change to some other file. */
const UNPROMISED_TIMEOUT_MS = 2500;
/** After this long, a server that has not reacted to another file's change is taken to need not. */
const KNOCK_ON_MS = 5000;
/** Servers often report in stages, and several may report on one file. */
const QUIET_MS = { builtIn: 60, added: 300, atMost: 3000 };

/** Gets a document's diagnostics for the text that it has now. */
export class Checker {
  /** The languages for which a linter has had its one chance to show itself. */
  private readonly triedForLinters = new Set<string>();

  constructor(private readonly languages: Languages) {}

  /** Resolves to `undefined`, and marks the answer, if nothing analyses the document. */
  async diagnose(
    answer: Answer,
    document: vscode.TextDocument,
    withHints: boolean,
  ): Promise<vscode.Diagnostic[] | undefined> {
    const { languageId, uri } = document;
    if (isTypeScriptLanguage(languageId)) {
      const checks: Check[] = ['syntactic', 'semantic'];
      if (withHints) checks.push('suggestion');
      let own = await check(answer, document, checks);
      const lacksModule = own?.some(({ code }) => code === CANNOT_FIND_MODULE);
      if (lacksModule && (await this.languages.freshness.reloadForNewFiles(answer))) {
        own = await check(answer, document, checks);
      }
      if (own) return [...own, ...(await this.lint(answer, document))];
      answer.doubt('not analysed', `${answer.path(uri)}: TypeScript's server is not answering`);
      if (addedAnalysers(languageId).length === 0) return undefined;
    }

    const setting = addedAnalysers(languageId).length === 0 && disablingSetting(document);
    if (setting && published(document).length === 0) {
      answer.doubt('not analysed', `${answer.path(uri)}: the setting ${setting} is off`);
      return undefined;
    }
    return this.withReport(answer, document, async (isReported) => {
      const found = published(document);
      if (found.length > 0) return found;
      if (isReported && (await this.languages.isServed(answer, document))) return found;
      const reason = this.languages.isClaimed(languageId)
        ? `no ${languageId} extension has reported on it`
        : `no extension analyses ${languageId}`;
      answer.doubt('not analysed', `${answer.path(uri)}: ${reason}`);
      return undefined;
    });
  }

  /** Runs `work` while the editor holds current diagnostics, from which fixes are derived. */
  async withDiagnostics<T>(
    answer: Answer,
    document: vscode.TextDocument,
    work: () => Promise<T>,
  ): Promise<T> {
    const expected =
      isTypeScriptLanguage(document.languageId) &&
      (await check(answer, document, ['syntactic', 'semantic', 'suggestion']));
    if (!expected) return this.withReport(answer, document, work);

    const isCurrent = (): boolean => arePublished(expected, published(document));
    if (isCurrent() && !this.isLinted(document)) return work();
    return this.languages.tabs.lend(document.uri, async () => {
      const { history } = this.languages;
      if (!(await until(history.onDidReport, isCurrent, REPORT_TIMEOUT_MS, answer.call.signal))) {
        answer.note(
          'incomplete',
          'the editor has not yet published the problems that fixes start from',
        );
      }
      await this.lint(answer, document);
      return work();
    });
  }

  /** What others than TypeScript say about a TypeScript document. */
  private async lint(answer: Answer, document: vscode.TextDocument): Promise<vscode.Diagnostic[]> {
    const foreign = (): vscode.Diagnostic[] =>
      published(document).filter(({ source }) => !isTypeScriptSource(source));
    if (!this.isLinted(document)) return foreign();
    this.triedForLinters.add(document.languageId);
    return this.languages.tabs.lend(document.uri, async () => {
      if (await this.awaitReport(answer, document, UNPROMISED_TIMEOUT_MS)) {
        await this.awaitQuiet(answer, document, QUIET_MS.added, 0);
      } else if (foreign().length > 0) {
        this.doubtReport(answer, document, 'it');
      }
      return foreign();
    });
  }

  private isLinted({ languageId }: vscode.TextDocument): boolean {
    const sources = [...(this.languages.history.sourcesOf(languageId) ?? [])];
    if (!sources.every(isTypeScriptSource)) return true;
    return !this.triedForLinters.has(languageId) && isLinterActive();
  }

  /** Runs `work` once a server has reported on the current text, or has had its time. */
  private withReport<T>(
    answer: Answer,
    document: vscode.TextDocument,
    work: (isReported: boolean) => Promise<T>,
  ): Promise<T> {
    const { languages } = this;
    const { history } = languages;
    const { languageId } = document;
    return this.languages.tabs.lend(document.uri, async () => {
      await languages.started(answer, document);
      // A server takes messages in order, so it has the current text once it answers this.
      const isAlive = await hasSymbols(answer, document);
      const heardAt = Date.now();
      const hasReported = history.sourcesOf(languageId) !== undefined;
      if (!isAlive && !hasReported) return work(false);

      const isPromised = hasReported && languages.isClaimed(languageId);
      const patience = isPromised ? REPORT_TIMEOUT_MS : UNPROMISED_TIMEOUT_MS;
      if (!(await this.awaitReport(answer, document, patience))) {
        if (published(document).length > 0) this.doubtReport(answer, document, 'it');
        return work(false);
      }
      const isBuiltIn = hasBuiltInServer(languageId) && addedAnalysers(languageId).length === 0;
      if (!isBuiltIn) await this.awaitKnockOn(answer, document);
      await this.awaitQuiet(answer, document, QUIET_MS[isBuiltIn ? 'builtIn' : 'added'], heardAt);
      return work(true);
    });
  }

  private awaitReport(answer: Answer, document: vscode.TextDocument, ms: number): Promise<boolean> {
    const changedAt = (): number => this.languages.history.of(document)?.changedAt ?? Infinity;
    return this.awaitReportAfter(answer, document, changedAt, ms);
  }

  /** A change to another file brings a new report only if it bears on this one. */
  private async awaitKnockOn(answer: Answer, document: vscode.TextDocument): Promise<void> {
    const family = familyOf(document.fileName);
    const changedAt = this.languages.history.lastChange(
      (file) => file !== document.fileName && family.isSource(file),
    );
    const patience = changedAt + UNPROMISED_TIMEOUT_MS - Date.now();
    if (await this.awaitReportAfter(answer, document, () => changedAt, patience)) return;
    if (Date.now() < changedAt + KNOCK_ON_MS) this.doubtReport(answer, document, 'another file');
  }

  private async awaitQuiet(
    answer: Answer,
    document: vscode.TextDocument,
    quietMs: number,
    notBefore: number,
  ): Promise<void> {
    const deadline = Date.now() + QUIET_MS.atMost;
    while (Date.now() < deadline) {
      const last = this.reportedAt(document);
      const patience = Math.max(last, notBefore) + quietMs - Date.now();
      if (!(await this.awaitReportAfter(answer, document, () => last, patience))) return;
    }
    answer.note('incomplete', `reports on ${answer.path(document.uri)} are still arriving`);
  }

  private awaitReportAfter(
    answer: Answer,
    document: vscode.TextDocument,
    time: () => number,
    ms: number,
  ): Promise<boolean> {
    const isNewer = (): boolean => this.reportedAt(document) > time();
    return until(this.languages.history.onDidReport, isNewer, ms, answer.call.signal);
  }

  private reportedAt(document: vscode.TextDocument): number {
    return this.languages.history.of(document)?.reportedAt ?? 0;
  }

  private doubtReport(answer: Answer, { uri }: vscode.TextDocument, changed: string): void {
    answer.note('may be stale', `no new report on ${answer.path(uri)} since ${changed} changed`);
  }
}

function published({ uri }: vscode.TextDocument): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(uri);
}

/** Whether TypeScript's published diagnostics are these. A setting may hide most suggestions. */
function arePublished(expected: vscode.Diagnostic[], all: vscode.Diagnostic[]): boolean {
  const keyOf = ({ range: { start }, code }: vscode.Diagnostic): string =>
    `${start.line} ${start.character} ${code}`;
  const actual = new Set(all.filter(({ source }) => isTypeScriptSource(source)).map(keyOf));
  const allowed = new Set(expected.map(keyOf));
  const required = expected.filter(
    ({ severity, tags }) => severity !== vscode.DiagnosticSeverity.Hint || tags?.length,
  );
  return (
    required.every((each) => actual.has(keyOf(each))) &&
    [...actual].every((key) => allowed.has(key))
  );
}
