// Just enough of a language's syntax to tell code from comments and strings, and to find imports.

export interface Syntax {
  /**
   * Matches a comment, in its first group; one that never ends, in its second; or a string.
   * Without it, all text counts as code.
   */
  readonly prose?: RegExp;
  /** Matches a comment that the compiler reads. */
  readonly directive?: RegExp;
  /** Matches the code that leads up to a string which is only documentation. */
  readonly docstring?: RegExp;
  /** Matches one import, in text without comments. Without it, a file is known by its names. */
  readonly imports?: string;
  /** Matches one in a directive. */
  readonly importInDirective?: string;
  /** Matches the head of a function whose type does not depend on its body. */
  readonly sealed?: RegExp;
  /** The code stands in markup, where what looks like a comment or a string may be none. */
  readonly isEmbedded?: boolean;
  /** The files of a folder are one package, and see each other. */
  readonly sharesFolder?: boolean;
}

/** `perhaps` is in a string, but where code can stand: between braces, or as the whole string. */
export type Setting = 'code' | 'perhaps' | 'prose';

export const SLASHES = String.raw`//.*|/\*[^]*?\*/`;
export const DOUBLE = String.raw`"(?:\\[^]|[^"\\\n])*"`;
export const SINGLE = String.raw`'(?:\\[^]|[^'\\\n])*'`;
/** Not a lifetime, nor a separator of digits. */
export const CHARACTER = String.raw`'(?:\\[^\n][^'\n]{0,8}|[^'\\\n])'`;
export const TRIPLE = String.raw`"""(?:\\[^]|[^\\])*?"""`;

/** A closing brace in quotes closes nothing. */
const BRACE = /(['"])\}\1|[{}]/g;

export const C_LIKE: Syntax = { prose: prose(SLASHES, TRIPLE, DOUBLE, CHARACTER) };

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

export function prose(comments: string, ...strings: string[]): RegExp {
  // Each of these spares a broken file from being searched to its end again and again.
  const unclosed = comments === SLASHES ? String.raw`/\*[^]*` : '(?!)';
  return new RegExp(String.raw`(${comments})|(${unclosed})|(?<!\\)(?:${strings.join('|')})`, 'gm');
}
