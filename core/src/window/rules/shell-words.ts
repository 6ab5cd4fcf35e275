// What a word of bash's syntax comes to, as far as that is known before the line runs.
import type { Word as SyntaxWord, WordPart } from 'unbash';
import { literal, type Word } from './words';

const MESSAGE = /^"\$\(cat <<'(\w+)'\n((?:(?!\1)[^\n]*\n)*)\1\n *\)"$/;

/** @param source The line that the word is in. */
export function wordOf(word: SyntaxWord, source: string): Word {
  const { value, parts = [] } = word;
  const message = quotedMessage(word, source);
  if (message !== undefined || parts.every(isLiteral)) return literal(message ?? value);
  const isPattern = parts.every((part) =>
    part.type === 'Glob' ? (part.parts ?? []).every(isLiteral) : isLiteral(part),
  );
  return { value, kind: isPattern ? 'pattern' : 'unknown' };
}

/** The text of `"$(cat <<'EOF' … )"`, which is how agents write a commit message. */
export function quotedMessage({ text, end }: SyntaxWord, source: string): string | undefined {
  const body = MESSAGE.exec(text)?.[2];
  if (body === undefined || !endsThereInOldBash(body, source.slice(end))) return undefined;
  return body.replace(/\n+$/, '');
}

/**
 * macOS's bash 3.2 looks for the closing bracket without regard to the here-document. A stray
 * bracket in the text ends it early, and a stray quote carries it on to a later bracket.
 */
function endsThereInOldBash(body: string, after: string): boolean {
  const hasStrayBracket = body.replace(/\([^()'"`\\#\n]*\)/g, '').includes(')');
  return !(hasStrayBracket && /[`$"\\]/.test(body)) && !after.includes(')');
}

function isLiteral(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString')
    return part.parts.every(isLiteral);
  return part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted';
}
