import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { inBatches } from '../batches';
import type { Languages } from '../languages/languages';
import { isInLoadedProject, isTypeScriptLanguage } from '../internals/tsserver';
import { TYPESCRIPT } from '../languages/families';
import { findPlaces, type Place } from '../navigation/places';
import { loadedDocument } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { isDeclarationFile, packageOf, sourceOf } from './built-types';
import type { Dossier, Witness } from './dossier';
import { covers, type Mention } from './mentions';
import { definitionsAt, isSamePlace, qualifiedNameAt } from './subject';

/** Puts the question to the server. A finding with an `end` is checked against the text. */
export type Question<T extends Place> = (origin: Place) => Promise<T[]>;

export interface Outcome<T> {
  readonly findings: T[];
  /** Uses that the server leaves out, though their definition is this symbol. */
  readonly added: Place[];
  /** Mentions that lead nowhere. */
  readonly unsettled: Place[];
  /** Files that there was no time for. */
  readonly unreached: string[];
}

type Verdict = 'use' | 'other' | 'unknown';

/** The editor keeps 50 documents loaded for extensions, and drops the oldest. */
const FILES_AT_ONCE = 20;
const QUESTIONS_AT_ONCE = 20;
/** From the call's start, so that it ends before the least patient clients give up. */
const TIMEOUT_MS = 50_000;

/**
 * Checks a server's answer against the text. Each mention that the answer lacks is a suspect: its
 * file is loaded, the server is asked again, and if it is still lacking, its definition decides.
 */
export class Inquiry<T extends Place> {
  /** By real path: the latest answer that reached the file. */
  private readonly findings = new Map<string, T[]>();
  private readonly verdicts = new Map<Mention, Verdict>();
  private readonly visited = new Set<string>();
  private readonly vouchedFor = new Set<string>();
  private askedAt = 0;

  constructor(
    private readonly answer: Answer,
    private readonly languages: Languages,
    private readonly dossier: Dossier,
    private readonly question: Question<T>,
  ) {}

  async run(first: T[], askedAt: number): Promise<Outcome<T>> {
    const deadline = this.answer.startedAt + TIMEOUT_MS;
    this.merge(first, []);
    this.askedAt = askedAt;
    if (this.dossier.twins.length > 0) await this.ask([]);
    let open = await this.openFiles();
    while (open.length > 0 && Date.now() < deadline) {
      const done = this.visited.size;
      const message = `Checking the files that mention ${this.dossier.word}`;
      this.answer.call.progress({ message, done, total: done + open.length });
      await this.visit(open.slice(0, FILES_AT_ONCE), open.length > FILES_AT_ONCE);
      open = await this.openFiles();
    }

    const having = (verdict: Verdict): Place[] =>
      [...this.dossier.witnesses].flatMap(([real, witness]) =>
        this.suspects(real)
          .filter((mention) => this.verdicts.get(mention) === verdict)
          .map((mention) => placeOf(witness, mention)),
      );
    return {
      findings: [...this.findings.values()].flat(),
      added: having('use'),
      unsettled: having('unknown'),
      unreached: open.map((real) => this.spellingOf(real)),
    };
  }

  /** The files on which the answer and the text disagree, those never loaded first. */
  private async openFiles(): Promise<string[]> {
    const { witnesses } = this.dossier;
    const files = [...new Set([...witnesses.keys(), ...this.findings.keys()])].filter(
      (real) => !this.visited.has(real) && (this.suspects(real).length > 0 || this.isAstray(real)),
    );
    const isVouched = await inBatches(files, 50, (real) => this.isVouchedFor(real));
    const vouched = files.filter((_, index) => isVouched[index]);
    // Another call may have loaded their project only after the question.
    if (vouched.length > 0 && this.languages.history.openedAt > this.askedAt) await this.ask([]);
    for (const real of vouched) {
      for (const mention of this.suspects(real)) witnesses.get(real)!.cleared.add(mention);
    }
    const rank = (real: string): number => Number(witnesses.get(real)?.isHeard ?? false);
    return files.filter((_, index) => !isVouched[index]).sort((a, b) => rank(a) - rank(b));
  }

  private suspects(real: string): Mention[] {
    const witness = this.dossier.witnesses.get(real);
    const findings = this.findings.get(real) ?? [];
    const isFound = (mention: Mention): boolean =>
      findings.some((finding) => this.standsFor(finding, mention));
    return witness?.mentions.filter((it) => !witness.cleared.has(it) && !isFound(it)) ?? [];
  }

  /** The answer points where the name is not: the server has other text, or this is an alias. */
  private isAstray(real: string): boolean {
    const witness = this.dossier.witnesses.get(real);
    const findings = this.findings.get(real) ?? [];
    if (witness?.isHeard || findings[0]?.uri.scheme !== 'file') return false;
    if (loadedDocument(findings[0].uri)) return false;
    // A file that the search passes over has no mentions to compare with.
    if (!witness) return this.languages.freshness.mayBeUnheard(real);
    return findings.some(
      (finding) => finding.end && !witness.mentions.some((it) => this.standsFor(finding, it)),
    );
  }

  private standsFor({ position, end }: Place, mention: Mention): boolean {
    return end !== undefined && covers({ start: position, end }, mention, this.dossier.word);
  }

  /** TypeScript can tell that it has searched a file, which spares loading it. */
  private async isVouchedFor(real: string): Promise<boolean> {
    if (!this.isTypeScriptAsked) return false;
    // An import that cannot be resolved is missed by a search too.
    if (this.suspects(real).some(({ isImported }) => isImported)) return false;
    if (this.vouchedFor.has(real)) return true;
    const file = this.spellingOf(real);
    // Another package may know the symbol only by its built types.
    const [home] = this.dossier.homes;
    if (!home || isDeclarationFile(home.uri.path)) return false;
    if (packageOf(real) !== packageOf(this.dossier.realPathOf(home.uri))) return false;
    if (this.isAstray(real) || this.languages.freshness.mayBeUnheard(file)) return false;
    if (!(await isInLoadedProject(this.answer, file))) return false;
    this.vouchedFor.add(real);
    return true;
  }

  private async visit(files: readonly string[], areThereMore: boolean): Promise<void> {
    const { answer, dossier } = this;
    for (const real of files) this.visited.add(real);
    await this.languages.introduce(
      answer,
      files.map((real) => this.spellingOf(real)),
    );
    await this.ask(files);

    const { length: twinCount } = dossier.twins;
    const namesakes = new Map<string, Place>();
    const cases = files.flatMap((real) => {
      const witness = dossier.witnesses.get(real);
      if (witness) witness.isHeard = true;
      return this.suspects(real).map((mention) => ({ witness: witness!, mention }));
    });
    const leads = await inBatches(cases, QUESTIONS_AT_ONCE, async (each) => {
      const place = placeOf(each.witness, each.mention);
      return { ...each, place, targets: await definitionsAt(answer, place).catch(() => []) };
    });
    // Those questions made the server read the files, and so perhaps a definition that it lacked.
    if (leads.length > 0 && !this.isTypeScriptAsked) {
      await this.ask(files);
      await dossier.findHomes(answer);
    }
    const lacking = new Set(files.flatMap((real) => this.suspects(real)));
    await inBatches(leads, QUESTIONS_AT_ONCE, async ({ witness, mention, place, targets }) => {
      if (!lacking.has(mention)) return;
      const verdict = await this.judge(witness, mention, targets);
      this.verdicts.set(mention, verdict);
      if (verdict !== 'other') return;
      witness.cleared.add(mention);
      const far = targets.find(({ uri }) => uri.path !== place.uri.path);
      if (far) namesakes.set(`${far.uri} ${far.position.line} ${far.position.character}`, place);
    });
    answer.call.signal.throwIfAborted();
    if (dossier.twins.length > twinCount) await this.ask(files);
    if (areThereMore) await this.clearUsesOf(namesakes);
  }

  private async judge(witness: Witness, mention: Mention, targets: Place[]): Promise<Verdict> {
    const { homes, twins } = this.dossier;
    const place = placeOf(witness, mention);
    const isOurs = (target: Place): boolean =>
      [...homes, ...twins].some((it) => isSamePlace(it, target));
    if (targets.some(isOurs)) return 'use';
    if (targets.length === 0) return mention.setting === 'code' ? 'unknown' : 'other';
    // With no definition of our own, nothing can be told from one.
    if (homes.length === 0) return 'unknown';
    // TypeScript leads to the import itself where it cannot find the module.
    const isDeadEnd = (target: Place): boolean =>
      witness.mentions.some((it) => it.isImported && isSamePlace(placeOf(witness, it), target));
    if (this.dossier.family !== TYPESCRIPT) return 'other';
    return targets.every(isDeadEnd) ? 'unknown' : this.judgeBuiltTypes(place, targets[0]!);
  }

  private async judgeBuiltTypes(place: Place, target: Place): Promise<Verdict> {
    const { answer, dossier } = this;
    const home = dossier.homes[0]!;
    const [ours, theirs] = [dossier.realPathOf(home.uri), dossier.realPathOf(target.uri)];
    const root = packageOf(ours);
    if (isDeclarationFile(ours) === isDeclarationFile(theirs)) return 'other';
    if (!root || root !== packageOf(theirs)) return 'other';

    const [built, source] = isDeclarationFile(ours) ? [ours, theirs] : [theirs, ours];
    const builtFrom = sourceOf(built, root, [...dossier.witnesses.keys()]);
    if (builtFrom && builtFrom !== source) return 'other';
    const names = await Promise.all([home, target].map((each) => qualifiedNameAt(answer, each)));
    if (names[0] !== names[1]) return 'other';
    // A bundler's output does not show which source it came from.
    if (!builtFrom)
      return packageOf(dossier.realPathOf(place.uri)) === root && ours === source
        ? 'other'
        : 'unknown';
    if (!dossier.twins.some((twin) => isSamePlace(twin, target))) dossier.twins.push(target);
    return 'use';
  }

  /** One question clears all the uses of another symbol, in files that then need no loading. */
  private async clearUsesOf(namesakes: ReadonlyMap<string, Place>): Promise<void> {
    const { answer, dossier } = this;
    for (const [key, { uri, position }] of namesakes) {
      if (dossier.namesakes.has(key)) continue;
      dossier.namesakes.add(key);
      for (const use of await findPlaces(
        answer,
        'vscode.executeReferenceProvider',
        uri,
        position,
      )) {
        const witness = dossier.witnesses.get(dossier.realPathOf(use.uri));
        const held = witness?.mentions.filter((mention) => this.standsFor(use, mention));
        if (held?.length === 1 && !this.verdicts.has(held[0]!)) witness!.cleared.add(held[0]!);
      }
    }
  }

  /** @param loaded The files for which this answer is the last word, also if it leaves them out. */
  private async ask(loaded: readonly string[]): Promise<void> {
    const origins = [this.dossier.origin, ...this.dossier.twins];
    await this.languages.introduce(
      this.answer,
      origins.map(({ uri }) => uri.fsPath),
    );
    this.askedAt = performance.now();
    const findings: T[][] = [];
    for (const origin of origins) findings.push(await this.question(origin));
    this.merge(findings.flat(), loaded);
  }

  private merge(findings: readonly T[], loaded: readonly string[]): void {
    const byFile = new Map<string, T[]>(loaded.map((real) => [real, []]));
    for (const finding of findings) {
      const real =
        finding.uri.scheme === 'file' ? this.dossier.realPathOf(finding.uri) : `${finding.uri}`;
      byFile
        .set(real, byFile.get(real) ?? [])
        .get(real)!
        .push(finding);
    }
    for (const [real, own] of byFile) {
      // An index can outlive a file.
      const isGone =
        own[0]?.uri.scheme === 'file' && !this.dossier.witnesses.has(real) && !stampOf(real);
      if (!isGone) this.findings.set(real, own);
    }
  }

  private get isTypeScriptAsked(): boolean {
    return this.dossier.family === TYPESCRIPT && isTypeScriptLanguage('typescript');
  }

  private spellingOf(real: string): string {
    return (
      this.dossier.witnesses.get(real)?.file ?? this.findings.get(real)?.[0]?.uri.fsPath ?? real
    );
  }
}

function placeOf({ file }: Witness, { line, character }: Mention): Place {
  return { uri: vscode.Uri.file(file), position: { line, character } };
}
