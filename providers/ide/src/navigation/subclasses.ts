// Implementations, where a server lists none: a class's references show who inherits from it.
import * as vscode from 'vscode';
import { familyOf } from '../languages/families';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { outlineOf } from '../symbols/locate';
import { nameRangeOf, partsOf, type OutlineEntry } from '../symbols/outline';
import { findPlaces, keyOf, type FilePosition } from '../symbols/places';
import { headAfter } from '../symbols/signature';
import { comparePositions, type Position } from '../text/positions';
import { holds } from '../uses/definitions';
import type { UseFinder } from '../uses/use-finder';
import { readLines } from '../workspace/documents';

const { SymbolKind: Kind } = vscode;
const CLASSES = [Kind.Class, Kind.Interface, Kind.Struct];
const MAX_CLASSES = 100;

interface OutlinedFile {
  readonly lines: readonly string[];
  readonly outline: readonly OutlineEntry[];
}

/** The subclasses of a class, or the overrides of its member. Nothing for any other symbol. */
export async function findInheritors(
  result: ResultBuilder,
  languages: Languages,
  uses: UseFinder,
  origin: FilePosition,
): Promise<FilePosition[] | undefined> {
  const files = new Map<string, OutlinedFile>();
  const read = async ({ uri }: FilePosition): Promise<OutlinedFile> => {
    const file = files.get(`${uri}`) ?? {
      lines: (await readLines(uri)) ?? [],
      outline: await outlineOf(result, { uri }),
    };
    files.set(`${uri}`, file);
    return file;
  };

  const [definition] = await findPlaces(result, 'Definition', origin);
  if (definition?.uri.scheme !== 'file') return undefined;
  const { lines, outline } = await read(definition);
  const around = outline.filter(({ range }) => holds(range, definition.position));
  const own = around.findLast((entry) => holds(nameRangeOf(entry, lines), definition.position));
  const base = around.findLast(({ kind }) => CLASSES.includes(kind));
  if (!own || !base || own.parents.length > base.parents.length + 1) return undefined;

  const first = { uri: definition.uri, position: nameRangeOf(base, lines).start };
  // The loop also comes to the classes that it adds.
  const classes = new Map([[keyOf(first), first]]);
  const found: FilePosition[] = [];
  for (const [index, { uri, position }] of counting(classes.values())) {
    if (index >= MAX_CLASSES) {
      result.caveat('incomplete', `only ${MAX_CLASSES} classes were searched for subclasses`);
      break;
    }
    const document = await languages.loadCurrent(result, uri);
    const { findings, added, gaps } = await uses.find(result, document, position, (place) =>
      findPlaces(result, 'Reference', place),
    );
    for (const gap of gaps) result.blocker('incomplete', gap);
    for (const use of [...findings, ...added]) {
      const file = await read(use);
      const heir = file.outline.find((entry) => isBaseOf(entry, use, file.lines));
      const place = heir && { uri: use.uri, position: nameRangeOf(heir, file.lines).start };
      if (!place || classes.has(keyOf(place))) continue;
      classes.set(keyOf(place), place);
      for (const entry of own === base ? [heir] : membersOf(heir, own.name, file.outline))
        found.push({ uri: use.uri, position: nameRangeOf(entry, file.lines).start });
    }
  }
  return found;
}

/** Whether the use is in the class's head, and not as a type's argument or a keyword's value. */
function isBaseOf(entry: OutlineEntry, use: FilePosition, lines: readonly string[]): boolean {
  const { prose } = familyOf(use.uri.fsPath).syntax;
  if (!prose || !CLASSES.includes(entry.kind) || !holds(entry.range, use.position)) return false;
  const { end } = nameRangeOf(entry, lines);
  if (comparePositions(use.position, end) <= 0) return false;
  const before = headAfter(cutAt(lines, use.position), end, use.position.line, prose);
  const head = headAfter(lines, end, entry.range.end.line, prose);
  const count = (brackets: RegExp): number => before.match(brackets)?.length ?? 0;
  return before.length < head.length && count(/[[<]/g) === count(/[\]>]/g) && !/=\s*$/.test(before);
}

function cutAt(lines: readonly string[], { line, character }: Position): string[] {
  return [...lines.slice(0, line), lines[line]!.slice(0, character)];
}

function membersOf(
  owner: OutlineEntry,
  name: string,
  outline: readonly OutlineEntry[],
): OutlineEntry[] {
  return outline.filter(
    (entry) =>
      entry.parents.length === owner.parents.length + 1 &&
      holds(owner.range, entry.range.start) &&
      partsOf(entry.name).at(-1) === partsOf(name).at(-1),
  );
}

function* counting<T>(items: Iterable<T>): Generator<[number, T]> {
  let index = 0;
  for (const item of items) yield [index++, item];
}
