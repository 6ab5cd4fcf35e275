import { filesUnder, isInside } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { importGraphOf } from '../dependents/dependents';
import { isUnder, moved, type ChangeSet } from '../files/change-set';
import { entriesOf, isTextEntry, type EditEntry } from '../internals/edit-entries';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import { editsBeforeRename } from '../internals/will-rename';
import { byFamily, familiesReading, type Family } from '../languages/families';
import type { Languages } from '../languages/languages';
import { symbolSupportOf, type SymbolSupport } from '../languages/symbol-support';
import type { ResultBuilder } from '../result-builder';
import { filesMentioning } from '../search/workspace-search';
import { foldersAround, inOtherCheckout } from '../workspace/checkouts';
import { mendImports, type Move, type MovedPart } from './moved-imports';
import { planEdit } from './saving';

/** Works out a move, with the edits that each language's server makes for it, and writes nothing. */
export async function planMove(
  result: ResultBuilder,
  languages: Languages,
  move: Move,
): Promise<ChangeSet> {
  const { from, to } = move;
  const operation = { from: vscode.Uri.file(from), to: vscode.Uri.file(to) };
  if (from === to) throw new Error('Nothing was changed: from and to are the same path.');
  if (result.call.folders.some((folder) => isInside(folder, from))) {
    throw new Error('Nothing was changed: a workspace folder cannot be moved while it is open.');
  }
  // A move that cannot be made is refused before any server is troubled.
  await planEdit(result, [operation]);

  const files = (await filesUnder(from)).filter(
    (file) => !path.relative(from, file).includes('node_modules'),
  );
  const sources = byFamily(files);
  for (const family of familiesReading(from)) if (!sources.has(family)) sources.set(family, [from]);
  const parts: MovedPart[] = [];
  let entries: EditEntry[] = [];
  for (const [family, own] of sources) {
    if (!family.syntax.prose) continue;
    await languages.catchUp(result, family);
    const support = symbolSupportOf(family);
    const importable = support.respell ? files : own;
    const importers = await importersOf(result, family, importable, move);
    parts.push({ family, own, importable, importers });
    const concerned = [...own, ...importers].filter(family.isSource);
    if (concerned.length === 0) continue;
    const sample = await languages.loadCurrent(result, vscode.Uri.file(concerned[0]!));
    await languages.ready(result, sample);
    entries = entries.concat(await requestedEdits(result, languages, support, concerned, move));
  }
  const edits = await result.wait(editsBeforeRename(operation.from, operation.to));
  // An extension may make the same edits, for a language that embeds the other.
  const done = new Set(entries.map(({ uri }) => `${uri}`));
  entries = entries.concat(
    edits.flatMap(entriesOf).filter((it) => !isTextEntry(it) || !done.has(`${it.uri}`)),
  );

  const { respelled, left } = await mendImports(result, parts, entries.filter(isTextEntry), move);
  if (left.length > 0) {
    const names = result.names(left.map((file) => moved(file, from, to)));
    result.caveat(
      'incomplete',
      `no language server updated ${names}, which may import what moved. Look there`,
    );
  }
  return planEdit(result, [...respelled, ...entries, operation]);
}

/** By the text alone: the files outside what moves whose imports name something in it. */
async function importersOf(
  result: ResultBuilder,
  family: Family,
  files: readonly string[],
  { from, to }: Move,
): Promise<string[]> {
  const isStaying = files.every(
    (file) => path.dirname(moved(file, from, to)) === path.dirname(file),
  );
  if (family.syntax.sharesFolder && isStaying) return [];
  const folders = foldersAround(from, result.call.folders);
  const names = files.map((file) => path.parse(file).name);
  const found = family.importRules
    ? (await importGraphOf(result, family, folders)).importersOf(files)
    : await filesMentioning(result, names, {
        folders,
        extensions: family.extensions,
        isWhole: true,
      });
  const isForeign = inOtherCheckout(from);
  return found.filter((file) => !isUnder(file, from) && !isForeign(file));
}

/** A server edits only the projects that it has loaded, and loading a file brings its project. */
async function requestedEdits(
  result: ResultBuilder,
  languages: Languages,
  { editsForMove, hasRead }: SymbolSupport,
  files: readonly string[],
  { from, to }: Move,
): Promise<EditEntry[]> {
  if (!editsForMove) return [];
  const byFile = new Map<string, EditEntry[]>();
  let rest = files;
  do {
    const isRead = await inBatches(
      rest,
      AT_ONCE.cheapQuestions,
      async (file) => !languages.freshness.mayBeUnnoticed(file) && hasRead?.(result, file),
    );
    rest = rest.filter((_, index) => !isRead[index]);
    await languages.introduce(result, rest.slice(0, LOADS_AT_ONCE));
    rest = rest.slice(LOADS_AT_ONCE);
    for (const edits of await editsForMove(result, from, to)) {
      if (edits[0]) byFile.set(`${edits[0].uri}`, edits);
    }
  } while (rest.length > 0);
  return [...byFile.values()].flat();
}
