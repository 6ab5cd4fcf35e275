import { counted, RecentMap } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { familyOf } from '../languages/families';
import type { Languages } from '../languages/languages';
import { symbolSupportOf } from '../languages/symbol-support';
import type { ResultBuilder } from '../result-builder';
import { keyOf, type FilePosition } from '../symbols/places';
import { printPosition, wordRangeAt, type Position } from '../text/positions';
import { foldersAround } from '../workspace/checkouts';
import { linesOf, readLines } from '../workspace/documents';
import { obstacleTo } from '../worktrees/obstacles';
import { inCheckoutOf, LEADS_ELSEWHERE } from '../worktrees/own-places';
import { ReferenceVerifier, type ServerQuery, type Verification } from './reference-verifier';
import { SymbolMentions } from './symbol-mentions';

export interface Uses<T> extends Pick<Verification<T>, 'findings' | 'added'> {
  /** Why there may be more in this language, each with what to do about it. */
  readonly gaps: string[];
  /** Files of built types that declare the symbol for other packages. */
  readonly built: { uri: vscode.Uri; isIgnored: boolean }[];
  /** Files of other languages that hold the name, and that the answer does not reach. */
  readonly neighbours: string[];
  /** It is a function's own name. */
  readonly isLocal?: boolean;
}

const MAX_SYMBOLS = 8;
const MAX_NAMED_PLACES = 20;

/**
 * No API says that a language server has read the whole project, but a search of the text bounds
 * the right answer from above. This finds a symbol's uses with both.
 */
export class UseFinder {
  private readonly symbols = new RecentMap<string, { changedAt: number; symbol: SymbolMentions }>(
    MAX_SYMBOLS,
  );

  constructor(private readonly languages: Languages) {}

  /** @param isForEdit Nothing is then taken from an earlier search, and the caller tells of neighbours. */
  async find<T extends FilePosition>(
    result: ResultBuilder,
    document: vscode.TextDocument,
    at: Position,
    query: ServerQuery<T>,
    isForEdit = false,
  ): Promise<Uses<T>> {
    const { fileName } = document;
    const { definitions, ...uses } = await this.findAll(result, document, at, query, isForEdit);
    const isOwn = inCheckoutOf(fileName);
    const isJoined = definitions.length > 0 && !definitions.some(isOwn);
    const obstacle = await obstacleTo(result, fileName);
    const gap = obstacle && !obstacle.explains ? obstacle.reason : isJoined && LEADS_ELSEWHERE;
    return {
      ...uses,
      // Without its declaration, a rename would be half done. With it, the edit is refused.
      findings: isJoined && isForEdit ? uses.findings : uses.findings.filter(isOwn),
      gaps: gap ? [...uses.gaps, gap] : uses.gaps,
    };
  }

  private async findAll<T extends FilePosition>(
    result: ResultBuilder,
    document: vscode.TextDocument,
    at: Position,
    query: ServerQuery<T>,
    isForEdit: boolean,
  ): Promise<Uses<T> & { definitions: readonly FilePosition[] }> {
    const { freshness } = this.languages;
    const { uri, fileName } = document;
    const found = wordRangeAt(linesOf(document), at);
    const askedAt = performance.now();
    const first = await query({ uri, position: at });
    if (!found || first.length === 0)
      return { findings: first, added: [], gaps: [], built: [], neighbours: [], definitions: [] };

    const origin = { uri, position: found.start };
    const family = familyOf(fileName);
    const key = keyOf(origin);
    const changedAt = freshness.lastChange(family);
    const known = this.symbols.get(key);
    const isKnown = known?.changedAt === changedAt && known.symbol.word === found.word;
    const symbol = isKnown
      ? known.symbol
      : await SymbolMentions.open(result, origin, found.word, family);
    if (symbol.definitions.length > 0) this.symbols.set(key, { changedAt, symbol });

    const folders = foldersAround(fileName, result.call.folders);
    const isWatched = folders.every((folder) => freshness.seesAllOf(folder));
    if (isForEdit || !isWatched || !symbol.isSearched) await symbol.search(result, folders);
    const verifier = new ReferenceVerifier(result, this.languages, symbol, query);
    const { findings, added, unsettled, unreached } = await verifier.run(first, askedAt);

    const reached = new Set(findings.map((finding) => finding.uri.fsPath));
    const neighbours = symbol.neighbours.filter((file) => !reached.has(file));
    if (!isForEdit) noteNeighbours(result, found.word, neighbours);
    const gaps = [
      unsettled.length > 0 &&
        `the language server cannot tell what "${found.word}" means at ${await printPlaces(result, unsettled)}. Look there`,
      unreached.length > 0 &&
        `there was no time to check ${counted(unreached.length, 'file')} with "${found.word}" in it: ${result.names(unreached)}. Another call goes on from there`,
    ].filter((gap) => gap !== false);
    const { definitions, builtDeclarations, byFile } = symbol;
    const built = (builtDeclarations.length > 0 ? [...definitions, ...builtDeclarations] : [])
      .filter(({ uri }) => symbolSupportOf(family).builtTypes?.isBuilt(uri.path))
      .map(({ uri }) => ({ uri, isIgnored: !byFile.has(symbol.realPathOf(uri)) }));
    const isLocal = symbol.scope !== undefined;
    return { findings, added, gaps, built, neighbours, isLocal, definitions };
  }
}

export function noteNeighbours(
  result: ResultBuilder,
  word: string,
  files: readonly string[],
): void {
  if (files.length === 0) return;
  const where = `${result.names(files)}, of another language`;
  result.caveat('incomplete', `"${word}" also occurs in ${where}. Look there`);
}

async function printPlaces(
  result: ResultBuilder,
  places: readonly FilePosition[],
): Promise<string> {
  const printed = await Promise.all(
    places.slice(0, MAX_NAMED_PLACES).map(async ({ uri, position }) => {
      return `${result.path(uri)}:${printPosition((await readLines(uri)) ?? [], position)}`;
    }),
  );
  const rest = places.length - printed.length;
  return printed.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
