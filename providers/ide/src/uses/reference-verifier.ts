import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { DELAY_MS } from '../delays';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import type { Languages } from '../languages/languages';
import { symbolSupportOf, type BuiltTypes, type SymbolSupport } from '../languages/symbol-support';
import type { ResultBuilder } from '../result-builder';
import { findPlaces, keyOf, type FilePosition } from '../symbols/places';
import { loadedDocument } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { isSamePlace, qualifiedNameAt } from './definitions';
import { covers, type Mention } from './mentions';
import type { FileMentions, SymbolMentions } from './symbol-mentions';

/** Puts the question to the server. A finding with an `end` is checked against the text. */
export type ServerQuery<T extends FilePosition> = (origin: FilePosition) => Promise<T[]>;

export interface Verification<T> {
  readonly findings: T[];
  /** Uses that the server leaves out, though their definition is this symbol. */
  readonly added: FilePosition[];
  /** Mentions that lead nowhere. */
  readonly unsettled: FilePosition[];
  /** Files that there was no time for. */
  readonly unreached: string[];
}

type Verdict = 'use' | 'other' | 'unknown';

/**
 * Checks a server's answer against the text. For each mention that the answer lacks, its
 * file is loaded, the server is asked again, and if it is still lacking, its definition decides.
 */
export class ReferenceVerifier<T extends FilePosition> {
  /** By real path: the latest answer that reached the file. */
  private readonly findings = new Map<string, T[]>();
  private readonly verdicts = new Map<Mention, Verdict>();
  private readonly visited = new Set<string>();
  private readonly searched = new Set<string>();
  private readonly support: SymbolSupport;
  private askedAt = 0;

  constructor(
    private readonly result: ResultBuilder,
    private readonly languages: Languages,
    private readonly symbol: SymbolMentions,
    private readonly query: ServerQuery<T>,
  ) {
    this.support = symbolSupportOf(symbol.family);
  }

  async run(first: T[], askedAt: number): Promise<Verification<T>> {
    const deadline = this.result.startedAt + DELAY_MS.call;
    this.merge(first, []);
    this.askedAt = askedAt;
    if (this.symbol.builtDeclarations.length > 0) await this.ask([]);
    let open = await this.disputedFiles();
    while (open.length > 0 && Date.now() < deadline) {
      const done = this.visited.size;
      const message = `Checking the files that mention ${this.symbol.word}`;
      this.result.call.progress({ message, done, total: done + open.length });
      await this.visit(open.slice(0, LOADS_AT_ONCE), open.length > LOADS_AT_ONCE);
      open = await this.disputedFiles();
    }

    const having = (verdict: Verdict): FilePosition[] =>
      [...this.symbol.byFile].flatMap(([real, inFile]) =>
        this.unmatchedMentions(real)
          .filter((mention) => this.verdicts.get(mention) === verdict)
          .map((mention) => placeOf(inFile, mention)),
      );
    return {
      findings: [...this.findings.values()].flat(),
      added: having('use'),
      unsettled: having('unknown'),
      unreached: open.map((real) => this.spellingOf(real)),
    };
  }

  /** The files on which the answer and the text disagree, those never loaded first. */
  private async disputedFiles(): Promise<string[]> {
    const { byFile } = this.symbol;
    const files = [...new Set([...byFile.keys(), ...this.findings.keys()])].filter(
      (real) =>
        !this.visited.has(real) &&
        (this.unmatchedMentions(real).length > 0 || this.isOutOfSync(real)),
    );
    const isSearched = await inBatches(files, AT_ONCE.cheapQuestions, (real) =>
      this.wasSearched(real),
    );
    const searchedFiles = files.filter((_, index) => isSearched[index]);
    // Another call may have loaded their project only after the question.
    if (searchedFiles.length > 0 && this.languages.history.openedAt > this.askedAt)
      await this.ask([]);
    for (const real of searchedFiles) {
      for (const mention of this.unmatchedMentions(real)) byFile.get(real)!.ruledOut.add(mention);
    }
    const rank = (real: string): number => Number(byFile.get(real)?.wasLoaded ?? false);
    return files.filter((_, index) => !isSearched[index]).sort((a, b) => rank(a) - rank(b));
  }

  private unmatchedMentions(real: string): Mention[] {
    const inFile = this.symbol.byFile.get(real);
    const findings = this.findings.get(real) ?? [];
    const isFound = (mention: Mention): boolean =>
      findings.some((finding) => this.standsFor(finding, mention));
    return inFile?.mentions.filter((it) => !inFile.ruledOut.has(it) && !isFound(it)) ?? [];
  }

  /** The answer points where the name is not: the server has other text, or this is an alias. */
  private isOutOfSync(real: string): boolean {
    const inFile = this.symbol.byFile.get(real);
    const findings = this.findings.get(real) ?? [];
    if (inFile?.wasLoaded || findings[0]?.uri.scheme !== 'file') return false;
    if (loadedDocument(findings[0].uri)) return false;
    // A file that the search passes over has no mentions to compare with.
    if (!inFile) return this.languages.freshness.mayBeUnnoticed(real);
    return findings.some(
      (finding) => finding.end && !inFile.mentions.some((it) => this.standsFor(finding, it)),
    );
  }

  private standsFor({ position, end }: FilePosition, mention: Mention): boolean {
    return end !== undefined && covers({ start: position, end }, mention, this.symbol.word);
  }

  /** Some servers can tell that they have searched a file, which spares loading it. */
  private async wasSearched(real: string): Promise<boolean> {
    const { hasRead, builtTypes } = this.support;
    if (!hasRead) return false;
    // An import that cannot be resolved is missed by a search too.
    if (this.unmatchedMentions(real).some(({ isImported }) => isImported)) return false;
    if (this.searched.has(real)) return true;
    const file = this.spellingOf(real);
    // Another package may know the symbol only by its built types.
    const [definition] = this.symbol.definitions;
    if (!definition || builtTypes?.isBuilt(definition.uri.path)) return false;
    const home = this.symbol.realPathOf(definition.uri);
    if (builtTypes?.packageOf(real) !== builtTypes?.packageOf(home)) return false;
    if (this.isOutOfSync(real) || this.languages.freshness.mayBeUnnoticed(file)) return false;
    if (!(await hasRead(this.result, file))) return false;
    this.searched.add(real);
    return true;
  }

  private async visit(files: readonly string[], areThereMore: boolean): Promise<void> {
    const { result, symbol } = this;
    for (const real of files) this.visited.add(real);
    const spellings = files.map((real) => this.spellingOf(real));
    await this.languages.introduce(result, spellings);
    await this.ask(files);

    const { length: builtCount } = symbol.builtDeclarations;
    const namesakes = new Map<string, FilePosition>();
    const cases = files.flatMap((real) => {
      const inFile = symbol.byFile.get(real);
      if (inFile) inFile.wasLoaded = true;
      return this.unmatchedMentions(real).map((mention) => ({ inFile: inFile!, mention }));
    });
    const leads = await inBatches(cases, AT_ONCE.questions, async (each) => {
      const place = placeOf(each.inFile, each.mention);
      const targets = await findPlaces(result, 'Definition', place).catch(() => []);
      return { ...each, place, targets };
    });
    // Those questions made the server read the files, and so perhaps a definition that it lacked.
    if (leads.length > 0 && !this.support.hasRead) {
      await this.ask(files);
      await symbol.updateDefinitions(result);
    }
    const lacking = new Set(files.flatMap((real) => this.unmatchedMentions(real)));
    await inBatches(leads, AT_ONCE.questions, async ({ inFile, mention, place, targets }) => {
      if (!lacking.has(mention)) return;
      const verdict = await this.judge(inFile, mention, targets);
      this.verdicts.set(mention, verdict);
      if (verdict !== 'other') return;
      inFile.ruledOut.add(mention);
      const far = targets.find(({ uri }) => uri.path !== place.uri.path);
      if (far) namesakes.set(keyOf(far), place);
    });
    result.call.signal.throwIfAborted();
    if (symbol.builtDeclarations.length > builtCount) await this.ask(files);
    if (areThereMore) await this.ruleOutUsesOf(namesakes);
  }

  private async judge(
    inFile: FileMentions,
    mention: Mention,
    targets: FilePosition[],
  ): Promise<Verdict> {
    const { definitions, builtDeclarations } = this.symbol;
    const place = placeOf(inFile, mention);
    const isOurs = (target: FilePosition): boolean =>
      [...definitions, ...builtDeclarations].some((it) => isSamePlace(it, target));
    if (targets.some(isOurs)) return 'use';
    if (targets.length === 0) return mention.setting === 'code' ? 'unknown' : 'other';
    // With no definition of our own, nothing can be told from one.
    if (definitions.length === 0) return 'unknown';
    // Some servers lead to the import itself where they cannot find the module.
    const isDeadEnd = (target: FilePosition): boolean =>
      inFile.mentions.some((it) => it.isImported && isSamePlace(placeOf(inFile, it), target));
    const { stopsAtImports, builtTypes } = this.support;
    if (stopsAtImports && targets.every(isDeadEnd)) return 'unknown';
    return builtTypes ? this.judgeBuiltTypes(builtTypes, place, targets[0]!) : 'other';
  }

  private async judgeBuiltTypes(
    { isBuilt, packageOf, sourceOf }: BuiltTypes,
    place: FilePosition,
    target: FilePosition,
  ): Promise<Verdict> {
    const { result, symbol } = this;
    const definition = symbol.definitions[0]!;
    const [ours, theirs] = [symbol.realPathOf(definition.uri), symbol.realPathOf(target.uri)];
    const root = packageOf(ours);
    if (isBuilt(ours) === isBuilt(theirs)) return 'other';
    if (!root || root !== packageOf(theirs)) return 'other';

    const [built, source] = isBuilt(ours) ? [ours, theirs] : [theirs, ours];
    const builtFrom = sourceOf(built, root, [...symbol.byFile.keys()]);
    if (builtFrom && builtFrom !== source) return 'other';
    const names = await Promise.all(
      [definition, target].map((each) => qualifiedNameAt(result, each)),
    );
    if (names[0] !== names[1]) return 'other';
    // A bundler's output does not show which source it came from.
    const isBesideSource = packageOf(symbol.realPathOf(place.uri)) === root && ours === source;
    if (!builtFrom) return isBesideSource ? 'other' : 'unknown';
    if (!symbol.builtDeclarations.some((built) => isSamePlace(built, target)))
      symbol.builtDeclarations.push(target);
    return 'use';
  }

  /** One question rules out all the uses of another symbol, in files that then need no loading. */
  private async ruleOutUsesOf(namesakes: ReadonlyMap<string, FilePosition>): Promise<void> {
    const { result, symbol } = this;
    for (const [key, place] of namesakes) {
      if (symbol.namesakes.has(key)) continue;
      symbol.namesakes.add(key);
      for (const use of await findPlaces(result, 'Reference', place)) {
        const inFile = symbol.byFile.get(symbol.realPathOf(use.uri));
        const held = inFile?.mentions.filter((mention) => this.standsFor(use, mention));
        if (held?.length === 1 && !this.verdicts.has(held[0]!)) inFile!.ruledOut.add(held[0]!);
      }
    }
  }

  /** @param loaded The files for which this answer is the last word, also if it leaves them out. */
  private async ask(loaded: readonly string[]): Promise<void> {
    const origins = [this.symbol.origin, ...this.symbol.builtDeclarations];
    const files = origins.map(({ uri }) => uri.fsPath);
    await this.languages.introduce(this.result, files);
    this.askedAt = performance.now();
    const findings: T[][] = [];
    for (const origin of origins) findings.push(await this.query(origin));
    this.merge(findings.flat(), loaded);
  }

  private merge(findings: readonly T[], loaded: readonly string[]): void {
    const byFile = new Map<string, T[]>(loaded.map((real) => [real, []]));
    for (const finding of findings) {
      const real =
        finding.uri.scheme === 'file' ? this.symbol.realPathOf(finding.uri) : `${finding.uri}`;
      if (!byFile.has(real)) byFile.set(real, []);
      byFile.get(real)!.push(finding);
    }
    for (const [real, own] of byFile) {
      // An index can outlive a file.
      const isGone =
        own[0]?.uri.scheme === 'file' && !this.symbol.byFile.has(real) && !stampOf(real);
      if (!isGone) this.findings.set(real, own);
    }
  }

  private spellingOf(real: string): string {
    return this.symbol.byFile.get(real)?.file ?? this.findings.get(real)?.[0]?.uri.fsPath ?? real;
  }
}

function placeOf({ file }: FileMentions, { line, character }: Mention): FilePosition {
  return { uri: vscode.Uri.file(file), position: { line, character } };
}
