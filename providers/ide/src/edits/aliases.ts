// To keep a module's exports as they are, a server may rename `export { a } from` to
// `export { b as a } from`. That leaves every use behind it with the old name.
import type { TextEntry } from '../internals/edit-entries';
import { keyOf, type FilePosition } from '../symbols/places';
import { wordAt } from '../text/positions';
import { readLines } from '../workspace/documents';

/** Within a list of names, or for a whole module. A cast can look the same. */
const BEFORE_ALIAS = /(^|[{,])\s*(type\s+)?[\w$]+\s+as\s+$|\*\s*as\s+$/;

export interface Names {
  readonly oldName: string;
  readonly newName: string;
}

/** Whether the edit keeps the old name for others, by an `as`. */
export function addsAlias({ edit: { newText } }: TextEntry, { oldName, newName }: Names): boolean {
  return [`${oldName} as ${newName}`, `${newName} as ${oldName}`].includes(newText);
}

/** The edits for a rename at `origin`, and for one at each place where those would add an alias. */
export async function renameThroughAliases(
  origin: FilePosition,
  names: Names,
  editsAt: (place: FilePosition) => Promise<TextEntry[]>,
): Promise<TextEntry[]> {
  const edits = new Map<string, TextEntry>();
  // The loop also comes to the places that it adds.
  const places = new Map([[keyOf(origin), origin]]);
  for (const place of places.values()) {
    for (const entry of await editsAt(place)) {
      const at = { uri: entry.uri, position: entry.edit.range.start };
      if (addsAlias(entry, names)) {
        if (!places.has(keyOf(at))) places.set(keyOf(at), at);
        edits.set(keyOf(at), {
          ...entry,
          edit: { range: entry.edit.range, newText: names.newName },
        });
      } else {
        edits.set(`${keyOf(at)} ${entry.edit.newText}`, entry);
      }
    }
  }
  return [...edits.values()];
}

/** Those that give something this name, with `as`. */
export async function aliasesAmong(
  places: readonly FilePosition[],
  name: string,
): Promise<FilePosition[]> {
  const files = new Map<string, readonly string[] | undefined>();
  const aliases: FilePosition[] = [];
  for (const place of places) {
    const { uri, position } = place;
    if (!files.has(`${uri}`)) files.set(`${uri}`, await readLines(uri));
    const lines = files.get(`${uri}`) ?? [];
    const before = lines[position.line]?.slice(0, position.character).slice(-200) ?? '';
    if (BEFORE_ALIAS.test(before) && wordAt(lines, position) === name) aliases.push(place);
  }
  return aliases;
}
