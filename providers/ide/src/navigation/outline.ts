import { counted } from '@vscode-mcp/base';
import type * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import { LOADS_AT_ONCE } from '../internals/undocumented';
import { familyOf } from '../languages/families';
import type { ResultBuilder } from '../result-builder';
import { withoutLocals } from '../symbols/locals';
import { outlineOf } from '../symbols/locate';
import { nameRangeOf, type OutlineEntry } from '../symbols/outline';
import { kindName, type FilePosition } from '../symbols/places';
import { headAfter, printSignature } from '../symbols/signature';
import { oneLine } from '../text/listing';
import { holds } from '../uses/definitions';
import { linesOf, readLines } from '../workspace/documents';

/** @param all With locals too. */
export async function listOutline(
  result: ResultBuilder,
  document: vscode.TextDocument,
  all: boolean,
): Promise<string | undefined> {
  const outline = await outlineOf(result, document);
  const { prose } = familyOf(document.fileName).syntax;
  const signatureOf = (entry: OutlineEntry): string => {
    // Without a syntax it may be data, whose "detail" is its value.
    if (!prose) return '';
    const { end } = nameRangeOf(entry, linesOf(document));
    return printSignature(
      entry.detail || headAfter(linesOf(document), end, entry.range.end.line, prose),
    );
  };
  const lines = (all ? outline : withoutLocals(outline)).map((entry) => {
    const { name, kind, parents, range } = entry;
    const head = `${kindName(kind)} ${oneLine(name)} ${range.start.line + 1}-${range.end.line + 1}`;
    return `${'  '.repeat(parents.length)}${head} ${signatureOf(entry)}`.trimEnd();
  });
  return lines.length > 0 ? result.list(lines, counted(lines.length, 'symbol')) : undefined;
}

/** Adds the range of each whole declaration, where the server has not given it. */
export function withExtents(
  result: ResultBuilder,
  places: readonly FilePosition[],
): Promise<FilePosition[]> {
  const outlines = new Map<string, Promise<OutlineEntry[]>>();
  return inBatches(places, AT_ONCE.questions, async (place) => {
    const { uri, position, whole } = place;
    if (whole) return { ...place, extent: whole };
    if (!outlines.has(`${uri}`) && outlines.size < LOADS_AT_ONCE && !result.isPrivate(uri)) {
      outlines.set(
        `${uri}`,
        outlineOf(result, place).catch(() => []),
      );
    }
    const around = (await outlines.get(`${uri}`))?.filter(({ range }) => holds(range, position));
    const lines = (around?.length && (await readLines(uri))) || [];
    const own = around?.findLast((entry) => holds(nameRangeOf(entry, lines), position));
    return { ...place, extent: own?.range };
  });
}
