import { realPath } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { ResultBuilder } from '../result-builder';
import { outlineOf } from '../symbols/locate';
import type { OutlineEntry } from '../symbols/outline';
import { findPlaces, type FilePosition } from '../symbols/places';
import { comparePositions, type Position, type Range } from '../text/positions';
import { readLines } from '../workspace/documents';

const { SymbolKind: Kind } = vscode;
const BODIES = [Kind.Function, Kind.Method, Kind.Constructor];
const VALUES = [Kind.Variable, Kind.Constant];
const MEMBERS = [Kind.Field, Kind.Property, Kind.Method, Kind.EnumMember];

/** The function that a local name is declared in. */
export interface LocalScope {
  readonly file: string;
  readonly range: Range;
  /** Its name and those around it, one of which any caller must mention. */
  readonly names: readonly string[];
}

/** Every place to which a use of the symbol may lead. */
export async function allDefinitionsOf(
  result: ResultBuilder,
  origin: FilePosition,
): Promise<FilePosition[]> {
  const kinds = ['Definition', 'Declaration'] as const;
  const definitions = (await Promise.all(kinds.map((it) => findPlaces(result, it, origin)))).flat();
  if (definitions.length === 0 || definitions.some((definition) => isSamePlace(definition, origin)))
    return definitions;
  // Some servers lead from a definition to its declaration, and back.
  const back = await findPlaces(result, 'Definition', definitions[0]!);
  return back.some((place) => isSamePlace(place, origin)) ? [...definitions, origin] : definitions;
}

/** `undefined` unless the name is a function's own: a parameter or a local variable. */
export async function scopeOf(
  result: ResultBuilder,
  definition: FilePosition,
): Promise<LocalScope | undefined> {
  const { line, character } = definition.position;
  if ((await readLines(definition.uri))?.[line]?.[character - 1] === '.') return undefined;
  const around = await entriesAround(result, definition);
  const own = around.find(({ nameRange }) => holds(nameRange, definition.position));
  if (own && MEMBERS.includes(own.kind)) return undefined;
  const outer = around.filter((entry) => entry !== own);
  const body = outer.find(({ kind }) => BODIES.includes(kind) || VALUES.includes(kind));
  if (!body) return undefined;
  const names = outer.flatMap(({ name }) => name.match(/[\p{ID_Continue}$]+/gu) ?? []);
  return { file: realPath(definition.uri.fsPath), range: body.range, names };
}

/** Such as `Shape.area`. */
export async function qualifiedNameAt(result: ResultBuilder, place: FilePosition): Promise<string> {
  return (await entriesAround(result, place)).map(({ name }) => name).join('.');
}

export function isSamePlace(a: FilePosition, b: FilePosition): boolean {
  return (
    comparePositions(a.position, b.position) === 0 &&
    (a.uri.path === b.uri.path || realPath(a.uri.fsPath) === realPath(b.uri.fsPath))
  );
}

export function holds({ start, end }: Range, position: Position): boolean {
  return comparePositions(start, position) <= 0 && comparePositions(position, end) <= 0;
}

async function entriesAround(result: ResultBuilder, place: FilePosition): Promise<OutlineEntry[]> {
  return (await outlineOf(result, place)).filter(({ range }) => holds(range, place.position));
}
