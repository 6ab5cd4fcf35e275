import { isInside } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { byFamily, TYPESCRIPT, type Family } from '../languages/families';
import type { Languages } from '../languages/languages';
import { isDeclarationFile } from '../languages/typescript/built-types';
import type { ResultBuilder } from '../result-builder';
import { filesMentioning, forEachMatch, listFiles } from '../search/workspace-search';
import { outlineOf } from '../symbols/locate';
import { partsOf } from '../symbols/outline';
import { foldersAround, inOtherCheckout } from '../workspace/checkouts';
import { readLines } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { ImportGraph } from './import-graph';

const PROJECT_FILE = /^[jt]sconfig.*\.json$/;
const MAX_OUTLINED_FILES = 20;
const MAX_NAMES_AT_ONCE = 200;

/** The files that a change to these can break, the nearest first. These need not exist. */
export async function dependentsOf(
  result: ResultBuilder,
  languages: Languages,
  files: readonly string[],
): Promise<string[]> {
  const groups = byFamily(files);
  const json = files.filter((file) => file.endsWith('.json'));
  if (json.length > 0) groups.set(TYPESCRIPT, [...(groups.get(TYPESCRIPT) ?? []), ...json]);
  const lists = await Promise.all(
    [...groups].map(async ([family, own]) => {
      if (!family.syntax.prose) return [];
      const folders = [...new Set(own.flatMap((file) => foldersAround(file, result.call.folders)))];
      const find = family.syntax.imports ? byImports : byNames;
      const isForeign = inOtherCheckout(own[0]!);
      return (await find({ result, languages, family, folders }, own)).filter(
        (file) => !isForeign(file),
      );
    }),
  );
  const asked = new Set(files);
  return [...new Set(lists.flat())].filter((file) => !asked.has(file));
}

export async function importGraphOf(
  result: ResultBuilder,
  family: Family,
  folders: readonly string[],
): Promise<ImportGraph> {
  const graph = new ImportGraph(family.name);
  const where = { folders, extensions: family.extensions };
  await forEachMatch(result, where, family.syntax.imports!, (file, text) => graph.add(file, text));
  return graph;
}

interface DependentsSearch {
  readonly result: ResultBuilder;
  readonly languages: Languages;
  readonly family: Family;
  readonly folders: readonly string[];
}

async function byImports(
  { result, family, folders }: DependentsSearch,
  files: readonly string[],
): Promise<string[]> {
  const graph = await importGraphOf(result, family, folders);
  const scopes = (await Promise.all(files.map((file) => scopeOf(family, file, folders)))).flat();
  const needsAll = graph.hasAliases || scopes.length > 0 || family.syntax.sharesFolder;
  const all = needsAll ? await listFiles(result, { folders, extensions: family.extensions }) : [];
  graph.bindAliases(all);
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
  if (family !== TYPESCRIPT) return [];
  if (PROJECT_FILE.test(path.basename(file))) return [path.dirname(file)];
  if (!/\.tsx?$/.test(file)) return [];
  const text = (await readLines(vscode.Uri.file(file)))?.join('\n');
  if (text === undefined) return isDeclarationFile(file) ? folders : [];
  const isModule = /^(import|export)\b/m.test(text);
  return (isModule ? /^declare (global|module)\b/m.test(text) : text.trim() !== '') ? folders : [];
}

/** Where imports name no files, a file is known by its own name and by those that it declares. */
async function byNames(
  { result, languages, family, folders }: DependentsSearch,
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
