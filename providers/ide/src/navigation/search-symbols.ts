import { counted, Deadline } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { DELAY_MS } from '../delays';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import { hasBuiltInServer } from '../languages/extensions';
import { byFamily, familyOf, languageOf } from '../languages/families';
import type { Languages } from '../languages/languages';
import { symbolSupportOf } from '../languages/symbol-support';
import type { ResultBuilder } from '../result-builder';
import { filesMentioning, listFiles } from '../search/workspace-search';
import { partsOf } from '../symbols/outline';
import { kindName, listPlaces, type FilePosition } from '../symbols/places';
import { textDeclarations } from '../symbols/text-declarations';
import { compareText, oneLine } from '../text/listing';
import { foreignTo } from '../workspace/checkouts';
import { readLines } from '../workspace/documents';
import { obstacleTo } from '../worktrees/obstacles';

/** The numbers of results at which servers are known to stop. */
const PROVIDER_LIMITS = [256, 100];

export interface NamedPlace extends FilePosition {
  readonly name: string;
  /** With its qualifiers, as the server spells it. */
  readonly fullName?: string;
}

export interface SymbolSearch {
  readonly symbols: NamedPlace[];
  /** The source files that hold the name, by whether a server answers for them. */
  readonly served: string[];
  readonly unserved: string[];
  readonly hasServer: boolean;
  /** Why the servers may know more. */
  readonly gaps: string[];
}

export async function searchSymbols(
  result: ResultBuilder,
  languages: Languages,
  query: string,
): Promise<string> {
  const name = partsOf(query).at(-1)!;
  const { symbols, unserved, hasServer, gaps } = await findSymbols(result, languages, query);
  for (const gap of gaps) result.caveat('incomplete', gap);
  const guessed = await declarationsInText(unserved, name);
  const guessedFiles = guessed.map(({ uri }) => uri.fsPath);
  const silent = [...byFamily(unserved).values()].flatMap((files) => {
    const languageId = languageOf(files[0]!)!;
    const matters =
      languages.isClaimed(languageId) || files.some((it) => guessedFiles.includes(it));
    return matters ? languageId : [];
  });
  if (silent.length > 0) {
    result.caveat(
      'incomplete',
      `no ${silent.join(' or ')} language server answers, so those files were searched for text that looks like a declaration. find_in_files gives every mention`,
    );
  }

  const rank = ({ name: bare, fullName }: NamedPlace): number => {
    const [lower, wanted] = [bare.toLowerCase(), name.toLowerCase()];
    const fits = [fullName === query, bare === name, lower === wanted, lower.includes(wanted)];
    return [...fits, true].indexOf(true);
  };
  const places = [...symbols, ...guessed].sort(
    (a, b) => rank(a) - rank(b) || compareText(a.uri.path, b.uri.path),
  );
  const list = await listPlaces(result, places, 'symbol');
  if (list) return list;
  if (hasServer) return result.text(`No symbols match "${query}"`);
  result.blocker(
    'not analysed',
    'no language server answers, and no text looks like such a declaration. Try find_in_files',
  );
  return result.text('');
}

/** @param isWhole The query is a whole name, and only files that hold it matter. */
export async function findSymbols(
  result: ResultBuilder,
  languages: Languages,
  query: string,
  isWhole = false,
): Promise<SymbolSearch> {
  const folders = result.call.projectFolders;
  const isForeign = foreignTo(result.call);
  const name = partsOf(query).at(-1)!;
  const sourcesAmong = (files: string[]): string[][] =>
    [...byFamily(files.filter((file) => !isForeign(file))).values()].filter(([file]) => {
      const languageId = languageOf(file!) ?? 'plaintext';
      // The editor's other servers know no symbols across files that an agent would look for.
      return languageId !== 'plaintext' && !hasBuiltInServer(languageId);
    });
  const isClaimed = ([file]: string[]): boolean => languages.isClaimed(languageOf(file!)!);
  const mentions = sourcesAmong(await filesMentioning(result, [name], { folders, isWhole }));
  // Servers match loosely, so a query that occurs nowhere can still have results.
  const isNowhere = !isWhole && !mentions.some(isClaimed);
  const groups = isNowhere ? sourcesAmong(await listFiles(result, { folders })) : mentions;
  // One file of each language starts its server.
  const answers = await Promise.all(
    groups.map(async (files) => {
      const sample = files.at(-1)!;
      const obstacle = await obstacleTo(result, sample);
      if (obstacle?.needsWindow) result.caveat('not analysed', obstacle.reason);
      if (obstacle?.needsWindow || !isClaimed(files)) return false;
      return languages.ready(result, await languages.load(result, sample));
    }),
  );
  const ready = groups.filter((_, index) => answers[index]);
  const served = mentions.filter((files) => ready.includes(files)).flat();
  // Beside a server's answer, guesses in documents and data would only be noise.
  const isCode = (files: string[]): boolean =>
    ready.length === 0 || isClaimed(files) || familyOf(files[0]!).syntax.prose !== undefined;
  const unserved = mentions.filter((files) => !ready.includes(files) && isCode(files)).flat();
  const { symbols, gaps } = await askServers(result, languages, query, served);
  const own = symbols.filter(({ uri }) => !isForeign(uri.fsPath));
  return { symbols: own, served, unserved, hasServer: ready.length > 0, gaps };
}

/** What looks like the declaration of a name that holds `part`. */
export async function declarationsInText(
  files: readonly string[],
  part: string,
): Promise<NamedPlace[]> {
  const found = await inBatches(files, AT_ONCE.reads, async (file) => {
    const uri = vscode.Uri.file(file);
    return textDeclarations((await readLines(uri)) ?? [], part).map((each) => ({ ...each, uri }));
  });
  return found.flat();
}

async function askServers(
  result: ResultBuilder,
  languages: Languages,
  query: string,
  mentions: readonly string[],
): Promise<Pick<SymbolSearch, 'symbols' | 'gaps'>> {
  const symbols = new Map<string, NamedPlace>();
  let isCut = false;
  const ask = async (): Promise<void> => {
    const command = 'vscode.executeWorkspaceSymbolProvider';
    const found = (await result.ask<vscode.SymbolInformation[]>(command, query)) ?? [];
    isCut ||= found.length >= PROVIDER_LIMITS[0]! || PROVIDER_LIMITS.includes(found.length);
    for (const { name, kind, containerName, location } of found) {
      symbols.set(`${location.uri} ${location.range.start.line} ${name}`, {
        uri: location.uri,
        position: location.range.start,
        name: partsOf(name).at(-1)!,
        fullName: name,
        label: `${kindName(kind)} ${oneLine(name)}${containerName ? ` in ${oneLine(containerName)}` : ''}`,
      });
    }
  };
  await ask();

  // A server that is still indexing, or has not loaded a project, knows the files that are loaded.
  const deadline = new Deadline(DELAY_MS.symbolSearch);
  const wanted = partsOf(query).at(-1)!.toLowerCase();
  const isFound = (): boolean =>
    [...symbols.values()].some(({ name }) => name.toLowerCase().includes(wanted));
  let unread = await notKnownToBeRead(result, mentions, isFound());
  while (unread.length > 0 && !isCut && !deadline.isOver) {
    await languages.introduce(result, unread.slice(0, LOADS_AT_ONCE));
    await ask();
    unread = await notKnownToBeRead(result, unread.slice(LOADS_AT_ONCE), isFound());
  }
  const gap = isCut
    ? 'a language server may have stopped early. Give a longer query'
    : unread.length > 0 &&
      `there was no time for ${counted(unread.length, 'file')}: ${result.names(unread)}. Try find_in_files`;
  return { symbols: [...symbols.values()], gaps: gap ? [gap] : [] };
}

/** Some servers can be asked. Another's index is trusted once it has the name. */
async function notKnownToBeRead(
  result: ResultBuilder,
  files: readonly string[],
  isFound: boolean,
): Promise<string[]> {
  const unread: string[][] = [];
  for (const [family, own] of byFamily(files)) {
    const { hasRead = async () => isFound } = symbolSupportOf(family);
    const isRead = await inBatches(own, AT_ONCE.cheapQuestions, (file) => hasRead(result, file));
    unread.push(own.filter((_, index) => !isRead[index]));
  }
  return unread.flat();
}
