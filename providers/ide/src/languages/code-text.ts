// A file's text as its compiler sees it.
import type { Syntax } from './syntax';

/** How far back the code that leads up to a docstring is read. */
const LEAD = 200;

/** The text without the comments that only people read. Every line keeps its number. */
export function codeOf(text: string, syntax: Syntax): string {
  const { prose, directive, docstring, isEmbedded } = syntax;
  if (!prose) return text;
  const blank = (token: string): string => token.replace(/[^\n]+/g, '') || ' ';
  // In markup, only a comment that starts its line is sure to be one.
  if (isEmbedded) return text.replace(/^[ \t]*(\/\/[^\n{<]*$|<!--[^]*?-->)/gm, blank);
  return text.replace(prose, (token: string, comment?: string, _open?: string, at = 0) => {
    if (comment !== undefined) return directive?.test(comment) ? token : blank(token);
    const isDoc =
      /^("""|''')/.test(token) && docstring?.test(text.slice(Math.max(at - LEAD, 0), at));
    return isDoc ? blank(token) : token;
  });
}

/** Each import, as the syntax matches it. What stands in a comment or in a string is none. */
export function importsIn(text: string, syntax: Syntax): string[] {
  const { prose, directive, imports, importInDirective, isEmbedded } = syntax;
  if (!imports) return [];
  const all = (within: string, pattern: string): string[] =>
    within.match(new RegExp(pattern, 'gm')) ?? [];
  if (!prose || isEmbedded) return all(codeOf(text, syntax), imports);
  const inDirectives: string[][] = [];
  const code = text.replace(prose, (token: string, comment?: string, open?: string) => {
    if (comment !== undefined) {
      if (importInDirective && directive?.test(comment))
        inDirectives.push(all(comment, importInDirective));
      return comment.includes('\n') ? '\n' : ' ';
    }
    // Strings are only guessed at, so code that may lie between two of them is kept.
    const mayHoldCode = open !== undefined || (token[0] === '`' && token.includes('\n'));
    return mayHoldCode || !/["'`\n]/.test(token.slice(1, -1)) ? token : '""';
  });
  return [...all(code, imports), ...inDirectives.flat()];
}
