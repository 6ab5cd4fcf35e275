// Just enough of each language's syntax to tell code from comments and strings, and to find imports.

export interface Syntax {
  /**
   * Matches a comment, in its first group; one that never ends, in its second; or a string.
   * Without it, all text counts as code.
   */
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
const REGEX = String.raw`/(?<=(?:^|[=(,:;!&|?[]|=>|return)[ \t]*/)(?![*/])(?:\\.|\[(?:\\.|[^\]\\\n]){0,500}\]|[^/\\[\n])+/`;
/** An apostrophe in JSX text opens no string. */
const SINGLE_IN_JSX = String.raw`(?<!\w)${SINGLE}`;

/** A closing brace in quotes closes nothing. */
const BRACE = /(['"])\}\1|[{}]/g;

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
  let [depth, counted] = [0, 0];
  const countBraces = (start: number, end: number): void => {
    for (const [brace] of text.slice(Math.max(start, counted), end).matchAll(BRACE))
      depth = brace === '{' ? depth + 1 : brace === '}' ? Math.max(depth - 1, 0) : depth;
    counted = end;
  };
  let outerDepth = 0;
  return offsets.map((offset) => {
    while (token && token.index + token[0].length <= offset) {
      // A template within a template cuts the outer one into several tokens.
      if (token[0][0] === '`' && (outerDepth > 0 || token[0].includes('${'))) {
        countBraces(token.index, token.index + token[0].length);
        outerDepth = depth;
      }
      token = tokens!.next().value;
      depth = outerDepth;
    }
    if (!token || token.index > offset || token[2] !== undefined) return 'code';
    if (token[1] !== undefined) return 'prose';
    countBraces(token.index, offset);
    return depth > 0 || token[0].length === word.length + 2 ? 'perhaps' : 'prose';
  });
}

function prose(comments: string, ...strings: string[]): RegExp {
  // Each of these spares a broken file from being searched to its end again and again.
  const unclosed = comments === SLASHES ? String.raw`/\*[^]*` : '(?!)';
  return new RegExp(String.raw`(${comments})|(${unclosed})|(?<!\\)(?:${strings.join('|')})`, 'gm');
}
