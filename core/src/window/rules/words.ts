/** One word of a command, without its quotes. */
export interface Word {
  readonly value: string;
  /** A `pattern` stands for the files that it matches. What is `unknown` may be any words, or none. */
  readonly kind: 'literal' | 'pattern' | 'unknown';
}

export function literal(value: string): Word {
  return { value, kind: 'literal' };
}

/** `/bin/RM` and `rm.exe` are both `rm`. */
export function programOf(name: string): string {
  return name
    .slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}

export function isFlag({ value }: Word): boolean {
  // A lone dash is a file: the standard input.
  return value.startsWith('-') && value !== '-';
}

/** Whether `word` is a run of short flags, such as `-xvf`, that holds this one. */
export function hasShortFlag(word: string, letter: string): boolean {
  return /^-(?!-)(\w*)/.exec(word)?.[1]!.includes(letter) ?? false;
}

/** The words as a person would type them. */
export function spell(words: readonly string[]): string {
  return words.map((word) => (/^[^\s'"\\;&|<>]+$/.test(word) ? word : quoted(word))).join(' ');
}

function quoted(word: string): string {
  return word.includes("'") ? JSON.stringify(word) : `'${word}'`;
}

export function setOf(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}
