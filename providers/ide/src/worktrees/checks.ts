import type { ResultBuilder } from '../result-builder';
import { obstaclesTo, type Obstacle } from './obstacles';

interface Found {
  readonly problems: readonly { readonly message: string }[];
}

/** Keeps false errors and false all-clears about a worktree out of a check of some files. */
export class WorktreeCheck {
  private constructor(
    private readonly result: ResultBuilder,
    private readonly obstacles: ReadonlyMap<string, Obstacle>,
    /** The files that a server is to be asked about. */
    readonly served: readonly string[],
  ) {}

  static async of(result: ResultBuilder, files: readonly string[]): Promise<WorktreeCheck> {
    const obstacles = await obstaclesTo(result, files);
    const served = files.filter((file) => !obstacles.has(file) || obstacles.get(file)!.explains);
    return new WorktreeCheck(result, obstacles, served);
  }

  /**
   * What `find` gives, with one marker in place of the problems that come from what the worktree lacks.
   * @throws If nothing that the server says of this file would hold.
   */
  async check<T extends Found>(file: string, find: () => Promise<T>): Promise<T> {
    const obstacle = this.obstacles.get(file);
    if (!obstacle) return find();
    const { reason, explains } = obstacle;
    if (!explains) throw new Error(reason);
    const found = await find();
    const problems = found.problems.filter(({ message }) => !explains(message));
    if (problems.length < found.problems.length) this.result.caveat('not analysed', reason);
    return { ...found, problems };
  }
}
