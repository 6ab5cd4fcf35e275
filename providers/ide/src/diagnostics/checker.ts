import { Deadline, RecentMap, TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { DELAY_MS } from '../delays';
import type { DirectServer, OldTexts } from '../languages/adapter';
import { addedAnalysers, disablingSetting, hasBuiltInServer } from '../languages/extensions';
import {
  adapterOf,
  directServerFor,
  directServerOf,
  familyOf,
  languageOf,
  type Family,
} from '../languages/families';
import { awaitServers, type Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { loadedDocuments, reopen } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { tabsOf } from '../workspace/tabs';
import { ReportSources, type ReportSource } from './sources';

export interface Diagnosis {
  readonly found: readonly vscode.Diagnostic[];
  /** Why there may be more: each a reason that holds for many files alike. */
  readonly gaps: readonly string[];
  /** The file's language, if the gap is that nothing analyses it. */
  readonly uncovered?: string;
  readonly past?: Past;
}

/** A server's means of telling what problems a file would have with earlier texts. */
export interface Past {
  /** It is asked only where memory does not serve. */
  readonly isCostly?: boolean;
  /** Whether the problem is this server's, and not a linter's. */
  isOwn(problem: { readonly source?: string }): boolean;
  /** `undefined` if it cannot tell. */
  diagnose(texts: OldTexts): Promise<vscode.Diagnostic[] | undefined>;
}

export interface Depth {
  readonly withHints: boolean;
  /** Whether the linters beside a direct server are waited for. */
  readonly withLinters: boolean;
}

const MAX_TOLD = 1000;
const DROPPED = Symbol('dropped');

/** Gets a file's diagnostics for the text that it has now. */
export class Checker {
  private readonly sources: ReportSources;
  private readonly told = new RecentMap<string, true>(MAX_TOLD);

  constructor(private readonly languages: Languages) {
    this.sources = new ReportSources(languages.history);
  }

  async diagnose(
    result: ResultBuilder,
    document: vscode.TextDocument,
    depth: Depth,
  ): Promise<Diagnosis> {
    const { languageId, uri } = document;
    const direct = directServerOf(languageId);
    if (direct) {
      let own = await direct.diagnose(result, uri, depth.withHints);
      const { freshness } = this.languages;
      if (own?.some(direct.isMissingFile) && (await freshness.reloadForNewFiles(result, direct))) {
        own = await direct.diagnose(result, uri, depth.withHints);
      }
      const gaps = own ? [] : [`${direct.name} is not answering`];
      const past = pastOf(result, direct, document.fileName);
      if (!depth.withLinters) return { found: own ?? [], gaps, past };
      return this.withLinters(result, document, async (silent) => {
        const lint = published(document).filter((it) => !direct.isOwn(it));
        return { found: [...(own ?? []), ...lint], gaps: [...gaps, ...silent], past };
      });
    }
    const pulled = await this.pull(result, document);
    if (pulled) return pulled;
    const setting = addedAnalysers(languageId).length === 0 && disablingSetting(document);
    const finish = async (gaps: string[], uncovered?: string): Promise<Diagnosis> => ({
      found: published(document),
      gaps,
      uncovered,
    });
    if (setting) return finish([`the setting ${setting} is off`], languageId);
    const reported = await this.withReports(result, document, finish);
    // That check may be the one that showed us the way to the server.
    return reported.gaps.length > 0 ? reported : ((await this.pull(result, document)) ?? reported);
  }

  /** Spares loading a file whose project a direct server has. `undefined` where that cannot be done. */
  async compile(result: ResultBuilder, file: string, depth: Depth): Promise<Diagnosis | undefined> {
    const direct = directServerFor(file);
    if (!direct || this.languages.freshness.mayBeUnnoticed(file)) return undefined;
    const found = await direct.diagnose(result, file, depth.withHints);
    if (!found || found.some(direct.isMissingFile)) return undefined;
    return { found, gaps: [], past: pastOf(result, direct, file) };
  }

  /**
   * Has a server that checks whole projects do so, for these files of one family.
   * @returns Why problems may be missing, or `undefined` if each file needs a check of its own.
   */
  async checkProject(
    result: ResultBuilder,
    family: Family,
    files: readonly string[],
  ): Promise<string[] | undefined> {
    if (!family.checkProject || !files[0]) return undefined;
    const { languages } = this;
    const isOwn = ({ fileName }: vscode.TextDocument): boolean => files.includes(fileName);
    const sample =
      loadedDocuments().find(isOwn) ??
      (await languages.loadCurrent(result, vscode.Uri.file(files[0])));
    if (!(await languages.serversOf(result, sample))) return undefined;
    return family.checkProject(languages.asker(result), files);
  }

  /** True only the first time that it is asked for this agent and reason. */
  isNewsTo(agent: string, reason: string): boolean {
    const key = `${agent}\0${reason}`;
    const isNews = !this.told.has(key);
    this.told.set(key, true);
    return isNews;
  }

  /** What an all-clear rests on, where nothing proves it. */
  guessAbout({ isUnproven, name }: Family): string | undefined {
    const isAnalysed = this.languages.history.reportersOf(name).size > 0;
    if (!isUnproven || hasBuiltInServer(name) || name === 'plaintext' || !isAnalysed)
      return undefined;
    return `the ${name} server has gone quiet, but nothing proves that it has finished, or which files depend on these. The project's own checker can tell`;
  }

  /** The names of the linters that are known to cover the file. */
  lintersOf(fileName: string): string[] {
    const linters = this.sources.others({ fileName, languageId: languageOf(fileName) ?? '' });
    return linters.flatMap(({ name, isOwed }) => (isOwed ? name : []));
  }

  /** Runs `work` while the editor holds current diagnostics, from which fixes are derived. */
  async withDiagnostics<T>(
    result: ResultBuilder,
    document: vscode.TextDocument,
    work: () => Promise<T>,
  ): Promise<T> {
    const { history, tabs } = this.languages;
    const proceed = (gaps: readonly string[]): Promise<T> => {
      for (const gap of gaps) result.caveat('incomplete', `fixes may be missing: ${gap}`);
      return work();
    };
    const direct = directServerOf(document.languageId);
    const expected = await direct?.diagnose(result, document.uri, true);
    if (!direct || !expected) {
      const isExpected =
        this.languages.isClaimed(document.languageId) && !disablingSetting(document);
      return this.withReports(result, document, (gaps) => proceed(isExpected ? gaps : []));
    }

    const isCurrent = (): boolean => arePublished(direct, expected, published(document));
    if (isCurrent()) return this.withLinters(result, document, proceed);
    return tabs.lend(document.uri, async () => {
      if (!(await result.until(history.onDidReport, isCurrent, DELAY_MS.publish))) {
        result.caveat(
          'incomplete',
          'the editor has not yet published the problems that fixes start from',
        );
      }
      return this.withLinters(result, document, proceed);
    });
  }

  /** `undefined` where the server cannot be asked outright. */
  private async pull(
    result: ResultBuilder,
    document: vscode.TextDocument,
  ): Promise<Diagnosis | undefined> {
    const { uri, languageId, fileName } = document;
    const server = uri.scheme === 'file' ? this.languages.pulledServerOf(languageId) : undefined;
    const own = await server?.diagnose(result, uri);
    if (!server || !own) return undefined;
    const family = familyOf(fileName);
    const past: Past = {
      isCostly: true,
      isOwn: ({ source }) => own.some((it) => it.source === source),
      async diagnose(texts) {
        const files = [...texts].filter(
          ([it]) => family.isSource(it) || family.isConfiguration(it),
        );
        if (files.length === 0) return own;
        const canShow = files.every(([it]) => family.isSource(it) && stampOf(it));
        return canShow ? server.diagnoseBefore(result, uri, new Map(files)) : undefined;
      },
    };
    const { owner } = server.tap;
    const finish = async (gaps: string[]): Promise<Diagnosis> => {
      const shown = [...this.languages.history.reportersOf(languageId)].flatMap((it) =>
        (it.owner ?? owner) === owner ? it.on(uri) : [],
      );
      const lint = published(document).filter((it) => !shown.includes(it));
      return { found: [...own, ...lint], gaps, past };
    };
    return this.withLinters(result, document, finish, owner);
  }

  /** @param asked The extension whose server has been asked outright. */
  private async withLinters<T>(
    result: ResultBuilder,
    document: vscode.TextDocument,
    work: (gaps: string[]) => Promise<T>,
    asked?: string,
  ): Promise<T> {
    const { sources } = this;
    const linters = sources.others(
      document,
      asked ? sources.server(document, []) : undefined,
      asked,
    );
    if (!linters.some((linter) => this.sources.isWorthWaiting(linter, document))) {
      return work(this.gapsIn(result, document, linters));
    }
    return this.languages.tabs.lend(document.uri, async () => {
      await Promise.all(linters.map((it) => this.sources.awaitReport(result, it, document)));
      return work(this.gapsIn(result, document, linters));
    });
  }

  /** Runs `work` once every source has reported on the current text, or has had its time. */
  private async withReports<T>(
    result: ResultBuilder,
    document: vscode.TextDocument,
    work: (gaps: string[], uncovered?: string) => Promise<T>,
    isSecondTry = false,
  ): Promise<T> {
    const { languages, sources } = this;
    const { languageId, uri } = document;
    const isBuiltIn = hasBuiltInServer(languageId) && addedAnalysers(languageId).length === 0;
    // Before it has a tab: that starts a request, and clients do not recover from its cancellation.
    if (isSecondTry || (!isBuiltIn && this.isOutdated(document)))
      await this.reopen(result, document);
    // The tab makes the client ask for problems, and we must be listening to it by then.
    if (adapterOf(languageId).answersPulls && languages.isClaimed(languageId))
      await languages.serversOf(result, document);
    const lend = <R>(task: () => Promise<R>): Promise<R> =>
      adapterOf(languageId).needsNoTab ? task() : languages.tabs.lend(uri, task);
    const worked = await lend(async () => {
      const hasReported = (): boolean =>
        sources.hasReported(sources.server(document, []), document);
      const servers = isBuiltIn ? [] : await languages.serversOf(result, document, hasReported);
      if (!servers && !hasReported()) {
        this.gapsIn(result, document, [sources.server(document, [])]);
        if (!languages.isClaimed(languageId))
          return work([`no extension analyses ${languageId}`], languageId);
        const advice = 'Its output channel in the editor may say why';
        return work([`no ${languageId} language server answers. ${advice}`]);
      }
      const adapter = adapterOf(languageId);
      await adapter.flush?.(languages.asker(result), document);
      const heardAt = performance.now();

      const server = sources.server(document, servers ?? []);
      const all = [server, ...sources.others(document, server)];
      const reports = Promise.all(all.map((it) => sources.awaitReport(result, it, document)));
      const isLate = !isSecondTry && (await within(reports, DELAY_MS.lateReport)) === TIMED_OUT;
      if (isLate && sources.mayHaveDropped(server, document)) return DROPPED;
      // A client may fail to ask for a tab that came back at once. An answer shows that the server is idle.
      const mayBeUnasked = isLate && languages.history.of(document).wasWithdrawn;
      if (mayBeUnasked && (await languages.serversOf(result, document)) && !hasReported())
        return DROPPED;
      await reports;
      const heard = all.filter((it) => sources.hasReported(it, document));
      if (!adapter.flush && !adapter.needsReopening)
        await this.awaitSecondReport(result, document, heardAt);
      const quietMs = DELAY_MS.quiet[isBuiltIn ? 'builtIn' : 'added'];
      if (!adapter.reportsOnce) await this.awaitQuiet(result, document, quietMs, heardAt);
      // A client that asks again takes its report back meanwhile.
      await Promise.all(heard.map((it) => sources.awaitReport(result, it, document)));
      return work(this.gapsIn(result, document, all));
    });
    return worked === DROPPED ? this.withReports(result, document, work, true) : worked;
  }

  /** Some servers check a file again only when it is opened or edited itself. */
  private isOutdated(document: vscode.TextDocument): boolean {
    const { freshness, history } = this.languages;
    const { fileName, uri } = document;
    const { wasWithdrawn, reports } = history.of(document);
    // Such a client asks afresh for each new tab.
    if (wasWithdrawn && reports.size === 0 && tabsOf(uri).length === 0) return false;
    const family = familyOf(fileName);
    const changedAt = freshness.lastChange(family, family.needsReopening ? undefined : fileName);
    return changedAt > history.of(document).openedAt;
  }

  private async reopen(result: ResultBuilder, document: vscode.TextDocument): Promise<void> {
    if (document.uri.scheme !== 'file') return;
    const { languages } = this;
    // To answer, a server would first finish the very check that the reopening repeats.
    const known =
      adapterOf(document.languageId).needsReopening && languages.lastServersOf(document);
    const servers = known || (await languages.serversOf(result, document, () => true));
    if (servers) await reopen(document, () => awaitServers(result, servers));
  }

  private gapsIn(
    result: ResultBuilder,
    document: vscode.TextDocument,
    sources: readonly ReportSource[],
  ): string[] {
    if (document.isClosed) return ['the editor unloaded it meanwhile'];
    const silent = sources.filter((source) => !this.sources.hasReported(source, document));
    for (const { name } of silent.filter((source) => this.sources.isBehind(source, document))) {
      result.caveat(
        'may be stale',
        `${name} has not reported on ${result.path(document.uri)} since it changed`,
      );
    }
    return silent.filter(({ isOwed }) => isOwed).map(({ name }) => `${name} has not reported`);
  }

  /** Where the first may predate the document's opening. A server need not send another. */
  private async awaitSecondReport(
    result: ResultBuilder,
    document: vscode.TextDocument,
    heardAt: number,
  ): Promise<void> {
    const { history } = this.languages;
    const acknowledgedAt = (history.of(document).acknowledgedAt ??= heardAt);
    const patience = acknowledgedAt + DELAY_MS.possibleReport - performance.now();
    const isSure = (): boolean => !history.mayHaveCrossed(document);
    await result.until(history.onDidReport, isSure, patience);
  }

  private async awaitQuiet(
    result: ResultBuilder,
    document: vscode.TextDocument,
    quietMs: number,
    notBefore: number,
  ): Promise<void> {
    const { history } = this.languages;
    const reportedAt = (): number =>
      Math.max(0, ...history.currentReports(document).map(({ at }) => at));
    const deadline = new Deadline(DELAY_MS.quiet.atMost);
    while (!deadline.isOver) {
      const last = reportedAt();
      const patience = Math.max(last, notBefore) + quietMs - performance.now();
      if (!(await result.until(history.onDidReport, () => reportedAt() > last, patience))) return;
    }
    result.caveat('incomplete', `reports on ${result.path(document.uri)} are still arriving`);
  }
}

function pastOf(result: ResultBuilder, server: DirectServer, file: string): Past {
  return {
    get isCostly() {
      return server.isPastCostly();
    },
    isOwn: server.isOwn,
    diagnose: (texts) => server.diagnoseBefore(result, file, texts),
  };
}

function published({ uri }: vscode.TextDocument): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(uri);
}

/** Whether the server's published diagnostics are these. A setting may hide most suggestions. */
function arePublished(
  server: DirectServer,
  expected: vscode.Diagnostic[],
  all: vscode.Diagnostic[],
): boolean {
  const keyOf = ({ range: { start }, code }: vscode.Diagnostic): string =>
    `${start.line} ${start.character} ${code}`;
  const actual = new Set(all.filter(server.isOwn).map(keyOf));
  const allowed = new Set(expected.map(keyOf));
  const required = expected.filter(
    ({ severity, tags }) => severity !== vscode.DiagnosticSeverity.Hint || tags?.length,
  );
  return (
    required.every((each) => actual.has(keyOf(each))) &&
    [...actual].every((key) => allowed.has(key))
  );
}
