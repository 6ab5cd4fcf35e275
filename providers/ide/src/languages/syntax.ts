// Just enough of each language's syntax to tell code from comments and strings, and to find imports.

export interface Syntax {
  /** Matches a comment, in its first group, or a string. Without it, all text counts as code. */
  readonly prose?: RegExp;
  /** For ripgrep: matches what one import names. Without it, a file is known by its names. */
  readonly imports?: string;
  /** The files of a folder are one package, and see each other. */
  readonly sharesFolder?: boolean;
}

/** `perhaps` is in a string, but where code can stand: between braces, or as the whole string. */
export type Setting = 'code' | 'perhaps' | 'prose';

const SLASHES = String.raw`//.*|/\*[^]*?\*/`;
const DOUBLE = String.raw`"(?:\\[^]|[^"\\\n])*"`;
const SINGLE = String.raw`'(?:\\[^]|[^'\\\n])*'`;
/** Not a lifetime, nor a separator of digits. */
const CHARACTER = String.raw`'(?:\\[^\n][^'\n]{0,8}|[^'\\\n])'`;
const TRIPLE = String.raw`"""(?:\\[^]|[^\\])*?"""`;
const TEMPLATE = '`(?:\\\\[^]|[^`\\\\])*`';
const REGEX = String.raw`/(?<=(?:^|[=(,:;!&|?[]|=>|return)[ \t]*/)(?![*/])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+/`;
/** An apostrophe in JSX text opens no string. */
const SINGLE_IN_JSX = String.raw`(?<!\w)${SINGLE}`;

const C_LIKE = { prose: prose(SLASHES, TRIPLE, DOUBLE, CHARACTER) };
const HASHES = { prose: prose(String.raw`(?<!\S)#.*`, DOUBLE, SINGLE) };

const SYNTAXES: Record<string, Syntax> = {
  typescript: {
    prose: prose(SLASHES, DOUBLE, SINGLE_IN_JSX, TEMPLATE, REGEX),
    imports: String.raw`(?:\b(?:from|import|require)\s*\(?\s*|<reference\s+path=)["'][^"']+["']`,
  },
  c: { ...C_LIKE, imports: String.raw`^\s*#\s*(?:include|import)\s*["<][^">]+[">]` },
  go: {
    prose: prose(SLASHES, DOUBLE, CHARACTER, '`[^`]*`'),
    imports: String.raw`^\s*(?:import\s+)?(?:[\w.]+\s+)?"[^"\s]+"\s*(?://|$)`,
    sharesFolder: true,
  },
  python: {
    prose: prose('#.*', TRIPLE, TRIPLE.replaceAll('"', "'"), DOUBLE, SINGLE),
    imports: String.raw`^\s*(?:from|import)\s[^#]+`,
  },
  ...Object.fromEntries(
    ['java', 'csharp', 'rust', 'kotlin', 'scala', 'swift', 'zig'].map((name) => [name, C_LIKE]),
  ),
  ...Object.fromEntries(['php', 'dart'].map((name) => [name, { prose: prose(SLASHES, DOUBLE) }])),
  ...Object.fromEntries(['ruby', 'r', 'elixir', 'julia'].map((name) => [name, HASHES])),
};

export function syntaxOf(family: string): Syntax {
  return Object.hasOwn(SYNTAXES, family) ? SYNTAXES[family]! : {};
}

/** Where each of these occurrences of a word stands. The offsets ascend. */
export function settingsOf(
  text: string,
  word: string,
  offsets: readonly number[],
  { prose }: Syntax,
): Setting[] {
  const tokens = prose ? text.matchAll(prose) : undefined;
  let token = tokens?.next().value;
  return offsets.map((offset) => {
    while (token && token.index + token[0].length <= offset) token = tokens!.next().value;
    if (!token || token.index > offset) return 'code';
    if (token[1] !== undefined) return 'prose';
    const before = text.slice(token.index, offset);
    const isInBraces = before.split('{').length > before.split('}').length;
    return isInBraces || token[0].length === word.length + 2 ? 'perhaps' : 'prose';
  });
}

function prose(comments: string, ...strings: string[]): RegExp {
  return new RegExp(`(${comments})|${strings.join('|')}`, 'gm');
}
