// Files of another language that hold a name: which of them are known to use the symbol.
import path from 'node:path';
import * as vscode from 'vscode';
import { importGraphOf } from '../dependents/dependents';
import type { TextEntry } from '../internals/edit-entries';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import { importsIn } from '../languages/code-text';
import { familyOf, languageOf } from '../languages/families';
import { ImportGraph } from '../languages/import-graph';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { findPlaces } from '../symbols/places';
import { occurrences } from '../text/positions';
import { foldersAround } from '../workspace/checkouts';
import { linesOf, readLines } from '../workspace/documents';
import { holds } from './definitions';

const MAX_QUESTIONS = 10;
/** An import with a list of names, which may run over lines; or any line that imports. */
const STATEMENT =
  /\b(?:import|export)\b[^;{}\n]*\{[^{}]{0,5000}\}\s*from\b[^;\n]*|\b(?:from +[\w.]+ +)?import\b.*/g;

/** The files that these edits of a rename would break: their server says so, or their imports do. */
export async function usersAmong(
  result: ResultBuilder,
  languages: Languages,
  files: readonly string[],
  word: string,
  edits: readonly TextEntry[],
): Promise<string[]> {
  if (files.length === 0 || edits.length === 0) return [];
  const edited = [...new Set(edits.map(({ uri }) => uri.fsPath))];
  const leadsThere = await importTest(result, edited);
  const users: string[] = [];
  let questions = 0;
  for (const file of files) {
    const text = (await readLines(vscode.Uri.file(file)))?.join('\n') ?? '';
    const isImported = (text.match(STATEMENT) ?? []).some(
      (statement) => brings(statement, word, text) && leadsThere(file, statement),
    );
    const mayAsk = !isImported && languages.isClaimed(languageOf(file) ?? '');
    const isUsed =
      mayAsk &&
      questions++ < LOADS_AT_ONCE &&
      (await serverSaysSo(result, languages, file, word, edits));
    if (isImported || isUsed) users.push(file);
  }
  return users;
}

/** Whether the import has the name, or a whole module of which the text takes that name. */
function brings(statement: string, word: string, text: string): boolean {
  const module = /\*\s*as\s+([\w$]+)/.exec(statement)?.[1];
  if (module) return has(text, `${module}.${word}`);
  return has(statement.replace(/^from +\S+|(["'])[^"']*\1|\bas\s+[\w$]+/g, ''), word);
}

async function importTest(
  result: ResultBuilder,
  edited: readonly string[],
): Promise<(file: string, statement: string) => boolean> {
  const family = familyOf(edited[0]!);
  const folders = foldersAround(edited[0]!, result.call.folders);
  const rules = family.importRules?.(folders);
  // A file that passes all of a module on has no edit of its own.
  const behind = rules ? (await importGraphOf(result, family, folders)).dependentsOf(edited) : [];
  return (file, statement) => {
    const imports = importsIn(statement, family.syntax);
    if (!rules || imports.length === 0)
      return edited.some((each) => has(statement, path.parse(each).name));
    const graph = new ImportGraph(rules);
    for (const text of imports) graph.add(file, text);
    return graph.usersOf([...edited, ...behind]).length > 0;
  };
}

async function serverSaysSo(
  result: ResultBuilder,
  languages: Languages,
  file: string,
  word: string,
  edits: readonly TextEntry[],
): Promise<boolean> {
  const document = await languages.open(result, file);
  for (const position of [...occurrences(linesOf(document), word)].slice(0, MAX_QUESTIONS)) {
    const targets = await findPlaces(result, 'Definition', { uri: document.uri, position });
    const isEdited = targets.some((target) =>
      edits.some(
        ({ uri, edit }) => `${uri}` === `${target.uri}` && holds(edit.range, target.position),
      ),
    );
    if (isEdited) return true;
  }
  return false;
}

function has(text: string, word: string): boolean {
  return !occurrences([text], word).next().done;
}
