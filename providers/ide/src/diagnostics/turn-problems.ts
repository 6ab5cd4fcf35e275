import { sourcesAround } from '../dependents/dependents';
import { byFamily } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { stampOf } from '../workspace/stamp';
import type { KnownProblems } from './known-problems';
import { unmatchedIn } from './matching';
import type { Problem } from './problems';

export interface ProblemNews {
  /** The agent has not heard of these. */
  readonly fresh: readonly Problem[];
  /** It has heard of these, and they are still there. */
  readonly remaining: readonly Problem[];
  /** How many of those that it had heard of have just gone. */
  readonly mended: number;
}

/** The problems that an agent has been told of in one turn, for as long as they stand. */
export class TurnProblems {
  private readonly told = new Map<string, readonly Problem[]>();

  constructor(
    readonly turn: string,
    private readonly known: KnownProblems,
  ) {}

  /** The files with such problems that must be checked again, to know whether they stand. */
  async inDoubt(result: ResultBuilder): Promise<string[]> {
    return [...(await this.present(result))].flatMap(([file, now]) => (now ? [] : file));
  }

  /** @param found What the latest checks blame on the agent. */
  async update(result: ResultBuilder, found: readonly Problem[]): Promise<ProblemNews> {
    let mended = 0;
    for (const [file, now] of await this.present(result)) {
      const told = this.told.get(file) ?? [];
      const others = new Set(unmatchedIn(now ?? [], told));
      const standing = now ? now.filter((it) => !others.has(it)) : told;
      mended += told.length - standing.length;
      if (standing.length > 0) this.told.set(file, standing);
      else this.told.delete(file);
    }
    const remaining = [...this.told.values()].flat();
    const fresh = [...new Set(found.map(({ file }) => file))].flatMap((file) => {
      const told = this.told.get(file) ?? [];
      const added = found.filter((it) => it.file === file && !told.some((old) => isSame(it, old)));
      this.told.set(file, [...told, ...added]);
      return added;
    });
    return { fresh, remaining, mended };
  }

  /** Each such file's problems as the project is now, where they are known. */
  private async present(
    result: ResultBuilder,
  ): Promise<Map<string, readonly Problem[] | undefined>> {
    const present = new Map<string, readonly Problem[] | undefined>();
    const asOnDisk = new Map<string, string>();
    for (const [family, files] of byFamily([...this.told.keys()])) {
      const sources = await sourcesAround(result, family, files[0]!);
      for (const file of files)
        present.set(file, stampOf(file) ? await this.known.at(file, sources, asOnDisk) : []);
    }
    return present;
  }
}

function isSame(a: Problem, b: Problem): boolean {
  return a.message === b.message && a.line === b.line && a.column === b.column;
}
