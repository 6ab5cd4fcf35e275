import { realPath } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { outlineOf } from '../navigation/locate';
import type { OutlineEntry } from '../navigation/outline';
import { findPlaces, type Place } from '../navigation/places';
import { comparePositions, type Position, type Range } from '../text/positions';
import { readLines } from '../workspace/documents';

const { SymbolKind: Kind } = vscode;
const BODIES = [Kind.Function, Kind.Method, Kind.Constructor];
const VALUES = [Kind.Variable, Kind.Constant];
const MEMBERS = [Kind.Field, Kind.Property, Kind.Method, Kind.EnumMember];

/** The function that a local name is declared in. */
export interface Scope {
  readonly file: string;
  readonly range: Range;
  /** Its name and those around it, one of which any caller must mention. */
  readonly names: readonly string[];
}

export function definitionsAt(answer: Answer, { uri, position }: Place): Promise<Place[]> {
  return findPlaces(answer, 'vscode.executeDefinitionProvider', uri, position);
}

/** Every place to which a use of the symbol may lead. */
export async function homesOf(answer: Answer, origin: Place): Promise<Place[]> {
  const homes = (
    await Promise.all([
      definitionsAt(answer, origin),
      findPlaces(answer, 'vscode.executeDeclarationProvider', origin.uri, origin.position),
    ])
  ).flat();
  if (homes.length === 0 || homes.some((home) => isSamePlace(home, origin))) return homes;
  // Some servers lead from a definition to its declaration, and back.
  const back = await definitionsAt(answer, homes[0]!);
  return back.some((place) => isSamePlace(place, origin)) ? [...homes, origin] : homes;
}

/** `undefined` unless the name is a function's own: a parameter or a local variable. */
export async function scopeOf(answer: Answer, home: Place): Promise<Scope | undefined> {
  const { line, character } = home.position;
  if ((await readLines(home.uri))?.[line]?.[character - 1] === '.') return undefined;
  const around = await entriesAround(answer, home);
  const own = around.find(({ nameRange }) => holds(nameRange, home.position));
  if (own && MEMBERS.includes(own.kind)) return undefined;
  const outer = around.filter((entry) => entry !== own);
  const body = outer.find(({ kind }) => BODIES.includes(kind) || VALUES.includes(kind));
  if (!body) return undefined;
  const names = outer.flatMap(({ name }) => name.match(/[\p{ID_Continue}$]+/gu) ?? []);
  return { file: realPath(home.uri.fsPath), range: body.range, names };
}

/** Such as `Shape.area`. */
export async function qualifiedNameAt(answer: Answer, place: Place): Promise<string> {
  return (await entriesAround(answer, place)).map(({ name }) => name).join('.');
}

export function isSamePlace(a: Place, b: Place): boolean {
  return (
    comparePositions(a.position, b.position) === 0 &&
    (a.uri.path === b.uri.path || realPath(a.uri.fsPath) === realPath(b.uri.fsPath))
  );
}

export function holds({ start, end }: Range, position: Position): boolean {
  return comparePositions(start, position) <= 0 && comparePositions(position, end) <= 0;
}

async function entriesAround(answer: Answer, place: Place): Promise<OutlineEntry[]> {
  return (await outlineOf(answer, place)).filter(({ range }) => holds(range, place.position));
}
