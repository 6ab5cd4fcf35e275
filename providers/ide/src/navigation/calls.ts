import type * as vscode from 'vscode';
import type { ResultBuilder } from '../result-builder';
import {
  findPlaces,
  inFileOrder,
  isLibrary,
  kindName,
  listPlaces,
  toEditor,
  type FilePosition,
} from '../symbols/places';
import { oneLine } from '../text/listing';
import type { UseFinder } from '../uses/use-finder';
import { foldersAround } from '../workspace/checkouts';
import { readLines } from '../workspace/documents';
import { inCheckoutOf } from '../worktrees/own-places';

type Link = vscode.CallHierarchyIncomingCall | vscode.CallHierarchyOutgoingCall;

const CALL = /^[#\p{ID_Continue}$]+\s*(\?\.)?(<[^()]*>)?[(`]/u;
const SIGNATURE = /^[^(]*\([^()]*\)\s*[:{]/;

/** A caller is listed at each of its calls, and a callee where it is declared. */
export async function listCalls(
  result: ResultBuilder,
  uses: UseFinder,
  document: vscode.TextDocument,
  at: vscode.Position,
  direction: 'incoming' | 'outgoing',
): Promise<string | undefined> {
  const itemsAt = async ({ uri, position }: FilePosition): Promise<vscode.CallHierarchyItem[]> =>
    (await result.ask('vscode.prepareCallHierarchy', uri, toEditor(position))) ?? [];
  const callsAt = async (origin: FilePosition): Promise<FilePosition[]> => {
    const command = `vscode.provide${direction === 'incoming' ? 'Incoming' : 'Outgoing'}Calls`;
    const links: Link[][] = [];
    for (const item of await itemsAt(origin)) links.push((await result.ask(command, item)) ?? []);
    return links.flat().flatMap((link) => ('from' in link ? callSites(link) : callee(link)));
  };

  const origin = { uri: document.uri, position: at };
  const items = await itemsAt(origin);
  if (items.length === 0) return undefined;
  let places: FilePosition[];
  if (direction === 'outgoing') {
    const folders = foldersAround(document.fileName, result.call.folders);
    const isFolded = ({ uri }: FilePosition): boolean =>
      `${uri}` !== `${items[0]!.uri}` && isLibrary(uri, folders);
    const all = await callsAt(origin);
    const callees = all.filter(inCheckoutOf(document.fileName));
    const others = [...new Set(all.filter((it) => !callees.includes(it)).map(({ name }) => name))];
    if (others.length > 0)
      result.caveat(
        'incomplete',
        `the language server finds ${others.join(', ')} in another checkout`,
      );
    const names = [...new Set(callees.filter(isFolded).map(({ name }) => name))];
    places = callees.filter((each) => !isFolded(each));
    if (names.length > 0) result.remark(`calls into libraries: ${names.join(', ')}`);
    if (names.length > 0 && places.length === 0) return result.text('');
  } else {
    const { findings, added, gaps } = await uses.find(result, document, at, async (place) => [
      ...(await findPlaces(result, 'Reference', place)),
      ...(await callsAt(place)),
    ]);
    for (const gap of gaps) result.blocker('incomplete', gap);
    const calls = findings.filter(({ label }) => label);
    const declarations = await findPlaces(result, 'Declaration', origin);
    const searched = new Set([...items, ...declarations, ...calls].map(({ uri }) => `${uri}`));
    const elsewhere = findings.filter(({ uri }) => !searched.has(`${uri}`));
    places = [...calls, ...(await thoseThatCall([...elsewhere, ...added]))];
  }
  const list = await listPlaces(result, inFileOrder(places), 'call');
  return list ?? result.text(`No ${direction} calls for ${items[0]!.name}`);
}

/** Some servers look for callers in fewer files than for references. */
async function thoseThatCall(references: readonly FilePosition[]): Promise<FilePosition[]> {
  const calls: FilePosition[] = [];
  for (const place of references) {
    const { line, character } = place.position;
    const text = (await readLines(place.uri))?.[line]?.slice(character) ?? '';
    if (CALL.test(text) && !SIGNATURE.test(text)) calls.push(place);
  }
  return calls;
}

function callSites({ from, fromRanges }: vscode.CallHierarchyIncomingCall): FilePosition[] {
  const label = `in ${kindName(from.kind)} ${oneLine(from.name)}`;
  const ranges = fromRanges.length > 0 ? fromRanges : [from.selectionRange];
  return ranges.map(({ start }) => ({ uri: from.uri, position: start, label }));
}

function callee({ to, fromRanges }: vscode.CallHierarchyOutgoingCall): FilePosition {
  const lines = [...new Set(fromRanges.map(({ start }) => start.line + 1))].join(', ');
  const label = `${kindName(to.kind)} ${oneLine(to.name)}${lines && `, called on line ${lines}`}`;
  return { uri: to.uri, position: to.selectionRange.start, label, name: oneLine(to.name) };
}
