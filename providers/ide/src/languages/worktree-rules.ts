// What an adapter can say about git worktrees.
import type { ResultBuilder } from '../result-builder';

/** A checkout whose files a server is about to be asked about. */
export interface Visit {
  readonly result: ResultBuilder;
  /** Its real root, and those of the repository's other checkouts, the main one first. */
  readonly root: string;
  readonly others: readonly string[];
  /** It lies inside a folder that the window has open. */
  readonly isInWorkspace: boolean;
}

/** Something that git does not bring into a new worktree, and that no window makes up for. */
export interface Lack {
  /** Goes on from "the git worktree X", and says what to do. */
  readonly reason: string;
  /** Tells the messages that it causes, if all other problems still hold. */
  explains?(message: string): boolean;
}

export interface WorktreeRules {
  /** Whether a window on another checkout gives true answers. By default it does not. */
  isServedAsGuest?(visit: Visit): boolean;
  /** @param folder The real path of the one that holds the file. */
  lackAt?(visit: Visit, folder: string): Lack | undefined | Promise<Lack | undefined>;
}
