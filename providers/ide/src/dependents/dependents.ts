import { isInside } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import type { OldTexts } from '../languages/adapter';
import { codeOf } from '../languages/code-text';
import { byFamily, familiesReading, type Family } from '../languages/families';
import type { ImportGraph } from '../languages/import-graph';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { filesMentioning } from '../search/workspace-search';
import { outlineOf } from '../symbols/locate';
import { partsOf } from '../symbols/outline';
import { foldersAround, inOtherCheckout } from '../workspace/checkouts';
import { readLines } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { declarationsIn } from './declarations';
import { sourcesOf, type Sources } from './source-index';

const MAX_OUTLINED_FILES = 20;
const MAX_NAMES_AT_ONCE = 200;

/**
 * The files that a change to these can break, the nearest first. These need not exist.
 * @param before What they held earlier, where that is known.
 */
export async function dependentsOf(
  result: ResultBuilder,
  languages: Languages,
  files: readonly string[],
  before: OldTexts = new Map(),
): Promise<string[]> {
  const groups = byFamily(files);
  for (const file of files) {
    for (const it of familiesReading(file)) groups.set(it, [...(groups.get(it) ?? []), file]);
  }
  const lists = await Promise.all(
    [...groups].map(async ([family, own]) => {
      if (!family.syntax.prose) return [];
      const folders = [...new Set(own.flatMap((file) => foldersAround(file, result.call.folders)))];
      const find = family.importRules ? byImports : byNames;
      const isForeign = inOtherCheckout(own[0]!);
      return (await find({ result, languages, family, folders, before }, own)).filter(
        (file) => !isForeign(file),
      );
    }),
  );
  const asked = new Set(files);
  return [...new Set(lists.flat())].filter((file) => !asked.has(file));
}

/** Of a family with rules for its imports. It holds the neighbours too, such as component files. */
export async function importGraphOf(
  result: ResultBuilder,
  family: Family,
  folders: readonly string[],
): Promise<ImportGraph> {
  return (await sourcesOf(result, family, folders)).graph();
}

/** Those of the checkout that holds this file. None, for a language whose files we cannot read. */
export async function sourcesAround(
  result: ResultBuilder,
  family: Family,
  file: string,
): Promise<Sources | undefined> {
  if (!family.syntax.prose) return undefined;
  return sourcesOf(result, family, foldersAround(file, result.call.folders));
}

interface DependentsSearch {
  readonly result: ResultBuilder;
  readonly languages: Languages;
  readonly family: Family;
  readonly folders: readonly string[];
  readonly before: OldTexts;
}

async function byImports(
  { result, family, folders, before }: DependentsSearch,
  files: readonly string[],
): Promise<string[]> {
  const sources = await sourcesOf(result, family, folders);
  const graph = sources.graph();
  const scopes = (await Promise.all(files.map((file) => scopeOf(family, file, folders)))).flat();
  for (const file of files) {
    const text = family.isSource(file) && before.get(file);
    if (text) scopes.push(...(family.scopeOf?.(file, codeOf(text, family.syntax), folders) ?? []));
  }
  const all = [...sources.files.keys()];
  const found = graph.dependentsOf(files);
  const packages = new Set(
    family.syntax.sharesFolder ? [...files, ...found].map(path.dirname) : [],
  );
  const isReached = (file: string): boolean =>
    packages.has(path.dirname(file)) || scopes.some((scope) => isInside(file, scope));
  return [...found, ...all.filter(isReached)];
}

/** The folders whose files see this one without importing it. */
async function scopeOf(
  family: Family,
  file: string,
  folders: readonly string[],
): Promise<readonly string[]> {
  if (!family.scopeOf) return [];
  const lines = family.isSource(file) ? await readLines(vscode.Uri.file(file)) : undefined;
  return family.scopeOf(file, lines && codeOf(lines.join('\n'), family.syntax), folders);
}

/** Where imports name no files, a file is known by its own name and by those that it declares. */
async function byNames(
  { result, languages, family, folders, before }: DependentsSearch,
  files: readonly string[],
): Promise<string[]> {
  const nameOf = (file: string): string => {
    const { dir, name } = path.parse(file);
    return name === 'mod' ? path.basename(dir) : name;
  };
  const names = new Set(files.map(nameOf));
  for (const file of files.filter(stampOf).slice(0, MAX_OUTLINED_FILES)) {
    const document = await languages.open(result, file);
    for (const { name, parents, kind } of await outlineOf(result, document)) {
      const isOwn = parents.length === 0 && kind !== vscode.SymbolKind.Package;
      if (isOwn) names.add(partsOf(name).at(-1)!);
    }
  }
  for (const file of files) {
    const old = declarationsIn(codeOf(before.get(file) ?? '', family.syntax), family.syntax);
    for (const { names: own, owner } of old) if (!owner) own.forEach((name) => names.add(name));
  }
  const where = { folders, extensions: family.extensions, isWhole: true };
  const found = new Set<string>();
  for (let done = 0; done < names.size;) {
    const batch = [...names].slice(done, done + MAX_NAMES_AT_ONCE);
    done += batch.length;
    for (const file of await filesMentioning(result, batch, where)) {
      found.add(file);
      names.add(nameOf(file));
    }
  }
  return [...found];
}
