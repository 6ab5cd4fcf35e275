import { counted, Deadline } from '@vscode-mcp/base';
import type * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { DELAY_MS } from '../delays';
import { isInLoadedProject, isTypeScriptLanguage } from '../internals/tsserver';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import { hasBuiltInServer } from '../languages/extensions';
import { endingOf, languageOf, TYPESCRIPT } from '../languages/families';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { filesMentioning, listFiles } from '../search/workspace-search';
import { partsOf } from '../symbols/outline';
import { kindName, listPlaces } from '../symbols/places';
import { compareText, oneLine } from '../text/listing';
import { inOtherCheckout } from '../workspace/checkouts';

/** The numbers of results at which TypeScript, and clangd and gopls, stop. */
const PROVIDER_LIMITS = [256, 100];

export async function searchSymbols(
  result: ResultBuilder,
  languages: Languages,
  query: string,
): Promise<string> {
  const folders = result.call.projectFolders;
  const isForeign = inOtherCheckout(folders[0] ?? '');
  const name = partsOf(query).at(-1)!;
  const isIndexed = (file: string): boolean => {
    const languageId = indexedLanguage(file);
    // The editor's other servers know no symbols across files that an agent would look for.
    return !hasBuiltInServer(languageId) && languages.isClaimed(languageId);
  };
  const ofIndexed = (files: string[]): string[] => {
    const endings = new Map(files.map((file) => [endingOf(file), file]));
    const wanted = new Set(
      [...endings].flatMap(([ending, file]) => (isIndexed(file) ? ending : [])),
    );
    return files.filter((file) => wanted.has(endingOf(file)) && !isForeign(file));
  };
  const mentions = ofIndexed(await filesMentioning(result, [name], { folders, isWhole: false }));
  // Servers match loosely, so a query that occurs nowhere can still have results.
  const files = mentions.length > 0 ? mentions : ofIndexed(await listFiles(result, { folders }));
  const isServed = await startServers(result, languages, files);

  const symbols = new Map<string, vscode.SymbolInformation>();
  let isCut = false;
  const ask = async (): Promise<void> => {
    const command = 'vscode.executeWorkspaceSymbolProvider';
    const found = (await result.ask<vscode.SymbolInformation[]>(command, query)) ?? [];
    isCut ||= found.length >= PROVIDER_LIMITS[0]! || PROVIDER_LIMITS.includes(found.length);
    for (const symbol of found) {
      const { uri, range } = symbol.location;
      if (!isForeign(uri.fsPath)) symbols.set(`${uri} ${range.start.line} ${symbol.name}`, symbol);
    }
  };
  await ask();

  // A server that is still indexing, or has not loaded a project, knows the files that are loaded.
  const deadline = new Deadline(DELAY_MS.symbolSearch);
  const isFound = (): boolean =>
    [...symbols.values()].some((it) =>
      partsOf(it.name).at(-1)!.toLowerCase().includes(name.toLowerCase()),
    );
  let unread = await notKnownToBeRead(result, mentions, isFound());
  while (unread.length > 0 && !isCut && !deadline.isOver) {
    await languages.introduce(result, unread.slice(0, LOADS_AT_ONCE));
    await ask();
    unread = await notKnownToBeRead(result, unread.slice(LOADS_AT_ONCE), isFound());
  }
  if (isCut) {
    result.caveat('incomplete', 'a language server may have stopped early. Give a longer query');
  } else if (unread.length > 0) {
    const files = `${counted(unread.length, 'file')}: ${result.names(unread)}`;
    result.caveat('incomplete', `there was no time for ${files}. Try find_in_files`);
  }

  const rank = (symbol: vscode.SymbolInformation): number => {
    const [bare, wanted] = [partsOf(symbol.name).at(-1)!, name.toLowerCase()];
    const lower = bare.toLowerCase();
    const fits = [symbol.name === query, bare === name, lower === wanted, lower.includes(wanted)];
    return [...fits, true].indexOf(true);
  };
  const places = [...symbols.values()]
    .sort((a, b) => rank(a) - rank(b) || compareText(a.location.uri.path, b.location.uri.path))
    .map(({ name, kind, containerName, location: { uri, range } }) => ({
      uri,
      position: range.start,
      name: partsOf(name).at(-1),
      label: `${kindName(kind)} ${oneLine(name)}${containerName ? ` in ${oneLine(containerName)}` : ''}`,
    }));
  const list = await listPlaces(result, places, 'symbol');
  if (list) return list;
  if (isServed) return result.text(`No symbols match "${query}"`);
  result.blocker('not analysed', 'no extension is known to index the files. Try find_in_files');
  return result.text('');
}

/** Opens one file of each language. Resolves to whether any server answers. */
async function startServers(
  result: ResultBuilder,
  languages: Languages,
  files: readonly string[],
): Promise<boolean> {
  const byEnding = new Map(files.map((file) => [endingOf(file), file]));
  const samples = new Map([...byEnding.values()].map((file) => [indexedLanguage(file), file]));
  const answers = await Promise.all(
    [...samples].map(async ([languageId, file]) => {
      const isReady = await languages.ready(result, await languages.load(result, file));
      if (!isReady)
        result.caveat('incomplete', `no ${languageId} language server answers. Try find_in_files`);
      return isReady;
    }),
  );
  return answers.includes(true);
}

/** TypeScript can be asked. Another server's index is trusted once it has the name. */
async function notKnownToBeRead(
  result: ResultBuilder,
  files: readonly string[],
  isFound: boolean,
): Promise<string[]> {
  const canAsk = isTypeScriptLanguage('typescript');
  const isRead = await inBatches(files, AT_ONCE.cheapQuestions, async (file) =>
    canAsk && TYPESCRIPT.isSource(file) ? isInLoadedProject(result, file) : isFound,
  );
  return files.filter((_, index) => !isRead[index]);
}

function indexedLanguage(file: string): string {
  return TYPESCRIPT.isSource(file) ? 'typescript' : (languageOf(file) ?? 'plaintext');
}
