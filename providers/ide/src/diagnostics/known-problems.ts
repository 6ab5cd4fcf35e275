import { RecentMap } from '@vscode-mcp/base';
import { createHash } from 'node:crypto';
import { changedBetween, digestOf, type Sources } from '../dependents/source-index';
import type { OldTexts } from '../languages/adapter';
import { importsIn } from '../languages/code-text';
import { familyOf } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { LINE_BREAK } from '../text/positions';
import { stampOf } from '../workspace/stamp';
import { textAt, textsAt, type Change } from './change';
import type { Past } from './checker';
import { unmatchedIn } from './matching';
import { problemOf, SEVERITIES, type Problem } from './problems';

/** What one check of a file found, and in what state of the project. */
interface Finding {
  readonly problems: readonly Problem[];
  readonly text: string;
  readonly version?: number;
  readonly withLinters: boolean;
}

export interface Verdict {
  readonly caused: readonly Problem[];
  /** The change may have caused these, or they may be older. */
  readonly doubtful: readonly Problem[];
}

const MAX_FILES = 20_000;
/** An edit is often taken back, and what was found before it then holds again. */
const FINDINGS_PER_FILE = 3;

/** Each file's last known problems, which tell the new ones from the old. */
export class KnownProblems {
  private readonly findings = new RecentMap<string, Finding[]>(MAX_FILES);
  private readonly reached = new WeakMap<OldTexts, Map<string, (file: string) => boolean>>();

  async remember(
    file: string,
    problems: readonly Problem[],
    sources: Sources | undefined,
    withLinters: boolean,
  ): Promise<void> {
    const finding = { problems, text: hashOf(await textAt(file)), version: sources?.version };
    const isSame = (it: Finding): boolean =>
      it.text === finding.text && it.version === finding.version && withLinters >= it.withLinters;
    const others = (this.findings.get(file) ?? []).filter((it) => !isSame(it));
    this.findings.set(file, [{ ...finding, withLinters }, ...others].slice(0, FINDINGS_PER_FILE));
  }

  /** The file's problems where these sources have these texts, if that state has been checked. */
  async at(
    file: string,
    sources: Sources | undefined,
    texts: OldTexts,
    withLinters = false,
  ): Promise<readonly Problem[] | undefined> {
    const findings = this.findings.get(file)?.filter((it) => it.withLinters >= withLinters);
    if (!findings?.length) return undefined;
    const text = hashOf(texts.has(file) ? texts.get(file) : await textAt(file));
    const holds = ({ version }: Finding): boolean =>
      !sources || (version !== undefined && !this.differences(version, sources, texts, file)(file));
    return findings.find((it) => it.text === text && holds(it))?.problems;
  }

  /**
   * Which of the problems that a file has now are due to these changes.
   * @param changes The earliest first.
   * @param present The sources of this check, if it may come long after the changes.
   */
  async judge(
    result: ResultBuilder,
    file: string,
    { problems, withLinters, past }: Pick<Finding, 'problems' | 'withLinters'> & { past?: Past },
    changes: readonly Change[],
    present?: Sources,
  ): Promise<Verdict> {
    const [first] = changes;
    if (!first || problems.length === 0) return { caused: [], doubtful: [] };
    const isTouched = (problem: Problem): boolean => changes.some((it) => it.touches(problem));
    const isSure = changes.every(({ unknown }) => unknown.size === 0);
    const texts = new Map(changes.toReversed().flatMap(({ before }) => [...before]));
    const sources = first.sources.get(familyOf(file).name);
    if (isSure && texts.has(file) && texts.get(file) === undefined)
      return this.judgeNewFile(result, file, problems, await withoutUndone(texts), past);

    // What somebody else has changed since belongs to the state that we compare with.
    const [state, oldTexts] =
      present && present.version !== sources?.version ? [present, texts] : [sources, first.before];
    const known = isSure ? await this.at(file, state, oldTexts, withLinters) : undefined;
    const added = unmatchedIn(problems, known ?? []);
    if (known && (past?.isCostly || added.every(isTouched))) return { caused: added, doubtful: [] };

    // What no source file explains, such as a package that was removed, is not the change's.
    const earlier = isSure && (await past?.diagnose(await withoutUndone(texts)));
    let [rest, caused] = [added, [] as readonly Problem[]];
    if (past && earlier) {
      const lines = (texts.get(file) ?? (await textAt(file)) ?? '').split(LINE_BREAK);
      const old = earlier.map((it) =>
        problemOf(it, { file, path: file }, lines, result.call.isPrivate(file)),
      );
      const own = problems.filter(past.isOwn);
      caused = unmatchedIn(own, old).filter((it) => !known || added.includes(it));
      rest = added.filter((it) => !own.includes(it));
    }
    if (known) return { caused: [...caused, ...(earlier ? rest : added)], doubtful: [] };

    const unseen = unmatchedIn(rest, this.lastSeen(file, sources));
    const touched = rest.filter(isTouched);
    // Most projects have old warnings, so one that the change does not touch is left alone.
    const others = unseen.filter((it) => !touched.includes(it) && isError(it));
    const explained = await Promise.all(changes.map((it) => it.explain(file, others)));
    const near = explained.flatMap((it) => it.possible);
    const isLikely = (problem: Problem): boolean =>
      explained.some(({ likely }) => likely.includes(problem));
    // Such a file was most likely whole before, unless it has an error that the change cannot explain.
    if (isSure && familyOf(file).mustCompile?.(file) && others.every(isLikely))
      touched.push(...new Set(near.splice(0)));
    const isCaused = (problem: Problem): boolean => isSure && unseen.includes(problem);
    return {
      caused: [...caused, ...touched.filter(isCaused)],
      doubtful: [
        ...touched.filter((it) => !isCaused(it) && (isError(it) || !isSure)),
        ...new Set(near),
      ],
    };
  }

  /** It may be one that has moved, with its problems. */
  private async judgeNewFile(
    result: ResultBuilder,
    file: string,
    problems: readonly Problem[],
    texts: OldTexts,
    past: Past | undefined,
  ): Promise<Verdict> {
    const { isSource, syntax } = familyOf(file);
    const gone = [...texts.keys()].filter((it) => isSource(it) && !stampOf(it));
    const found = gone.map((it) => this.findings.get(it)?.[0]?.problems);
    const added = unmatchedIn(
      problems,
      found.flatMap((it) => it ?? []),
    );
    if (!found.includes(undefined)) return { caused: added, doubtful: [] };

    const isPrivate = result.call.isPrivate(file);
    const earlier = await past?.diagnose(texts);
    const old = earlier?.map((it) => problemOf(it, { file, path: file }, [], isPrivate));
    // What an import means depends on the file's place.
    const mayHaveMoved = (problem: Problem): boolean =>
      !(old && past?.isOwn(problem)) &&
      importsIn(problem.lineText, syntax).length === 0 &&
      gone.some((it) => texts.get(it)?.includes(problem.lineText));
    const rest = old ? unmatchedIn(problems, old).filter((it) => added.includes(it)) : added;
    return {
      caused: rest.filter((it) => !mayHaveMoved(it)),
      doubtful: rest.filter((it) => mayHaveMoved(it) && isError(it)),
    };
  }

  /** Its problems at the last check before these sources. A check can come between a write and our hearing of it. */
  private lastSeen(file: string, sources: Sources | undefined): readonly Problem[] {
    const asOnDisk = new Map<string, string>();
    const isEarlier = ({ version = Infinity }: Finding): boolean =>
      !sources ||
      (version < sources.version && this.differences(version, sources, asOnDisk, file)(file));
    return this.findings.get(file)?.find(isEarlier)?.problems ?? [];
  }

  /** Tells the files whose problems may differ between a version and these sources with these texts. */
  private differences(
    version: number,
    sources: Sources,
    texts: OldTexts,
    sample: string,
  ): (file: string) => boolean {
    const family = familyOf(sample);
    const key = `${family.name} ${version} ${sources.version}`;
    const tests = this.reached.get(texts) ?? new Map<string, (file: string) => boolean>();
    this.reached.set(texts, tests);
    if (tests.has(key)) return tests.get(key)!;

    const endings = [...family.extensions, ...family.neighbours];
    const isOwn = (file: string): boolean => endings.some((ending) => file.endsWith(ending));
    const digests = [...texts].flatMap(([file, text]): [string, string | undefined][] =>
      isOwn(file)
        ? [[file, text === undefined ? text : digestOf(text, familyOf(file).syntax)]]
        : [],
    );
    const changed = changedBetween(version, sources, new Map(digests))?.filter(isOwn);
    const isTraceable = changed?.length && family.importRules && !family.checkProject;
    const reached = isTraceable ? new Set(sources.graph().dependentsOf(changed)) : undefined;
    const test = (file: string): boolean =>
      reached ? reached.has(file) || changed!.includes(file) : changed?.length !== 0;
    tests.set(key, test);
    return test;
  }
}

function isError({ severity }: Problem): boolean {
  return SEVERITIES[severity] === 'error';
}

async function withoutUndone(texts: OldTexts): Promise<OldTexts> {
  const now = await textsAt([...texts.keys()]);
  return new Map([...texts].filter(([file, text]) => now.get(file) !== text));
}

function hashOf(text: string | undefined): string {
  return text === undefined ? '' : createHash('sha1').update(text).digest('base64');
}
