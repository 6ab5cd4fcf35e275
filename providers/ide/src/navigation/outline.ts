import { comparePositions, occurrences, type Position, type Range } from '../text/positions';

/** What a provider may give: a nested symbol has `range`, a flat one `location`. */
export interface ProvidedSymbol {
  readonly name: string;
  readonly kind: number;
  readonly range?: Range;
  readonly selectionRange?: Range;
  readonly children?: readonly ProvidedSymbol[];
  readonly location?: { readonly range: Range };
}

export interface OutlineEntry {
  readonly name: string;
  readonly kind: number;
  /** The names of the symbols around it, outermost first. */
  readonly parents: readonly string[];
  readonly range: Range;
  readonly nameRange: Range;
}

/** In the order of the text, each symbol before those inside it. */
export function flattenOutline(
  symbols: readonly ProvidedSymbol[],
  parents: readonly string[] = [],
): OutlineEntry[] {
  const ordered = symbols
    .map((symbol) => ({ symbol, range: symbol.range ?? symbol.location!.range }))
    .sort(
      ({ range: a }, { range: b }) =>
        comparePositions(a.start, b.start) || comparePositions(b.end, a.end),
    );
  let around: OutlineEntry[] = [];
  return ordered.flatMap(({ symbol, range }) => {
    const { name, kind, selectionRange, children = [] } = symbol;
    // Flat symbols show their nesting only by their ranges.
    around = symbol.range ? [] : around.filter((outer) => encloses(outer.range, range));
    const path = [...parents, ...around.map((outer) => outer.name)];
    const entry = { name, kind, parents: path, range, nameRange: selectionRange ?? range };
    around.push(entry);
    return [entry, ...flattenOutline(children, [...path, name])];
  });
}

/** The places where the outline declares `symbol`: a name, or a dotted one such as `Shape.area`. */
export function declarationsOf(
  symbol: string,
  outline: readonly OutlineEntry[],
  lines: readonly string[],
): { entry: OutlineEntry; position: Position }[] {
  return outline.flatMap((entry) => {
    const name = bareName(entry.name);
    const dotted = `.${[...entry.parents.map(bareName), name].join('.')}`;
    if (entry.name !== symbol && name !== symbol && !isQualified(dotted, name, symbol)) return [];
    const position = occurrences(lines, name, entry.nameRange).next().value;
    return { entry, position: position ?? entry.nameRange.start };
  });
}

function isQualified(dotted: string, name: string, symbol: string): boolean {
  return symbol.endsWith(`.${name}`) && dotted.endsWith(`.${symbol}`);
}

/** Providers decorate names, as in `(get) size` and `area(int)`. */
function bareName(name: string): string {
  return name.replace(/^\([gs]et\) /, '').replace(/(?<=\w)\(.*\)$/, '');
}

function encloses(outer: Range, inner: Range): boolean {
  return (
    comparePositions(inner.end, outer.end) <= 0 &&
    (comparePositions(inner.start, outer.start) > 0 || comparePositions(inner.end, outer.end) < 0)
  );
}
