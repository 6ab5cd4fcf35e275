// Finds the file for a `symbol` that was given without one.
import type { CallContext } from '@vscode-mcp/api';
import { marker } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { resultBeforeRun, type Placed, type PositionInput } from '../inputs';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { withoutLocals } from '../symbols/locals';
import { outlineOf } from '../symbols/locate';
import { declarationsOf, partsOf } from '../symbols/outline';
import { findPlaces, inFileOrder, keyOf, type FilePosition } from '../symbols/places';
import { excerpt } from '../text/listing';
import { columnAt, printPosition } from '../text/positions';
import { linesOf, readLines } from '../workspace/documents';
import { obstacleTo } from '../worktrees/obstacles';
import { declarationsInText, findSymbols } from './search-symbols';

const MAX_FILES = 50;

/**
 * @throws Unless the input has a file, or the workspace declares its symbol exactly once. Also if
 *   the file is in a worktree that this window cannot answer for.
 */
export async function placeInput<Input extends PositionInput>(
  languages: Languages,
  input: Input,
  context: CallContext,
): Promise<Placed<Input>> {
  const placed = await withFile(languages, input, context);
  const obstacle = await obstacleTo(resultBeforeRun(context), context.resolvePath(placed.file));
  if (obstacle?.needsWindow) throw new Error(marker('not analysed', obstacle.reason));
  return placed;
}

async function withFile<Input extends PositionInput>(
  languages: Languages,
  input: Input,
  context: CallContext,
): Promise<Placed<Input>> {
  const { file, symbol, line, column } = input;
  if (file !== undefined) return { ...input, file };
  if (symbol === undefined || line !== undefined || column !== undefined)
    throw new Error('Give file with a position in it, or symbol alone.');

  const result = resultBeforeRun(context);
  const places = inFileOrder(await findDeclarations(result, languages, symbol));
  if (places.length === 0) {
    const advice = 'search_symbols takes a part of a name. For a local or a library, give file.';
    throw new Error(result.text(`No declaration of "${symbol}" was found. ${advice}`));
  }
  const texts = await Promise.all(places.map(async ({ uri }) => (await readLines(uri)) ?? []));
  if (places.length === 1 && result.blockerCount === 0) {
    const [{ uri, position }] = places as [FilePosition];
    const column = columnAt(texts[0]![position.line] ?? '', position.character);
    return { ...input, file: uri.fsPath, line: position.line + 1, column };
  }
  const choices = places.map(({ uri, position }, index) => {
    const lines = texts[index]!;
    const text = result.isPrivate(uri)
      ? '(in a private file)'
      : excerpt(lines[position.line] ?? '', position.character);
    return `${result.path(uri)}:${printPosition(lines, position)} ${text}`;
  });
  const problem = `"${symbol}" ${places.length > 1 ? 'is' : 'may be'} ambiguous`;
  throw new Error(result.text([`${problem}. Give the file of one:`, ...choices].join('\n')));
}

async function findDeclarations(
  result: ResultBuilder,
  languages: Languages,
  symbol: string,
): Promise<FilePosition[]> {
  const name = partsOf(symbol).at(-1)!;
  const { symbols, unserved, served } = await findSymbols(result, languages, name, true);
  const isNamed = (each: { name?: string }): boolean => partsOf(each.name!).at(-1) === name;
  // An index can be cut short or half built, so the text has a say in which files are outlined.
  const likely = [...symbols, ...(await declarationsInText(served, name))].filter(isNamed);
  const files = [...new Set(likely.map(({ uri }) => uri.fsPath))].filter((it) =>
    served.includes(it),
  );
  if (files.length > MAX_FILES)
    result.blocker('incomplete', `only ${MAX_FILES} of ${files.length} files were read`);

  const declared = await inBatches(files.slice(0, MAX_FILES), LOADS_AT_ONCE, async (file) => {
    const document = await languages.loadCurrent(result, vscode.Uri.file(file));
    const outline = withoutLocals(await outlineOf(result, document));
    const found = declarationsOf(symbol, outline, linesOf(document));
    return found.map(({ position }) => ({ uri: document.uri, position }));
  });
  const guessed = name === symbol ? await declarationsInText(unserved, name) : [];
  return [...(await distinct(result, declared.flat())), ...guessed.filter(isNamed)];
}

/** Overloads, a prototype and its function, and an import and its source are each one symbol. */
async function distinct(result: ResultBuilder, places: FilePosition[]): Promise<FilePosition[]> {
  if (places.length < 2) return places;
  const leads = await inBatches(places, AT_ONCE.questions, async (place) => {
    const keys = (await findPlaces(result, 'Definition', place)).map(keyOf);
    return { place, keys: [keyOf(place), ...keys], isHome: keys.includes(keyOf(place)) };
  });
  const seen = new Set<string>();
  return leads
    .sort((a, b) => Number(b.isHome) - Number(a.isHome))
    .flatMap(({ place, keys }) => {
      const isNew = !keys.some((key) => seen.has(key));
      for (const key of keys) seen.add(key);
      return isNew ? place : [];
    });
}
