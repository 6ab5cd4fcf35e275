// The editor's types, to and from JSON.
import type { CallContext } from '@vscode-mcp/api';
import * as vscode from 'vscode';

const MAX_DEPTH = 64;
const URI_TEXT = /^(file:\/|untitled:|vscode-[a-z-]+:\/)/;
const URI_KEYS = ['scheme', 'authority', 'path', 'query', 'fragment', 'fsPath', 'external', '$mid'];

/** Only an object with exactly a type's members is taken for one. */
export function fromJson(value: unknown, context: CallContext, depth = 0): unknown {
  if (typeof value === 'string') return URI_TEXT.test(value) ? vscode.Uri.parse(value) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw new Error(`args is nested more than ${MAX_DEPTH} deep.`);
  if (Array.isArray(value)) return value.map((item) => fromJson(item, context, depth + 1));

  const given = value as Record<string, unknown>;
  const keys = Object.keys(given).sort();
  if (`${keys}` === '$uri' && typeof given.$uri === 'string') {
    const hasScheme = /^[a-z][\w+.-]+:/i.test(given.$uri);
    return hasScheme
      ? vscode.Uri.parse(given.$uri)
      : vscode.Uri.file(context.resolvePath(given.$uri));
  }
  if (
    typeof given.scheme === 'string' &&
    'path' in given &&
    keys.every((key) => URI_KEYS.includes(key))
  ) {
    return vscode.Uri.from(given as { scheme: string });
  }

  const object = Object.fromEntries(
    Object.entries(given).map(([key, member]) => [key, fromJson(member, context, depth + 1)]),
  );
  const { line, column, character, start, end, anchor, active, uri, range } = object;
  const { Position, Range, Selection, Location, Uri } = vscode;
  switch (`${keys}`) {
    case 'column,line':
      return toPosition(line, column, 1) ?? object;
    case 'character,line':
      return toPosition(line, character, 0) ?? object;
    case 'end,start':
      return start instanceof Position && end instanceof Position ? new Range(start, end) : object;
    case 'active,anchor':
      return anchor instanceof Position && active instanceof Position
        ? new Selection(anchor, active)
        : object;
    case 'range,uri':
      return uri instanceof Uri && range instanceof Range ? new Location(uri, range) : object;
    default:
      return object;
  }
}

/** The forms that `fromJson` takes back, and the content of types that hide it. */
export function toJson(value: object): unknown {
  if (value instanceof vscode.Uri) return value.toString();
  if (value instanceof vscode.Position)
    return { line: value.line + 1, column: value.character + 1 };
  if (value instanceof vscode.Range) return { start: value.start, end: value.end };
  if (value instanceof vscode.MarkdownString) return value.value;
  // Symbols claim by `toJSON` to be flat, which would lose their children.
  if (value instanceof vscode.SymbolInformation) return { ...value };
  return undefined;
}

function toPosition(line: unknown, column: unknown, base: number): vscode.Position | undefined {
  if (typeof line !== 'number' || typeof column !== 'number') return undefined;
  if ([line, column].every((each) => Number.isInteger(each) && each >= base)) {
    return new vscode.Position(line - base, column - base);
  }
  throw new Error(
    'A position is {line, column}, whole numbers from 1, or {line, character} from 0.',
  );
}
