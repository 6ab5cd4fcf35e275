// What the properties of several parsers are made from.
import fc from 'fast-check';
import assert from 'node:assert/strict';

/** Long enough that work which grows with its square takes seconds. */
const FLOOD_CHARS = 90_000;

export const anyText = fc.string({ unit: fc.oneof(fc.constantFrom(...'a "\\\n\t'), character()) });

function character() {
  return fc.string({ unit: 'binary', minLength: 1, maxLength: 1 });
}

/** A parser's own tokens in any order, with a stray character among them. */
export function soup(...tokens: string[]) {
  const unit = fc.oneof({ weight: 20, arbitrary: fc.constantFrom(...tokens) }, character());
  return fc.string({ unit, maxLength: 40, size: 'max' });
}

/** As `soup`, but now and then a few tokens are repeated thousands of times. */
export function floods(...tokens: string[]) {
  const few = (minLength) =>
    fc.string({ unit: fc.constantFrom(...tokens), minLength, maxLength: 3 });
  const flood = fc
    .tuple(few(0), few(1), few(0))
    .map(([start, unit, end]) => start + unit.repeat(FLOOD_CHARS / unit.length) + end);
  return fc.oneof({ weight: 50, arbitrary: soup(...tokens) }, flood);
}

/** The text, with a piece cut out and another put in. */
export function damaged(texts: fc.Arbitrary<string>) {
  return fc.tuple(texts, fc.nat(), fc.nat(5), anyText).map(([text, place, cut, inserted]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + inserted + text.slice(at + cut);
  });
}

/** The lengths of a stream's chunks, used in turn. */
export const chunkings = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 });

/** Text is cut between characters, as a decoded stream is. */
export function chunked<T extends string | Buffer>(whole: T, sizes: number[]): T[] {
  const units = typeof whole === 'string' ? [...whole] : whole;
  const chunks = [];
  for (let at = 0; at < units.length;) {
    const end = at + sizes[chunks.length % sizes.length];
    chunks.push(Array.isArray(units) ? units.slice(at, end).join('') : units.subarray(at, end));
    at = end;
  }
  return chunks;
}

/** What the work gives, or nothing if it is refused in these words. Any other error fails. */
export function unlessRefused<T>(words: RegExp, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    assert.match(error.message, words);
  }
}
