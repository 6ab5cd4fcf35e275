import type { Keys } from './format';

/** One thing that `connect` adds to a client. A method that throws has changed nothing more. */
export interface Part {
  readonly file: string;
  /** The file, and the containers in it, that `write` would have to make. */
  missing(): Promise<Keys[]>;
  /** Whether the file had to change. */
  write(): Promise<boolean>;
  /**
   * Whether there was anything to remove.
   * @param made What `missing` gave before it was written. These go too, if they are left empty.
   */
  remove(made: readonly Keys[]): Promise<boolean>;
}

export interface Hooks extends Part {
  /** Those of an earlier version work, but hear `edits only`. */
  status(): Promise<'absent' | 'current' | 'edits only' | 'outdated'>;
  isSwitchedOff?(): Promise<boolean>;
}
