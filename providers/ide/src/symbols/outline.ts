import { comparePositions, occurrences, type Position, type Range } from '../text/positions';

/** What a provider may give: a nested symbol has `range`, a flat one `location`. */
export interface ProvidedSymbol {
  readonly name: string;
  readonly kind: number;
  readonly detail?: string;
  readonly range?: Range;
  readonly selectionRange?: Range;
  readonly children?: readonly ProvidedSymbol[];
  readonly location?: { readonly range: Range };
}

export interface OutlineEntry {
  readonly name: string;
  readonly kind: number;
  /** The server's words for its type or signature. */
  readonly detail?: string;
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
    const { name, kind, detail, selectionRange, children = [] } = symbol;
    // Flat symbols show their nesting only by their ranges.
    around = symbol.range ? [] : around.filter((outer) => encloses(outer.range, range));
    const path = [...parents, ...around.map((outer) => outer.name)];
    const nameRange = selectionRange ?? range;
    const entry = { name, kind, detail, parents: path, range, nameRange };
    around.push(entry);
    return [entry, ...flattenOutline(children, [...path, name])];
  });
}

/**
 * The places where the outline declares `symbol`: a name, or a qualified one in any spelling that a
 * server prints, such as `Shape.area`, `(*Mux).ServeHTTP`, `http.Mux.ServeHTTP` or `ns::f(int)`.
 */
export function declarationsOf(
  symbol: string,
  outline: readonly OutlineEntry[],
  lines: readonly string[],
): { entry: OutlineEntry; position: Position }[] {
  const wanted = partsOf(symbol);
  const fitting = (fits: (path: string[], entry: OutlineEntry) => boolean): OutlineEntry[] =>
    outline.filter((entry) => fits([...entry.parents, entry.name].flatMap(partsOf), entry));
  const entries = [
    fitting(
      (path, { name }) => name === symbol || (!symbol.endsWith(')') && endsWith(path, wanted)),
    ),
    fitting((path) => endsWith(path, wanted)),
    // A package's name stands before the symbol's, and is in no outline.
    fitting((path) => endsWith(wanted, path) && isPackage(wanted.at(-path.length - 1), lines)),
  ].find((found) => found.length > 0);
  return (entries ?? []).map((entry) => ({ entry, position: nameRangeOf(entry, lines).start }));
}

/** Just the name, where a server's range for it holds more. */
export function nameRangeOf(entry: OutlineEntry, lines: readonly string[]): Range {
  const name = partsOf(entry.name).at(-1) ?? entry.name;
  const start = occurrences(lines, name, entry.nameRange).next().value;
  if (!start) return { start: entry.nameRange.start, end: entry.nameRange.start };
  return { start, end: { line: start.line, character: start.character + name.length } };
}

/** Providers decorate names, as in `(get) size`, `area(int) : int`, `Box<T>` and `(*List[T]).Len`. */
export function partsOf(name: string): string[] {
  return name
    .replace(/^\([gs]et\) /, '')
    .replace(/^\(\*?(.*?)\)\./, '$1.')
    .replace(/(?<=\w)(<.*>|\[.*\])/, '')
    .replace(/(?<=\w)\(.*\)( : .*)?$/, '')
    .split(/(?<=.)(?:\.|::)(?=.)/);
}

function endsWith(path: readonly string[], tail: readonly string[]): boolean {
  return tail.every((part, index) => part === path[path.length - tail.length + index]);
}

function isPackage(qualifier: string | undefined, lines: readonly string[]): boolean {
  const name = qualifier?.split('/').at(-1);
  return lines.some((line) => /^package\s+(?:\w+\.)*(\w+)/.exec(line)?.[1] === (name ?? ''));
}

function encloses(outer: Range, inner: Range): boolean {
  return (
    comparePositions(inner.end, outer.end) <= 0 &&
    (comparePositions(inner.start, outer.start) > 0 || comparePositions(inner.end, outer.end) < 0)
  );
}
