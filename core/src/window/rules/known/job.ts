/**
 * What we know of a program, or of one of its subcommands. Whatever an entry does not name as
 * harmless asks.
 */
export interface Job {
  /**
   * Its harmless flags. `-n|--lines` are two spellings of one, `-#` is any number, and `--a=b` is
   * that very word. A last character says what value a flag takes: `=` a word that may be a path,
   * `:` text that is never a path, `/` the directory to work in, and `?` text after an equals sign.
   */
  readonly flags?: string;
  /** Harmless flags between a program and its subcommand. */
  readonly leadingFlags?: string;
  /** It reads `-ab` as `-a -b`, and all after `--` as plain arguments. npm and Go do not. */
  readonly bundles?: boolean;
  /** What its plain arguments are. The default is `read`, or `none` if it has subcommands. */
  readonly operands?: Operands;
  /** Its first plain argument is no path, but text of this form. */
  readonly first?: RegExp;
  /** Given one of these flags, it takes no such text. */
  readonly inPlaceOfFirst?: readonly string[];
  /** The form of each plain argument. */
  readonly each?: RegExp;
  /** With more plain arguments than this, one names an output. */
  readonly most?: number;
  /** The default is `looks`. */
  readonly does?: Deed;
  /** It reads the files in a folder: always, with `-r`, or those with no leading dot. */
  readonly descends?: 'all' | '-r' | 'dotless';
  /** Some flags act on all that its arguments find, so Always Allow remembers none by itself. */
  readonly hasActions?: boolean;
  /** It may download the program that it runs, so the rule must name that too. */
  readonly fetches?: boolean;
  /** All its words are plain arguments, also those with a dash. */
  readonly hasNoFlags?: boolean;
  /** With no script, it runs its input as code. */
  readonly isInterpreter?: boolean;
}

/**
 * `text` is never a path. `listed` are paths whose text is not printed, `read` those whose text
 * may be, and `changed` those that are written. `choice` chooses what runs, as a script's name does.
 */
export type Operands = 'none' | 'text' | 'listed' | 'read' | 'changed' | 'choice';

/**
 * A job that `looks` changes nothing. One that `builds` is everyday work that loses nothing, and
 * comes with a rule for its program. One that `acts` needs a rule that names it.
 */
export type Deed = 'looks' | 'builds' | 'acts';

/** By a command's leading words. In a key, `a|b` are two names of one subcommand. */
export type Jobs = Readonly<Record<string, Job>>;

export const ANY_TEXT = /^/;

/** The same entry under each of these names. */
export function alike(names: string, job: Job, parent = ''): Jobs {
  const keys = names.trim().split(/\s+/);
  return Object.fromEntries(keys.map((name) => [`${parent} ${name}`.trim(), job]));
}
