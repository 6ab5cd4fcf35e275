import type * as vscode from 'vscode';
import type { Answer } from '../answer';
import { isTypeScriptLanguage } from '../languages/typescript';
import { oneLine } from '../text/listing';
import { readLines } from '../workspace/documents';
import { findPlaces, inFileOrder, kindName, listPlaces, type Place } from './places';

type Link = vscode.CallHierarchyIncomingCall | vscode.CallHierarchyOutgoingCall;

const CALL = /^[#\p{ID_Continue}$]+\s*(\?\.)?(<[^()]*>)?[(`]/u;
const SIGNATURE = /^[^(]*\([^()]*\)\s*[:{]/;

/** A caller is listed at each of its calls, and a callee where it is declared. */
export async function listCalls(
  answer: Answer,
  { uri, languageId }: vscode.TextDocument,
  at: vscode.Position,
  direction: 'incoming' | 'outgoing',
): Promise<string | undefined> {
  const items = await answer.ask<vscode.CallHierarchyItem[]>(
    'vscode.prepareCallHierarchy',
    uri,
    at,
  );
  if (!items?.length) return undefined;
  const command = `vscode.provide${direction === 'incoming' ? 'Incoming' : 'Outgoing'}Calls`;
  let places: Place[] = [];
  for (const item of items) {
    const links = (await answer.ask<Link[]>(command, item)) ?? [];
    places = places.concat(
      links.flatMap((link) => ('from' in link ? callSites(link) : callee(link))),
    );
  }
  if (direction === 'incoming' && isTypeScriptLanguage(languageId)) {
    const searched = new Set([...items, ...places].map((each) => each.uri.toString()));
    places = places.concat(await callsElsewhere(answer, uri, at, searched));
  }
  const list = await listPlaces(answer, inFileOrder(places), 'call');
  return list ?? answer.text(`No ${direction} calls for ${items[0]!.name}`);
}

/** TypeScript looks for callers in one project, but for references in all. */
async function callsElsewhere(
  answer: Answer,
  uri: vscode.Uri,
  at: vscode.Position,
  searched: ReadonlySet<string>,
): Promise<Place[]> {
  const calls: Place[] = [];
  for (const place of await findPlaces(answer, 'vscode.executeReferenceProvider', uri, at)) {
    if (searched.has(place.uri.toString())) continue;
    const { line, character } = place.position;
    const text = (await readLines(place.uri))?.[line]?.slice(character) ?? '';
    if (CALL.test(text) && !SIGNATURE.test(text)) calls.push(place);
  }
  return calls;
}

function callSites({ from, fromRanges }: vscode.CallHierarchyIncomingCall): Place[] {
  const label = `in ${kindName(from.kind)} ${oneLine(from.name)}`;
  const ranges = fromRanges.length > 0 ? fromRanges : [from.selectionRange];
  return ranges.map(({ start }) => ({ uri: from.uri, position: start, label }));
}

function callee({ to, fromRanges }: vscode.CallHierarchyOutgoingCall): Place {
  const lines = [...new Set(fromRanges.map(({ start }) => start.line + 1))].join(', ');
  const label = `${kindName(to.kind)} ${oneLine(to.name)}${lines && `, called on line ${lines}`}`;
  return { uri: to.uri, position: to.selectionRange.start, label };
}
