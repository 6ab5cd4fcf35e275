import { lineAndColumn } from '@vscode-mcp/base';
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
  type FormattingOptions,
  type ParseError,
} from 'jsonc-parser';
import { lineEndOf, withLineEnd, type Format, type Keys } from './format';

export const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
    const [problem] = errors;
    if (!problem) return value === undefined ? {} : value;
    const { line, column } = lineAndColumn(text, problem.offset);
    throw new Error(`${printParseErrorCode(problem.error)} at line ${line}, column ${column}`);
  },
  set(text, section, name, fields) {
    const formattingOptions = layoutOf(text);
    return Object.entries(fields).reduce((before, [key, value]) => {
      const edited = withCommentsAbove(before, [section, name, key]);
      // At the front: after the last entry, its trailing comment would end up on ours.
      const getInsertionIndex = (keys: string[]): number =>
        keys.some((each) => each in fields) ? keys.length : 0;
      return applyEdits(
        edited,
        modify(edited, [section, name, key], value, { formattingOptions, getInsertionIndex }),
      );
    }, withRoot(text));
  },
  // The library's own removal takes the neighbours' comments too.
  remove(text, keys) {
    const value = findNodeAtLocation(parseTree(text)!, [...keys])!;
    const item = value.parent!.type === 'property' ? value.parent! : value;
    const siblings = item.parent!.children!;
    const previous = siblings[siblings.indexOf(item) - 1];
    const end = item.offset + item.length;
    const [ownComma, earlierComma] = [item, previous].map(
      (node) => node && commaAt(text, node.offset + node.length),
    );
    let before = text.slice(0, item.offset);
    let after = text.slice(end);
    const gapStart = previous ? previous.offset + previous.length : item.parent!.offset;
    const followsComment = before.includes('/', gapStart);
    if (ownComma) after = text.slice(end, ownComma) + text.slice(ownComma + 1);
    else if (earlierComma) before = before.slice(0, earlierComma) + before.slice(earlierComma + 1);
    if (!followsComment || /^\r?\n/.test(after)) before = before.trimEnd();
    if (siblings.length === 1 && !followsComment) after = after.replace(/^\s+(?=[\]}])/, '');
    return before + after;
  },
};

/** Sets a value, or adds one to the end of a list. */
export function putJson(text: string, keys: Keys, value: unknown): string {
  const start = withRoot(text);
  const options = {
    formattingOptions: layoutOf(text),
    isArrayInsertion: typeof keys.at(-1) === 'number',
    getInsertionIndex: () => 0,
  };
  return applyEdits(start, modify(start, [...keys], value, options));
}

function layoutOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return { eol: lineEndOf(text), insertSpaces: !indent.includes('\t'), tabSize: indent.length };
}

function withRoot(text: string): string {
  const hasValue = parse(text, [], { allowEmptyContent: true }) !== undefined;
  return hasValue ? text : `${withLineEnd(text)}{}${lineEndOf(text)}`;
}

/** Where the next token is, if it is a comma. */
function commaAt(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Copies the comments inside a value to above its key, where they outlive the value. */
function withCommentsAbove(text: string, keys: string[]): string {
  const value = findNodeAtLocation(parseTree(text)!, keys);
  if (!value) return text;
  const source = text.slice(value.offset, value.offset + value.length);
  const [before, after] = [text.slice(0, value.parent!.offset), text.slice(value.parent!.offset)];
  const indent = /^[ \t]*/.exec(before.slice(before.lastIndexOf('\n') + 1))![0];
  let comments = '';
  visit(source, {
    onComment(offset, length) {
      comments += source.slice(offset, offset + length) + lineEndOf(text) + indent;
    },
  });
  return before + comments + after;
}
