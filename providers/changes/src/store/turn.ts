// A turn as it is stored. docs/review.md gives the store's place and limits.
import { withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import type { KeptVersion, UnkeptVersion } from '../disk/version';

export const TURN_VERSION = 1;

export type ReviewState = 'open' | 'kept' | 'undone';

/** What one agent changed under one folder, from a prompt to its stop. */
export interface Turn {
  readonly version: typeof TURN_VERSION;
  readonly id: string;
  /** When it began, in ISO 8601. */
  readonly time: string;
  readonly client: string;
  /** Tells apart the agents of one client. */
  readonly agent: string;
  /** Its first line. There is none where no hook told us. */
  readonly prompt?: string;
  readonly root: string;
  /** The workspace folder of the window that saw it, which differs from `root` for a worktree. */
  readonly folder: string;
  hasEnded: boolean;
  files: TurnFile[];
  /** Changed, and beyond undoing. */
  unkept: UnkeptFile[];
  madeFolders: string[];
  removedFolders: string[];
  problems: TurnProblem[];
  comments: LineComment[];
  /** The person has kept or undone the turn as a whole since it last changed. */
  isReviewed?: boolean;
}

export interface TurnFile {
  /** From the root, with slashes, as all paths here. */
  readonly path: string;
  movedFrom?: string;
  /** In order. There are several where somebody else wrote between them, or for calls to our tools. */
  readonly edits: Edit[];
  lastUndo?: LastUndo;
}

/** A file on either side of its latest undo, so that taking that back is always exact. */
export interface LastUndo {
  readonly hunks: readonly number[];
  /** Hashes of its bytes. Where there was no file, there is none. */
  readonly from?: string;
  readonly to?: string;
  /** Before the undo. */
  readonly mode?: number;
}

export interface Edit {
  readonly before?: KeptVersion;
  readonly after?: KeptVersion;
  readonly hunks: readonly Hunk[];
  readonly added: number;
  readonly removed: number;
  /** The call to one of our tools that made it, by its id in the record. */
  readonly call?: string;
  /** Somebody else may have made it, so it is undone only where the person points at it. */
  readonly isUnsure?: boolean;
}

export interface Hunk {
  /** Where it starts and ends before the edit, and after, from 0. With none, it is the whole file. */
  readonly lines?: readonly [number, number, number, number];
  state: ReviewState;
}

export interface UnkeptFile {
  readonly path: string;
  readonly why: UnkeptVersion['why'];
  /** It is only an ignored file that a command made or changed, which alone is nothing to review. */
  readonly isMinor?: boolean;
}

export interface TurnProblem {
  readonly path: string;
  readonly line: number;
  readonly severity: string;
  readonly message: string;
}

export interface LineComment {
  readonly id: string;
  readonly path: string;
  readonly line: number;
  /** Lines move, so the agent gets this too. */
  readonly lineText: string;
  readonly text: string;
  isSent?: boolean;
}

export function nameIn({ root }: Turn, file: string): string {
  return withSlashes(path.relative(root, file));
}

export function pathOf({ root }: Turn, file: { readonly path: string }): string {
  return path.join(root, file.path);
}

export function hunksOf(files: readonly TurnFile[]): Hunk[] {
  return files.flatMap(({ edits }) => edits.flatMap(({ hunks }) => hunks));
}

export function stateOf(hunks: readonly Hunk[]): ReviewState {
  const has = (state: ReviewState): boolean => hunks.some((hunk) => hunk.state === state);
  return has('open') ? 'open' : has('kept') ? 'kept' : 'undone';
}

export function turnState({ files, isReviewed }: Turn): ReviewState {
  if (files.length > 0) return stateOf(hunksOf(files));
  return isReviewed ? 'kept' : 'open';
}

export function hasChanges({ files, unkept }: Turn): boolean {
  return files.length > 0 || unkept.some(({ isMinor }) => !isMinor);
}
