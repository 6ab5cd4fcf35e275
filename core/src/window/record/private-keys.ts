// Private keys, whole or in part: `head`, `tail` and a cut each leave one without its markers.
import { spansOf, type Span, type TextKind } from './span';

const MARKER = /-{4,5} ?(BEGIN|END) ([A-Z\d ]{1,40}?) ?-{4,5}|Private-Lines: \d+/g;
const BASE64 = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{40,}={0,2}/dg;
/** As PEM, OpenSSH and MIME wrap their lines. */
const WIDTHS = [64, 70, 76];
/** More than an RSA key of 16,384 bits takes. */
const MAX_KEY = 20_000;
/** Room between two lines for headers, line numbers or a logger's prefix. */
const MAX_GAP = 200;

interface Piece {
  readonly start: number;
  readonly end: number;
  readonly role: 'begin' | 'end' | 'public' | 'line';
}

export function privateKeys(text: string, kind: TextKind): Span[] {
  const markers = [...text.matchAll(MARKER)].map(({ 0: all, 1: edge, 2: label, index }): Piece => {
    const isPublic = label !== undefined && !/PRIVATE|SECRET/.test(label);
    const role = isPublic ? 'public' : edge === 'END' ? 'end' : 'begin';
    return { start: index, end: index + all.length, role };
  });
  const lines = spansOf(BASE64, text).map(([start, end]): Piece => ({ start, end, role: 'line' }));
  const blocks = markers.flatMap(({ role, start }, index): Span[] => {
    const next = markers[index + 1];
    const isBlock = role === 'begin' && next?.role === 'end' && next.end - start <= MAX_KEY;
    return isBlock ? [[start, next.end]] : [];
  });
  const parts = chainsOf([...markers, ...lines].sort((a, b) => a.start - b.start))
    .filter((chain) => isKey(chain, text))
    .map((chain) => withShortLines(chain, text));
  const keys = [...blocks, ...parts];
  if (kind !== 'command' || !keys.some((key) => /[;&|`$]/.test(text.slice(...key)))) return keys;
  // Something runs between the markers.
  return lines.map(({ start, end }) => [start, end]);
}

/** Pieces that follow each other closely. A certificate and the key beside it are two chains. */
function chainsOf(pieces: readonly Piece[]): Piece[][] {
  const chains: Piece[][] = [];
  for (const piece of pieces) {
    const last = chains.at(-1)?.at(-1);
    const follows = last && last.role !== 'end' && piece.start - last.end <= MAX_GAP;
    if (follows && piece.role !== 'begin') chains.at(-1)!.push(piece);
    else chains.push([piece]);
  }
  return chains;
}

function isKey(chain: readonly Piece[], text: string): boolean {
  const has = (role: Piece['role']): boolean => chain.some((piece) => piece.role === role);
  if (has('begin') || has('end')) return has('line');
  // A path or a hash can be as wide, but has few capitals or nothing else.
  const isKeyLine = ({ start, end }: Piece): boolean =>
    WIDTHS.includes(end - start) &&
    [/[A-Z]/g, /[a-z]/g].every((letters) => text.slice(start, end).split(letters).length > 10);
  return !has('public') && chain.some(isKeyLine);
}

/** A key's last line is short, and so is one that was cut. */
function withShortLines(chain: readonly Piece[], text: string): Span {
  const [first, last] = [chain[0]!, chain.at(-1)!];
  const before = text.slice(Math.max(0, first.start - 50), first.start);
  const after = text.slice(last.end, last.end + MAX_GAP);
  const head = first.role === 'line' && /(?<=^|\n)[A-Za-z\d+/]+\s+$/.exec(before);
  const tail = last.role === 'line' && /^(?:\s|\\[rn])+[A-Za-z\d+/=]+(?=[\r\n\\"]|$)/.exec(after);
  return [first.start - (head ? head[0].length : 0), last.end + (tail ? tail[0].length : 0)];
}
