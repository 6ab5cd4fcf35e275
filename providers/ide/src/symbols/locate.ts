import * as vscode from 'vscode';
import type { PositionInput } from '../inputs';
import { familyOf } from '../languages/families';
import type { Languages } from '../languages/languages';
import { settingsOf } from '../languages/syntax';
import type { ResultBuilder } from '../result-builder';
import { excerpt } from '../text/listing';
import { lineAt, occurrences, positionAt, printPosition, type Position } from '../text/positions';
import { linesOf } from '../workspace/documents';
import {
  declarationsOf,
  flattenOutline,
  partsOf,
  type OutlineEntry,
  type ProvidedSymbol,
} from './outline';
import { findPlaces, keyOf, toEditor } from './places';

const MAX_CANDIDATES = 50;

/** The name could not be placed, which may be for want of a server. */
class Unclear extends Error {}

/** What each `symbol` came to, for as long as the text stays the same. */
const located = new WeakMap<vscode.TextDocument, { key: string; position: Position }>();

export async function outlineOf(
  result: ResultBuilder,
  { uri }: { readonly uri: vscode.Uri },
): Promise<OutlineEntry[]> {
  const symbols = await result.ask<ProvidedSymbol[]>('vscode.executeDocumentSymbolProvider', uri);
  return flattenOutline(symbols ?? []);
}

/** @throws If the arguments name no place in the document, or several. */
export async function locate(
  result: ResultBuilder,
  languages: Languages,
  document: vscode.TextDocument,
  { line, column, symbol }: PositionInput,
): Promise<vscode.Position> {
  const lines = linesOf(document);
  if (line !== undefined && column !== undefined) {
    const position = positionAt(lines, line, column);
    if (symbol !== undefined) requireSymbolAt(lines, position, symbol);
    return toEditor(position);
  }
  if (symbol === undefined || column !== undefined) {
    if (line !== undefined) lineAt(lines, line);
    throw new Error('Give line and column, or symbol (with line to narrow it, if you like).');
  }
  const key = `${document.version} ${line} ${symbol}`;
  if (located.get(document)?.key !== key) {
    const find = (): Promise<Position> => findSymbol(result, document, symbol, line);
    // Without a server, no two occurrences can be told to be the same.
    const position = await find().catch(async (error: unknown) => {
      if (!(error instanceof Unclear)) throw error;
      if (await languages.ready(result, document)) return find();
      throw languages.noServer(document);
    });
    located.set(document, { key, position });
  }
  return toEditor(located.get(document)!.position);
}

async function findSymbol(
  result: ResultBuilder,
  document: vscode.TextDocument,
  symbol: string,
  line: number | undefined,
): Promise<Position> {
  const lines = linesOf(document);
  if (line !== undefined) lineAt(lines, line);
  const declared = declarationsOf(symbol, await outlineOf(result, document), lines);
  const isOnLine = (position: Position): boolean =>
    line === undefined || position.line === line - 1;
  // In `shape.area`, it is `area` that is meant.
  const parts = partsOf(symbol);
  const lastName = parts.length > 1 ? symbol.lastIndexOf(parts.at(-1)!) : 0;
  const anywhere = [...occurrences(lines, symbol)];
  const written = thoseInCode(document, symbol, anywhere).map((position) => ({
    ...position,
    character: position.character + lastName,
  }));
  const around = declared.filter(
    ({ entry: { range } }) => line && range.start.line < line && line <= range.end.line + 1,
  );
  const candidates = [
    declared.map(({ position }) => position).filter(isOnLine),
    written.filter(isOnLine),
    around.map(({ position }) => position),
  ].find((positions) => positions.length > 0);

  const path = result.path(document.uri);
  if (!candidates) {
    const inProse = anywhere.find(isOnLine);
    if (inProse) {
      throw new Error(
        `"${symbol}" is only in a string or a comment, at ${path}:${printPosition(lines, inProse)}. Leave out file to look for its declaration, or give line and column if you mean that text.`,
      );
    }
    const elsewhere = [...new Set(written.map((position) => position.line + 1))].slice(0, 20);
    const Failure = lastName > 0 && elsewhere.length === 0 ? Unclear : Error;
    throw new Failure(
      elsewhere.length > 0
        ? `"${symbol}" is not on line ${line} of ${path}. It is on: ${elsewhere.join(', ')}.`
        : `"${symbol}" does not occur in ${path}. get_document_symbols lists its names, and search_symbols looks in other files.`,
    );
  }
  const distinct = await oneForEachMeaning(result, document, candidates.slice(0, MAX_CANDIDATES));
  if (distinct.length === 1) return distinct[0]!;
  const choices = distinct.map(
    (each) => `${path}:${printPosition(lines, each)} ${excerpt(lines[each.line]!, each.character)}`,
  );
  throw new Unclear(
    [`"${symbol}" is ambiguous. Give the line, or line and column, of one:`, ...choices].join('\n'),
  );
}

/** Not those in comments or strings, but for the code that a string holds between braces. */
function thoseInCode(
  document: vscode.TextDocument,
  word: string,
  positions: readonly Position[],
): Position[] {
  const text = document.getText();
  const offsets = positions.map((position) => document.offsetAt(toEditor(position)));
  const settings = settingsOf(text, word, offsets, familyOf(document.fileName).syntax);
  return positions.filter((_, index) => {
    const [before = '', after] = [text[offsets[index]! - 1], text[offsets[index]! + word.length]];
    const isWholeString = before === after && /['"`]/.test(before);
    return settings[index] === 'code' || (settings[index] === 'perhaps' && !isWholeString);
  });
}

/** Overloads and repeated uses lead to one definition; a mention in a comment leads to none. */
async function oneForEachMeaning(
  result: ResultBuilder,
  { uri }: vscode.TextDocument,
  candidates: Position[],
): Promise<Position[]> {
  if (candidates.length === 1) return candidates;
  const definitions = await Promise.all(
    candidates.map((position) => findPlaces(result, 'Definition', { uri, position })),
  );
  const seen = new Set<string>();
  const distinct = candidates.filter((_, index) => {
    const keys = definitions[index]!.map(keyOf);
    const isNew = keys.length > 0 && !keys.some((key) => seen.has(key));
    for (const key of keys) seen.add(key);
    return isNew;
  });
  return distinct.length > 0 ? distinct : candidates;
}

function requireSymbolAt(lines: readonly string[], position: Position, symbol: string): void {
  const name = partsOf(symbol).at(-1) ?? symbol;
  const isThere = [...occurrences([lines[position.line]!], name)].some(
    ({ character }) =>
      character <= position.character && position.character <= character + name.length,
  );
  if (isThere) return;
  throw new Error(
    `"${symbol}" is not at ${printPosition(lines, position)}. Leave out column or symbol.`,
  );
}
