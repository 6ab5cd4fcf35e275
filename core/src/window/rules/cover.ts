import type { Argument, ParsedCommand } from './arguments';
import type { CommandRule } from './rule';
import type { ShellCommand } from './shell-line';

/** What the rules need to know about files. Paths are absolute. */
export interface Bounds {
  /** For a command that names no directory. */
  readonly defaultDirectory: string;
  readonly isInside: (file: string) => boolean;
  readonly isPrivate: (file: string) => boolean;
  /** As `isPrivate`, but it follows no link, and so is quick enough for a whole folder. */
  readonly hasPrivateName: (file: string) => boolean;
  /** Writing it could make something else run. */
  readonly isProtected: (file: string) => boolean;
}

/** A command, and where it may run. */
export interface Subject {
  readonly command: ShellCommand;
  readonly parsed: ParsedCommand;
  readonly directories: readonly string[];
  readonly bounds: Bounds;
}

/** An `allow` rule, laid over a command that starts with its words. */
export interface Cover {
  readonly rule: CommandRule;
  /** The rule spells out the command's words from `from` up to, and not with, `to`. */
  readonly from: number;
  readonly to: number;
  /** Flags that other rules add for the same job. */
  readonly flags: readonly string[];
}

export function isSpeltOut({ at }: Argument, { from, to }: Cover): boolean {
  return at >= from && at < to;
}
