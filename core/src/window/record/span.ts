export const HIDDEN = '[hidden]';

/** A part of a text, from `start` up to but without `end`. */
export type Span = readonly [start: number, end: number];

/**
 * What a text is. In a `command`, nothing that runs may be hidden with a secret. In `code`, only a
 * string can be one. Output, configuration and the rest are `text`.
 */
export type TextKind = 'command' | 'code' | 'text';

/** Of the last group that each match captured, or else of the whole match. The pattern needs `d` and `g`. */
export function spansOf(pattern: RegExp, text: string): Span[] {
  const spans: Span[] = [];
  // `matchAll` would copy the pattern each time.
  for (let match; (match = pattern.exec(text));) spans.push(match.indices!.findLast(Boolean)!);
  return spans;
}
