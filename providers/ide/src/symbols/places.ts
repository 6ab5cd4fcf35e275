import { counted, isInside } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import type { ResultBuilder } from '../result-builder';
import { compareText, excerpt } from '../text/listing';
import {
  comparePositions,
  occurrences,
  printPosition,
  type Position,
  type Range,
} from '../text/positions';
import { readLines } from '../workspace/documents';
import { notePointedAt } from '../workspace/pointed-files';

export interface FilePosition {
  readonly uri: vscode.Uri;
  readonly position: Position;
  readonly end?: Position;
  /** The whole declaration, where the server gave it. */
  readonly whole?: Range;
  /** Its lines are printed. */
  readonly extent?: Range;
  /** Printed in place of the source line. */
  readonly label?: string;
  /** If it follows on the line, its place is printed: that is where other tools need to be asked. */
  readonly name?: string;
}

type Target = vscode.Location | vscode.LocationLink;

/** More than a result of the default size has room for. */
const MAX_PLACES = 5000;
const LIBRARY_FOLDER = /[\\/](node_modules|site-packages|dist-packages)[\\/]/;

export async function findPlaces(
  result: ResultBuilder,
  kind: 'Definition' | 'Declaration' | 'TypeDefinition' | 'Implementation' | 'Reference',
  { uri, position }: FilePosition,
): Promise<FilePosition[]> {
  const command = `vscode.execute${kind}Provider`;
  return ((await result.ask<Target[]>(command, uri, toEditor(position))) ?? []).map(placeOf);
}

export function keyOf({ uri, position: { line, character } }: FilePosition): string {
  return `${uri} ${line} ${character}`;
}

export function toEditor({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}

function placeOf(target: Target): FilePosition {
  const [uri, { start, end }] =
    'targetUri' in target
      ? [target.targetUri, target.targetSelectionRange ?? target.targetRange]
      : [target.uri, target.range];
  const isMore = 'targetUri' in target && !target.targetRange.isEqual(new vscode.Range(start, end));
  return { uri, position: start, end, ...(isMore && { whole: target.targetRange }) };
}

/** Whether the file is none of the project's own, seen from these folders. */
export function isLibrary({ scheme, fsPath }: vscode.Uri, folders: readonly string[]): boolean {
  const isOwn = (folder: string): boolean =>
    isInside(fsPath, folder) && !LIBRARY_FOLDER.test(fsPath.slice(folder.length));
  return scheme !== 'file' || !folders.some(isOwn);
}

export function kindName(kind: vscode.SymbolKind): string {
  return (vscode.SymbolKind[kind] ?? 'symbol').replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

export function inFileOrder(places: readonly FilePosition[]): FilePosition[] {
  return [...places].sort(
    (a, b) => compareText(a.uri.path, b.uri.path) || comparePositions(a.position, b.position),
  );
}

function printLines({ start, end }: Range): string {
  const last = end.character === 0 ? Math.max(end.line, start.line + 1) : end.line + 1;
  return last > start.line + 1 ? `[lines ${start.line + 1}-${last}]` : `[line ${last}]`;
}

/** One line for each distinct place, `<path>:<line>:<column>` and its source line or label. */
export async function listPlaces(
  result: ResultBuilder,
  places: readonly FilePosition[],
  noun: string,
): Promise<string | undefined> {
  const wanted = places.slice(0, MAX_PLACES);
  const uris = [...new Map(wanted.map(({ uri }) => [`${uri}`, uri])).values()];
  for (const uri of uris) if (uri.scheme === 'file') notePointedAt(uri.fsPath);
  const files = new Map(
    await inBatches(uris, AT_ONCE.reads, async (uri) => {
      const [path, isPrivate] = [result.path(uri), result.isPrivate(uri)];
      return [`${uri}`, { path, isPrivate, lines: await readLines(uri) }] as const;
    }),
  );
  const printed = new Set(
    wanted.flatMap(({ uri, position: start, label, name, extent }) => {
      const { path, lines, isPrivate } = files.get(uri.toString())!;
      if (!lines) return [];
      const rest = { start, end: { line: start.line, character: Infinity } };
      const position = (name && occurrences(lines, name, rest).next().value) || start;
      const text = isPrivate
        ? '(in a private file)'
        : (label ?? excerpt(lines[position.line] ?? '', position.character));
      return `${path}:${printPosition(lines, position)} ${text}${extent ? ` ${printLines(extent)}` : ''}`;
    }),
  );
  if (printed.size === 0) return undefined;
  const total = printed.size + places.length - wanted.length;
  return result.list([...printed], counted(total, noun), total);
}
