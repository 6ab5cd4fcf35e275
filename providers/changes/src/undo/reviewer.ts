import type { FileEdit } from '@vscode-mcp/api';
import { counted, named, type Writer } from '@vscode-mcp/base';
import { hashOf, isBinary } from '../disk/version';
import type { ChangeLog } from '../log/change-log';
import type { Store } from '../store/store';
import { hunksOf, nameIn, pathOf, type Hunk, type Turn } from '../store/turn';
import { sameHunks, type Choice } from './choices';
import { indexesOf, planUndo, type Obstacle, type Rewrite, type UndoPlan } from './plan';
import { isFile, isLink, type Body, type Direction } from './rework';

/** Something is in the way, and nothing was changed. */
export class Refused extends Error {
  constructor(readonly obstacles: readonly Obstacle[]) {
    super(
      `Nothing was changed. ${obstacles.map(({ path, why }) => `${path}: ${why}`).join('; ')}.`,
    );
  }
}

export interface Done {
  readonly edits: readonly FileEdit[];
  /** What was done and what was left, in sentences. */
  readonly message: string;
  /** The very hunks that were turned over. */
  readonly same: Choice;
}

/** Carries out the person's verdicts on turns. */
export class Reviewer {
  constructor(
    private readonly store: Store,
    private readonly log: ChangeLog,
    private readonly writer: Writer,
    private readonly hasUnsavedText: (file: string) => boolean,
  ) {}

  keep(turn: Turn, choose: Choice): Promise<void> {
    return this.store.turns.update(turn, (stored) => {
      for (const hunk of choose(stored, 'keep')) hunk.state = 'kept';
      stored.isReviewed = true;
    });
  }

  plan(turn: Turn, choose: Choice, direction: Direction): UndoPlan {
    const chosen = new Set(choose(turn, direction));
    return planUndo(turn, chosen, direction, this.store.blobs, this.hasUnsavedText);
  }

  /**
   * Takes hunks out of their files or puts them back: all of them, or none.
   * @throws {Refused}
   */
  rewrite(turn: Turn, choose: Choice, direction: Direction): Promise<Done> {
    return this.log.asPerson(turn.root, (claim) =>
      this.store.turns.update(turn, async (stored) => {
        const { rewrites, steps, obstacles } = this.plan(stored, choose, direction);
        if (obstacles.length > 0) throw new Refused(obstacles);
        const nameOf = (file: string): string => nameIn(stored, file);
        const chosen = choose(stored, direction);
        if (direction === 'undo') await this.keepPresent(stored, rewrites, new Set(chosen));
        claim(steps.map((step) => step.path));
        await this.writer.commit(steps, nameOf);
        for (const hunk of chosen) hunk.state = direction === 'undo' ? 'undone' : 'open';
        stored.isReviewed = direction === 'undo';
        const edits = rewrites.map(({ file, from, to }) => ({
          path: file,
          before: textOf(from),
          after: textOf(to),
        }));
        return {
          edits,
          same: sameHunks(stored, chosen),
          message: describe(
            stored,
            rewrites.map(({ file }) => nameOf(file)),
            direction,
          ),
        };
      }),
    );
  }

  private async keepPresent(
    turn: Turn,
    rewrites: readonly Rewrite[],
    chosen: ReadonlySet<Hunk>,
  ): Promise<void> {
    const files = new Map(turn.files.map((file) => [pathOf(turn, file), file]));
    for (const { file, from, to } of rewrites) {
      if (isLink(from) || isLink(to)) continue;
      const own = files.get(file)!;
      own.lastUndo = {
        hunks: indexesOf(own, chosen),
        from: from && hashOf(from.bytes),
        to: to && hashOf(to.bytes),
        mode: from?.mode,
      };
      if (from) await this.store.blobs.put(hashOf(from.bytes), from.bytes);
    }
  }
}

function describe(
  { files, unkept }: Turn,
  changed: readonly string[],
  direction: Direction,
): string {
  const verb = direction === 'undo' ? 'Undid' : 'Restored';
  const done =
    changed.length > 0
      ? `${verb} the changes to ${counted(changed.length, 'file')}: ${named(changed)}.`
      : `There was nothing to ${direction === 'undo' ? 'undo' : 'restore'}.`;
  if (direction === 'redo') return done;
  const unsure = files.filter(({ edits }) =>
    edits.some((it) => it.isUnsure && it.hunks.some(({ state }) => state === 'open')),
  );
  const kept = files.filter((file) => hunksOf([file]).some(({ state }) => state === 'kept'));
  const paths = (all: readonly { path: string }[]): string => named(all.map((it) => it.path));
  return [
    done,
    kept.length > 0 && `What you had kept stays, in ${paths(kept)}.`,
    unsure.length > 0 && `Left, since someone else may have made the change: ${paths(unsure)}.`,
    unkept.length > 0 &&
      `Left, since no copy was kept: ${named(unkept.map(({ path, why }) => `${path} (${why})`))}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function textOf(body: Body): string | undefined {
  if (!isFile(body)) return body && `(a link to ${body.target})`;
  return isBinary(body.bytes) ? `(${counted(body.bytes.length, 'byte')})` : body.bytes.toString();
}
