import { readFile, stat } from 'node:fs/promises';
import { AT_ONCE, inBatches } from '../batches';
import { changedNames, NameSpread, type SourceText } from '../dependents/changed-names';
import { declarationsIn, wordsIn } from '../dependents/declarations';
import { dependentsOf, sourcesAround } from '../dependents/dependents';
import { digestOf, type Sources } from '../dependents/source-index';
import type { OldTexts } from '../languages/adapter';
import { codeOf } from '../languages/code-text';
import { byFamily, familyOf, type Family } from '../languages/families';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { stampOf } from '../workspace/stamp';
import type { Problem } from './problems';

const MAX_TEXT_BYTES = 10 * 1024 * 1024;

/** How closely a file is tied to a change, and so how soon it is checked. */
export const RANK = {
  edited: 0,
  /** It mentions a changed name. */
  mentions: 1,
  /** It mentions one whose type may be inferred from a changed one. */
  infers: 2,
  imports: 3,
};

/** Some files' texts before and after, and what the difference can reach. */
export class Change {
  /** The files to check, by `RANK`. */
  readonly reach = new Map<string, number>();
  /** Each family's files just after the change. */
  readonly sources = new Map<string, Sources>();
  private readonly names = new Set<string>();
  /** Those of the names that show an error to be the change's, by where they stand. */
  private readonly telling = { inLine: new Set<string>(), inMessage: new Set<string>() };
  private readonly owners: string[] = [];
  /** The files whose code has changed. */
  private readonly altered: string[] = [];
  private dependents: readonly string[] = [];
  private readonly recounts = new Map<string, ReadonlySet<string>>();
  private spreading?: Promise<NameSpread>;
  private isWhole = false;

  /** @param unknown Those of the files whose earlier text nobody saw. */
  constructor(
    readonly before: OldTexts,
    readonly after: OldTexts,
    readonly unknown: ReadonlySet<string> = new Set(),
  ) {
    for (const [file, text] of after) if (text !== undefined) this.reach.set(file, RANK.edited);
  }

  /** Finds the files that it reaches. A change to comments alone reaches none. */
  async trace(result: ResultBuilder, languages: Languages): Promise<void> {
    const { altered } = this;
    const importers = new Set<string>();
    for (const [family, files] of byFamily([...this.after.keys()])) {
      await this.noteSources(result, family, files[0]!);
      for (const file of files) {
        const [before, after] = [this.before.get(file), this.after.get(file)];
        const [was, is] = [before, after].map(
          (it) => it !== undefined && digestOf(it, family.syntax),
        );
        if (was === is && !this.unknown.has(file)) continue;
        altered.push(file);
        const { names, lost, owners, isWhole, isModule } = changedNames(
          file,
          before,
          after,
          family.syntax,
        );
        const graph =
          (isModule || isWhole) && family.importRules && this.sources.get(family.name)?.graph();
        for (const importer of graph ? graph.usersOf([file]) : []) importers.add(importer);
        this.owners.push(...new Set(owners));
        for (const name of names) this.names.add(name);
        for (const name of lost ? [lost.module] : names) this.telling.inLine.add(name);
        for (const name of lost ? [lost.module, ...lost.names] : names)
          this.telling.inMessage.add(name);
        this.isWhole ||= isWhole || !family.syntax.prose || (this.unknown.has(file) && !after);
      }
    }
    const dependents = await dependentsOf(result, languages, altered, this.before);
    this.dependents = dependents;
    for (const [family, files] of byFamily(dependents)) {
      await this.noteSources(result, family, files[0]!);
      // A server that checks whole projects has every file's problems at once.
      const spread = family.checkProject ? undefined : await this.spread();
      for (const file of files.filter((it) => !this.reach.has(it))) {
        const steps = !spread || importers.has(file) ? 0 : spread.steps.get(file);
        const isInferred = steps !== undefined || this.isWhole || spread?.isCut;
        this.reach.set(file, steps === 0 ? RANK.mentions : isInferred ? RANK.infers : RANK.imports);
      }
    }
  }

  /**
   * Whether the problem is on a changed line, or its line or message has a changed name. All of a
   * deleted file's names have changed, so few of them count.
   */
  touches({ file, lineText, message }: Problem): boolean {
    const isWritten = this.after.has(file) && !this.before.get(file)?.includes(lineText);
    const { inLine, inMessage } = this.telling;
    const [shown, said] = [wordsIn(lineText), wordsIn(message)];
    // Such as a variable that is no longer declared, or an import that is no longer used.
    const isRecounted = (word: string): boolean =>
      this.after.has(file) && shown.includes(word) && this.recounted(file).has(word);
    return (
      isWritten ||
      shown.some((word) => inLine.has(word)) ||
      said.some((word) => inMessage.has(word) || isRecounted(word))
    );
  }

  /**
   * Of a file's problems, `likely` are those in a declaration that the change has altered or that
   * depends on it by its names. `possible` are those and any others that it could have caused.
   */
  async explain(
    file: string,
    problems: readonly Problem[],
  ): Promise<Record<'likely' | 'possible', readonly Problem[]>> {
    if (problems.length === 0 || !this.reach.has(file)) return { likely: [], possible: [] };
    const { names, isCut } = await this.spread();
    const { syntax, checkProject } = familyOf(file);
    const old = codeOf(this.before.get(file) ?? '', syntax).replace(/\s+/g, '');
    const isAffected = (text: string): boolean =>
      wordsIn(text).some((word) => names.has(word)) ||
      (this.after.has(file) && !old.includes(text.replace(/\s+/g, '')));
    const affected = declarationsIn(codeOf((await textAt(file)) ?? '', syntax), syntax).filter(
      ({ text }) => isAffected(text),
    );
    const likely = problems.filter(
      ({ line, cell }) => cell || affected.some(({ from, to }) => from < line && line <= to),
    );
    // A lost bracket shows far from its place, and Go's and Rust's types fit without being named.
    const reachesAll =
      this.isWhole ||
      isCut ||
      this.altered.includes(file) ||
      (checkProject && !this.after.has(file));
    return { likely, possible: reachesAll ? problems : likely };
  }

  /** The words that an edited file's code now has more or fewer times. */
  private recounted(file: string): ReadonlySet<string> {
    if (!this.recounts.has(file)) {
      const { syntax } = familyOf(file);
      const counts = new Map<string, number>();
      for (const [texts, step] of [
        [this.before, -1],
        [this.after, 1],
      ] as const) {
        for (const word of wordsIn(codeOf(texts.get(file) ?? '', syntax)))
          counts.set(word, (counts.get(word) ?? 0) + step);
      }
      this.recounts.set(file, new Set([...counts].flatMap(([word, by]) => (by ? word : []))));
    }
    return this.recounts.get(file)!;
  }

  /** It reads every affected file, so it is worked out only where it is needed. */
  private spread(): Promise<NameSpread> {
    const read = async (): Promise<NameSpread> => {
      const texts: SourceText[][] = [];
      for (const [{ syntax }, files] of byFamily([...this.altered, ...this.dependents])) {
        const readOne = async (file: string): Promise<SourceText> => ({
          file,
          syntax,
          text: (await textAt(file)) ?? '',
        });
        texts.push(await inBatches(files, AT_ONCE.reads, readOne));
      }
      return new NameSpread([...this.names], texts.flat(), this.owners);
    };
    return (this.spreading ??= read());
  }

  private async noteSources(result: ResultBuilder, family: Family, file: string): Promise<void> {
    const sources = !this.sources.has(family.name) && (await sourcesAround(result, family, file));
    if (sources) this.sources.set(family.name, sources);
  }
}

/** `undefined` where there is no such file. A pipe or a huge file has only its stamp for a text. */
export async function textAt(file: string): Promise<string | undefined> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MAX_TEXT_BYTES) return stampOf(file);
  return readFile(file, 'utf8').catch(() => stampOf(file));
}

export async function textsAt(files: readonly string[]): Promise<OldTexts> {
  return new Map(await inBatches(files, AT_ONCE.reads, async (it) => [it, await textAt(it)]));
}
