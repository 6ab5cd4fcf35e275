import type * as vscode from 'vscode';
import type { Answer } from '../answer';
import type { Languages } from '../languages/languages';
import { compareText, oneLine } from '../text/listing';
import { kindName, listPlaces } from './places';

/** Where TypeScript stops. */
const MAX_PROVIDED_SYMBOLS = 256;

export async function searchSymbols(
  answer: Answer,
  languages: Languages,
  query: string,
): Promise<string> {
  const searched = await languages.coverSearch(answer, query);
  const command = 'vscode.executeWorkspaceSymbolProvider';
  const symbols = (await answer.ask<vscode.SymbolInformation[]>(command, query)) ?? [];
  if (symbols.length >= MAX_PROVIDED_SYMBOLS) {
    answer.note('incomplete', 'a language server may have stopped early. Give a longer query');
  }
  const rank = ({ name }: vscode.SymbolInformation): number => {
    const [bare, wanted] = [name.replace(/\(\)$/, ''), query.toLowerCase()];
    const lower = bare.toLowerCase();
    return [bare === query, lower === wanted, lower.includes(wanted), true].indexOf(true);
  };
  const places = symbols
    .sort((a, b) => rank(a) - rank(b) || compareText(a.location.uri.path, b.location.uri.path))
    .map(({ name, kind, containerName, location: { uri, range } }) => ({
      uri,
      position: range.start,
      name: name.replace(/\(\)$/, ''),
      label: `${kindName(kind)} ${oneLine(name)}${containerName ? ` in ${oneLine(containerName)}` : ''}`,
    }));
  const list = await listPlaces(answer, places, 'symbol');
  if (list) return list;
  if (searched.length > 0) return answer.text(`No symbols match "${query}"`);
  answer.doubt('not analysed', 'no extension is known to index the files. Try find_in_files');
  return answer.text('');
}
