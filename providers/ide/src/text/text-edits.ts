import { usualLineEnd } from '@vscode-mcp/base';
import { REPLACEMENT, type FileText } from './file-text';
import { LINE_BREAK, type Position, type Range } from './positions';

export interface TextEdit {
  readonly range: Range;
  readonly newText: string;
}

/** An edit that changes something. */
export interface Replacement {
  /** From 1. */
  readonly line: number;
  readonly oldText: string;
}

const LINE_BREAKS = new RegExp(LINE_BREAK, 'g');

/**
 * Applies edits that all refer to the file as it is. Line ends outside them stay as they are,
 * and new ones follow the file's majority.
 * @throws If edits overlap, or touch bytes that could not be written back.
 */
export function applyEdits(
  { text, hasStrayBytes }: Pick<FileText, 'text' | 'hasStrayBytes'>,
  edits: readonly TextEdit[],
): { text: string; replacements: Replacement[] } {
  const breaks = [...text.matchAll(LINE_BREAKS)];
  const lineEnd = usualLineEnd(text);
  // Providers name the end of a line, or of the file, by any number past it.
  const offsetAt = ({ line, character }: Position): number => {
    if (line > breaks.length) return text.length;
    const previous = breaks[line - 1];
    const start = previous ? previous.index + previous[0].length : 0;
    return Math.min(start + character, breaks[line]?.index ?? text.length);
  };
  const spans = edits
    .map((edit) => ({ edit, start: offsetAt(edit.range.start), end: offsetAt(edit.range.end) }))
    .sort((a, b) => a.start - b.start || a.end - b.end);

  const replacements: Replacement[] = [];
  let result = '';
  let done = 0;
  for (const { edit, start, end } of spans) {
    if (start < done) throw new Error('the language server gave edits that overlap');
    const oldText = text.slice(start, end);
    const newText = edit.newText.replace(LINE_BREAKS, lineEnd ?? '$&');
    if (newText !== oldText) {
      if (hasStrayBytes && (oldText + newText).includes(REPLACEMENT)) {
        throw new Error('the edit touches bytes that are not UTF-8; set files.encoding for it');
      }
      replacements.push({ line: edit.range.start.line + 1, oldText });
    }
    result += text.slice(done, start) + newText;
    done = end;
  }
  return { text: result + text.slice(done), replacements };
}
