import { cutNotice, firstChars, lastChars } from '@vscode-mcp/base';

export const MAX_SELECTION_LENGTH = 40_000;
export const MAX_LISTED_RANGES = 100;

export interface Lines {
  readonly startLine: number;
  readonly endLine: number;
}

/** What the lines of a selection count in. */
export interface SelectionSource {
  readonly file: string;
  /** In a notebook, from 1. */
  readonly cell?: number;
  /** In an agent's diff: its side, and the agent. */
  readonly proposal?: { readonly side: 'proposed' | 'original'; readonly from: string };
}

export interface Selection extends SelectionSource, Lines {
  readonly text: string;
  /** With several cursors: where the first `MAX_LISTED_RANGES` parts of `text` come from. */
  readonly ranges?: readonly Lines[];
  readonly truncated?: true;
}

/** Counts from 0, as the editor does. */
interface Point {
  readonly line: number;
  readonly character: number;
  readonly offset: number;
}

export interface Span {
  readonly start: Point;
  readonly end: Point;
}

type Read = (from: number, to: number) => string;

/** Several parts are joined in document order, one a line, as the editor's Copy does. */
export function describeSelection(
  source: SelectionSource,
  spans: readonly Span[],
  read: Read,
): Selection | null {
  const parts = spans
    .filter((span) => lengthOf(span) > 0)
    .sort((a, b) => a.start.offset - b.start.offset);
  const ranges = parts.map(linesOf);
  const [first, last] = [ranges[0], ranges.at(-1)];
  if (!first || !last) return null;

  const length = parts.reduce((sum, part) => sum + lengthOf(part), parts.length - 1);
  const text = parts.map((part) => readEnds(part, read)).join('\n');
  return {
    ...source,
    startLine: first.startLine,
    endLine: last.endLine,
    ...(length > MAX_SELECTION_LENGTH ? { text: cut(text, length), truncated: true } : { text }),
    ...(ranges.length > 1 && { ranges: ranges.slice(0, MAX_LISTED_RANGES) }),
  };
}

/** The text form, for clients that do not show structured content. */
export function formatSelection(selection: Selection): string {
  const { text, ranges } = selection;
  const span = ({ startLine, endLine }: Lines): string => `${startLine}-${endLine}`;
  const parts = ranges ? ` (separate parts at ${ranges.map(span).join(', ')})` : '';
  return `Selected in ${nameOf(selection)}, lines ${span(selection)}${parts}:\n${text}`;
}

function nameOf({ file, cell, proposal }: SelectionSource): string {
  if (cell !== undefined) return `${file}, cell ${cell}`;
  if (!proposal) return file;
  return proposal.side === 'proposed'
    ? `the proposal for ${file} from ${proposal.from} (not the file on disk)`
    : `${file}, as shown beside the proposal from ${proposal.from}`;
}

function lengthOf({ start, end }: Span): number {
  return end.offset - start.offset;
}

function linesOf({ start, end }: Span): Lines {
  return { startLine: start.line + 1, endLine: end.character === 0 ? end.line : end.line + 1 };
}

/** Leaves out a middle that would be cut anyway: this runs on each change, in files of any size. */
function readEnds(span: Span, read: Read): string {
  const [from, to] = [span.start.offset, span.end.offset];
  if (lengthOf(span) <= 2 * MAX_SELECTION_LENGTH) return read(from, to);
  return read(from, from + MAX_SELECTION_LENGTH) + read(to - MAX_SELECTION_LENGTH, to);
}

function cut(text: string, fullLength: number): string {
  const head = firstChars(text, MAX_SELECTION_LENGTH / 2);
  const tail = lastChars(text, MAX_SELECTION_LENGTH / 2);
  const missing = fullLength - head.length - tail.length;
  return `${head}\n${cutNotice(`${missing} characters`)}\n${tail}`;
}
