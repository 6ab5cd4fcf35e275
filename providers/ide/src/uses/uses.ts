import { counted, RecentMap } from '@vscode-mcp/kit';
import * as vscode from 'vscode';
import type { Answer } from '../answer';
import { familyOf } from '../languages/families';
import type { Languages } from '../languages/languages';
import type { Place } from '../navigation/places';
import { named } from '../text/listing';
import { printPosition, wordRangeAt, type Position } from '../text/positions';
import { foldersAround } from '../workspace/checkouts';
import { linesOf, readLines } from '../workspace/documents';
import { isDeclarationFile } from './built-types';
import { Dossier } from './dossier';
import { Inquiry, type Question } from './inquiry';

export interface Uses<T> {
  readonly findings: T[];
  /** Uses that the server leaves out, though their definition is this symbol. */
  readonly added: Place[];
  /** Why there may be more in this language, each with what to do about it. */
  readonly gaps: string[];
  /** Files of built types that declare the symbol for other packages. */
  readonly built: { uri: vscode.Uri; isIgnored: boolean }[];
}

const MAX_DOSSIERS = 8;
const MAX_NAMED_PLACES = 20;

/**
 * No API says that a language server has read the whole project, but a search of the text bounds
 * the right answer from above. This finds a symbol's uses with both.
 */
export class UseFinder {
  private readonly dossiers = new RecentMap<string, { changedAt: number; dossier: Dossier }>(
    MAX_DOSSIERS,
  );

  constructor(private readonly languages: Languages) {}

  /** @param isForEdit Nothing is then taken from an earlier search. */
  async find<T extends Place>(
    answer: Answer,
    document: vscode.TextDocument,
    at: Position,
    question: Question<T>,
    isForEdit = false,
  ): Promise<Uses<T>> {
    const { freshness } = this.languages;
    const { uri, fileName } = document;
    const found = wordRangeAt(linesOf(document), at);
    const askedAt = performance.now();
    const first = await question({ uri, position: at });
    if (!found || first.length === 0) return { findings: first, added: [], gaps: [], built: [] };

    const origin = { uri, position: found.start };
    const family = familyOf(fileName);
    const key = `${uri} ${found.start.line} ${found.start.character}`;
    const changedAt = freshness.lastChange(family);
    const known = this.dossiers.get(key);
    const isKnown = known?.changedAt === changedAt && known.dossier.word === found.word;
    const dossier = isKnown
      ? known.dossier
      : await Dossier.open(answer, origin, found.word, family);
    if (dossier.homes.length > 0) this.dossiers.set(key, { changedAt, dossier });

    const folders = foldersAround(fileName, answer.call.folders);
    const isWatched = folders.every((folder) => freshness.seesAllOf(folder));
    if (isForEdit || !isWatched || !dossier.isSearched) await dossier.search(answer, folders);
    const inquiry = new Inquiry(answer, this.languages, dossier, question);
    const { findings, added, unsettled, unreached } = await inquiry.run(first, askedAt);

    const files = (paths: readonly string[]): string => named(paths.map(answer.call.displayPath));
    const reached = new Set(findings.map((finding) => finding.uri.fsPath));
    const neighbours = dossier.neighbours.filter((file) => !reached.has(file));
    if (neighbours.length > 0) {
      answer.note(
        'incomplete',
        `"${found.word}" also occurs in ${files(neighbours)}, of another language. Look there`,
      );
    }
    const gaps = [
      unsettled.length > 0 &&
        `the language server cannot tell what "${found.word}" means at ${await printPlaces(answer, unsettled)}. Look there`,
      unreached.length > 0 &&
        `there was no time to check ${counted(unreached.length, 'file')} with "${found.word}" in it: ${files(unreached)}. Another call goes on from there`,
    ].filter((gap) => gap !== false);
    const built = (dossier.twins.length > 0 ? [...dossier.homes, ...dossier.twins] : [])
      .filter((place) => isDeclarationFile(place.uri.path))
      .map((place) => ({
        uri: place.uri,
        isIgnored: !dossier.witnesses.has(dossier.realPathOf(place.uri)),
      }));
    return { findings, added, gaps, built };
  }
}

async function printPlaces(answer: Answer, places: readonly Place[]): Promise<string> {
  const printed = await Promise.all(
    places.slice(0, MAX_NAMED_PLACES).map(async ({ uri, position }) => {
      return `${answer.path(uri)}:${printPosition((await readLines(uri)) ?? [], position)}`;
    }),
  );
  const rest = places.length - printed.length;
  return printed.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
