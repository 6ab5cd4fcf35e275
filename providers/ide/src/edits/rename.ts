import { ConcurrentWrite, counted, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { ChangeSet } from '../files/change-set';
import type { Placed, PositionInput } from '../inputs';
import { entriesOf, isTextEntry, type EditEntry, type TextEntry } from '../internals/edit-entries';
import { familyOf } from '../languages/families';
import type { Languages } from '../languages/languages';
import { symbolSupportOf } from '../languages/symbol-support';
import type { ResultBuilder } from '../result-builder';
import { filesMentioning } from '../search/workspace-search';
import { locate } from '../symbols/locate';
import { findPlaces, isLibrary, toEditor, type FilePosition } from '../symbols/places';
import { printPosition, wordAt } from '../text/positions';
import { holds, isSamePlace } from '../uses/definitions';
import { usersAmong } from '../uses/neighbours';
import { noteNeighbours, type UseFinder, type Uses } from '../uses/use-finder';
import { foldersAround } from '../workspace/checkouts';
import { linesOf, readLines } from '../workspace/documents';
import { addsAlias, aliasesAmong, renameThroughAliases, type Names } from './aliases';
import { planEdit } from './saving';

export interface RenameRequest extends Placed<PositionInput> {
  readonly new_name: string;
  readonly allow_incomplete?: boolean;
}

export interface PlannedRename {
  readonly changes: ChangeSet;
  /** In words. */
  readonly what: string;
  readonly oldName: string;
  readonly isLocal: boolean;
}

/** Without an entry, it is a use that the server knows and leaves as it is. */
interface Finding extends FilePosition {
  readonly entry?: TextEntry;
}

/** Works a rename out, and writes nothing. */
export async function planRename(
  result: ResultBuilder,
  languages: Languages,
  uses: UseFinder,
  input: RenameRequest,
): Promise<PlannedRename> {
  const { new_name: newName } = input;
  const document = await languages.open(result, input.file);
  const position = await locate(result, languages, document, input);
  const line = linesOf(document)[position.line]!;
  const place = `${result.path(document.uri)}:${printPosition(linesOf(document), position)}`;
  const oldName = wordAt(linesOf(document), position) ?? '';
  const names = { oldName, newName };

  let operations: EditEntry[] = [];
  const editsAt = async (origin: FilePosition): Promise<TextEntry[]> => {
    const at = toEditor(origin.position);
    try {
      await result.ask('vscode.prepareRename', origin.uri, at);
      const command = 'vscode.executeDocumentRenameProvider';
      const edit = await result.ask<vscode.WorkspaceEdit>(command, origin.uri, at, newName);
      const entries = edit ? entriesOf(edit) : [];
      if (entries.length === 0)
        throw new Error(`No ${document.languageId} extension offers a rename there.`);
      operations = entries.filter((entry) => !isTextEntry(entry));
      return entries.filter(isTextEntry);
    } catch (error) {
      result.call.signal.throwIfAborted();
      const isServed = await languages.ready(result, document);
      const reason = messageOf(isServed ? error : languages.noServer(document));
      throw new Error(result.text(`Cannot rename at ${place}: ${reason}`), { cause: error });
    }
  };
  const loadedEditsAt = async (origin: FilePosition): Promise<TextEntry[]> => {
    await languages.introduce(result, [origin.uri.fsPath]);
    return editsAt(origin);
  };

  // A server that has just been restarted takes the question at the second try.
  const start = { uri: document.uri, position };
  const first = await editsAt(start).catch(() => editsAt(start));
  const hasAlias = first.some((entry) => addsAlias(entry, names));
  const home = hasAlias ? await homeOf(result, start, first, names, loadedEditsAt) : start;
  const { takesName, respectsAliases } = symbolSupportOf(familyOf(document.fileName));
  const mayBeAlias =
    respectsAliases === true && (await isWrittenAsAlias(result, document, oldName));
  let known = hasAlias ? undefined : first;
  const query = async (origin: FilePosition): Promise<Finding[]> => {
    const edits = known ?? (await renameThroughAliases(origin, names, loadedEditsAt));
    known = undefined;
    return [
      ...edits.map(findingOf),
      ...(await usesLeftAlone(result, origin, edits, names, mayBeAlias)),
    ];
  };
  const found: Uses<Finding> = home
    ? await uses.find(
        result,
        await languages.open(result, home.uri.fsPath),
        home.position,
        query,
        true,
      )
    : { findings: first.map(findingOf), added: [], gaps: [], built: [], neighbours: [] };
  if (!home) result.remark(`${oldName} is declared elsewhere, so only its import has the new name`);

  const { findings, added, gaps, built, neighbours, isLocal = false } = found;
  for (const { uri } of built)
    result.remark(`other packages use ${result.path(uri)}: build it again`);
  const untouchable = new Set(built.flatMap(({ uri, isIgnored }) => (isIgnored ? `${uri}` : [])));
  const texts = distinct([
    ...findings.flatMap(({ entry }) => entry ?? []),
    ...added.map(({ uri, position: start }) => {
      const range = new vscode.Range(toEditor(start), toEditor(start).translate(0, oldName.length));
      return { uri, edit: { range, newText: newName } };
    }),
  ]).filter(({ uri }) => !untouchable.has(`${uri}`));

  const broken = await usersAmong(result, languages, neighbours, oldName, texts);
  const doubtful = neighbours.filter((file) => !broken.includes(file));
  noteNeighbours(result, oldName, doubtful);
  const breakage = `the rename breaks ${result.names(broken)}, of another language, where "${oldName}" has to be renamed by hand`;
  for (const gap of broken.length > 0 ? [...gaps, breakage] : gaps) {
    if (input.allow_incomplete) result.caveat('incomplete', gap);
    else result.blocker('incomplete', `${gap}. With allow_incomplete, the rest is renamed`);
  }

  const changes = await planEdit(result, [...operations, ...texts]);
  if (takesName && operations.length === 0)
    requireSoundRename(changes, newName, (replaced) => takesName(replaced, newName, line));
  const files = new Set([
    ...changes.changes.map(({ file }) => file),
    ...changes.moves.map(({ path }) => path),
  ]);
  const what = `${oldName || place} to ${newName} in ${counted(files.size, 'file')}`;
  return { changes, what, oldName, isLocal };
}

/**
 * Where the name was given, if that is in the project: an `as`, or else the definition. A rename
 * that starts there comes down to `start` through every import and export.
 */
async function homeOf(
  result: ResultBuilder,
  start: FilePosition,
  first: readonly TextEntry[],
  names: Names,
  editsAt: (origin: FilePosition) => Promise<TextEntry[]>,
): Promise<FilePosition | undefined> {
  const { oldName, newName } = names;
  const [definition] = await findPlaces(result, 'Definition', start);
  // Such an edit leaves the name as it is further up.
  const isBelow = (edits: readonly TextEntry[]): boolean =>
    edits.some(({ edit }) => edit.newText === `${oldName} as ${newName}`);
  if (definition && isEdited(definition, first) && !isBelow(first)) return start;

  const folders = foldersAround(start.uri.fsPath, result.call.folders);
  for (const alias of await aliasesAmong(await findPlaces(result, 'Reference', start), oldName)) {
    if (isLibrary(alias.uri, folders) || isBelow(await editsAt(alias))) continue;
    if (isEdited(start, await renameThroughAliases(alias, names, editsAt))) return alias;
  }
  if (!definition || isLibrary(definition.uri, folders)) return undefined;
  const lines = (await readLines(definition.uri)) ?? [];
  return wordAt(lines, definition.position) === oldName ? definition : undefined;
}

/** Behind `export { b as a }`, or a key that a shorthand keeps, uses rightly keep the old name. */
async function usesLeftAlone(
  result: ResultBuilder,
  origin: FilePosition,
  edits: readonly TextEntry[],
  { oldName, newName }: Names,
  mayBeAlias: boolean,
): Promise<FilePosition[]> {
  const keepsKey = edits.some(({ edit }) =>
    [`${oldName}: ${newName}`, `${newName}: ${oldName}`].includes(edit.newText),
  );
  if (!keepsKey && !mayBeAlias) return [];
  const references = await findPlaces(result, 'Reference', origin);
  const aliases = await aliasesAmong(references, oldName);
  const isBorder = (alias: FilePosition): boolean =>
    !isEdited(alias, edits) || isSamePlace(alias, origin);
  return keepsKey || aliases.some(isBorder) ? references : [];
}

/** Asking for references as well doubles the server's work, so the text is searched first. */
async function isWrittenAsAlias(
  result: ResultBuilder,
  { fileName }: vscode.TextDocument,
  name: string,
): Promise<boolean> {
  const folders = foldersAround(fileName, result.call.folders);
  const where = { folders, extensions: familyOf(fileName).extensions, isWhole: true };
  return (await filesMentioning(result, [`as ${name}`], where)).length > 0;
}

function findingOf(entry: TextEntry): Finding {
  return { uri: entry.uri, position: entry.edit.range.start, end: entry.edit.range.end, entry };
}

function isEdited(place: FilePosition, edits: readonly TextEntry[]): boolean {
  return edits.some(
    ({ uri, edit }) => `${uri}` === `${place.uri}` && holds(edit.range, place.position),
  );
}

/** Two questions can give the same edit. */
function distinct(entries: readonly TextEntry[]): TextEntry[] {
  const keyOf = ({ uri, edit: { range, newText } }: TextEntry): string =>
    `${uri} ${range.start.line} ${range.start.character} ${newText}`;
  return [...new Map(entries.map((entry) => [keyOf(entry), entry])).values()];
}

/** For a server that takes any text for a name, and trusts its own copy of each file. */
function requireSoundRename(
  { changes }: ChangeSet,
  newName: string,
  isValid: (replaced: string) => boolean,
): void {
  const oldTexts = new Set(
    changes.flatMap((change) => change.replacements.map(({ oldText }) => oldText)),
  );
  const [replaced = ''] = oldTexts;
  if (oldTexts.size > 1) {
    throw new ConcurrentWrite("Nothing was changed: the server's copy of a file is out of date.");
  }
  if (!isValid(replaced))
    throw new Error(`Nothing was changed: ${JSON.stringify(newName)} is not a valid name.`);
}
