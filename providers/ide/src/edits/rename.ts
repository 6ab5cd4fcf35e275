import { counted, isInside, messageOf } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { ChangeSet } from '../files/change-set';
import { ConcurrentWrite } from '../files/steps';
import type { PositionInput } from '../inputs';
import { entriesOf, isTextEntry, type EditEntry, type TextEntry } from '../internals/edit-entries';
import { TYPESCRIPT } from '../languages/families';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { locate } from '../symbols/locate';
import { findPlaces, toEditor, type FilePosition } from '../symbols/places';
import { printPosition, wordAt } from '../text/positions';
import { holds } from '../uses/definitions';
import type { UseFinder } from '../uses/use-finder';
import { linesOf, readLines } from '../workspace/documents';
import { planEdit } from './saving';

export interface RenameRequest extends PositionInput {
  readonly new_name: string;
  readonly allow_incomplete?: boolean;
}

/** Without an entry, it is a use that the server knows and leaves as it is. */
interface Finding extends FilePosition {
  readonly entry?: TextEntry;
}

const IDENTIFIER = /^#?[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** Works a rename out, and writes nothing. `what` describes it. */
export async function planRename(
  result: ResultBuilder,
  languages: Languages,
  uses: UseFinder,
  input: RenameRequest,
): Promise<{ changes: ChangeSet; what: string }> {
  const { new_name: newName } = input;
  let document = await languages.open(result, input.file);
  let position = await locate(result, languages, document, input);
  const line = linesOf(document)[position.line]!;
  const place = `${result.path(document.uri)}:${printPosition(linesOf(document), position)}`;
  const oldName = wordAt(linesOf(document), position) ?? '';

  let latest: readonly EditEntry[] = [];
  const compute = async (origin: FilePosition): Promise<Finding[]> => {
    const at = toEditor(origin.position);
    try {
      await result.ask('vscode.prepareRename', origin.uri, at);
      const command = 'vscode.executeDocumentRenameProvider';
      const edit = await result.ask<vscode.WorkspaceEdit>(command, origin.uri, at, newName);
      latest = edit ? entriesOf(edit) : [];
      if (latest.length === 0)
        throw new Error(`No ${document.languageId} extension offers a rename there.`);
    } catch (error) {
      result.call.signal.throwIfAborted();
      const isServed = await languages.ready(result, document);
      const reason = messageOf(isServed ? error : languages.noServer(document));
      throw new Error(result.text(`Cannot rename at ${place}: ${reason}`), { cause: error });
    }
    const edits = latest.filter(isTextEntry).map((entry) => {
      const { start, end } = entry.edit.range;
      return { uri: entry.uri, position: start, end, entry };
    });
    // Behind an alias such as `export { b as a }`, uses rightly keep the old name.
    if (!edits.some(({ entry }) => isAlias(entry, oldName, newName))) return edits;
    return [...edits, ...(await findPlaces(result, 'Reference', origin))];
  };

  // A server that has just been restarted takes the question at the second try.
  const start = { uri: document.uri, position };
  let first: Finding[] | undefined = await compute(start).catch(() => compute(start));
  const definition = await aliasedDefinition(result, start, first, oldName, newName);
  const isOurs =
    definition &&
    isOwnSource(result, definition.uri) &&
    wordAt((await readLines(definition.uri)) ?? [], definition.position) === oldName;
  if (isOurs) {
    document = await languages.open(result, definition.uri.fsPath);
    position = toEditor(definition.position);
    first = undefined;
  }
  const query = async (origin: FilePosition): Promise<Finding[]> => {
    const findings = first ?? (await compute(origin));
    first = undefined;
    return findings;
  };
  const { findings, added, gaps, built } =
    definition && !isOurs
      ? { findings: first!, added: [], gaps: [], built: [] }
      : await uses.find(result, document, position, query, true);

  for (const gap of gaps) {
    if (input.allow_incomplete) result.caveat('incomplete', gap);
    else result.blocker('incomplete', `${gap}. With allow_incomplete, the rest is renamed`);
  }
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

  const changes = await planEdit(result, [
    ...latest.filter((entry) => !isTextEntry(entry)),
    ...texts,
  ]);
  if (TYPESCRIPT.isSource(document.fileName) && latest.every(isTextEntry)) {
    requireSoundRename(changes, newName, line);
  }
  const files = new Set([
    ...changes.changes.map(({ file }) => file),
    ...changes.moves.map(({ path }) => path),
  ]);
  return { changes, what: `${oldName || place} to ${newName} in ${counted(files.size, 'file')}` };
}

function isAlias({ edit: { newText } }: TextEntry, oldName: string, newName: string): boolean {
  const words = newText.split(/ as |: /);
  return words.length === 2 && words.includes(oldName) && words.includes(newName);
}

/** The definition, if the server would leave it and only give the import another name. */
async function aliasedDefinition(
  result: ResultBuilder,
  origin: FilePosition,
  findings: readonly Finding[],
  oldName: string,
  newName: string,
): Promise<FilePosition | undefined> {
  const edits = findings.flatMap(({ entry }) => entry ?? []);
  if (!edits.some(({ edit }) => edit.newText === `${oldName} as ${newName}`)) return undefined;
  const [definition] = await findPlaces(result, 'Definition', origin);
  const isEdited = edits.some(
    ({ uri, edit }) => `${uri}` === `${definition?.uri}` && holds(edit.range, definition!.position),
  );
  return isEdited ? undefined : definition;
}

function isOwnSource({ call }: ResultBuilder, { fsPath, path }: vscode.Uri): boolean {
  return (
    !path.includes('/node_modules/') && call.folders.some((folder) => isInside(fsPath, folder))
  );
}

/** Two questions can give the same edit. */
function distinct(entries: readonly TextEntry[]): TextEntry[] {
  const keyOf = ({ uri, edit: { range, newText } }: TextEntry): string =>
    `${uri} ${range.start.line} ${range.start.character} ${newText}`;
  return [...new Map(entries.map((entry) => [keyOf(entry), entry])).values()];
}

/** TypeScript takes any text for a name, and trusts its own copy of each file. */
function requireSoundRename({ changes }: ChangeSet, newName: string, line: string): void {
  const oldTexts = new Set(
    changes.flatMap((change) => change.replacements.map(({ oldText }) => oldText)),
  );
  const [oldName = ''] = oldTexts;
  if (oldTexts.size > 1) {
    throw new ConcurrentWrite("Nothing was changed: TypeScript's copy of a file is out of date.");
  }
  // String literals and JSX names can be renamed too.
  const isQuoted = [`'`, '"', '`'].some((quote) => line.includes(quote + oldName + quote));
  if (IDENTIFIER.test(oldName) && !isQuoted && !IDENTIFIER.test(newName)) {
    throw new Error(`Nothing was changed: ${JSON.stringify(newName)} is not a valid name.`);
  }
}
